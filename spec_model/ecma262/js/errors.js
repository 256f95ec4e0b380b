// No standard fixes the message of an error that the engine or the model makes, nor any stack.
// Throwing one is certain; reading that text is reported as unfixed.
(function (realm) {
  "use strict";
  const { getPrototypeOf, getOwnPropertyDescriptor, isError } = realm.primordials;
  const OVERFLOW = "Maximum call stack size exceeded";

  class Returning {
    constructor(object) {
      return object;
    }
  }
  // Remembers the message of an error that is not the script's own.
  class Foreign extends Returning {
    #message;
    constructor(error, message) {
      super(error);
      this.#message = message;
    }
    static is = (error) => #message in error;
    static messageOf = (error) => error.#message;
  }

  const dataOf = (object, key) => getOwnPropertyDescriptor(object, key)?.value;

  function hideMessage(error, message = dataOf(error, "message")) {
    if (typeof message !== "string" || Foreign.is(error)) return;
    new Foreign(error, message);
    const get = () => {
      if (!readByBinding()) realm.unfixed("the message of an error that the engine made");
      return message;
    };
    realm.accessor("message", get, (value) => realm.define("message", value, error), error);
  }

  // The call sites below the caller's, innermost first.
  let capturing = false;
  let captured;
  function frames() {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 200;
    capturing = true;
    captured = [];
    new Error();
    capturing = false;
    Error.stackTraceLimit = limit;
    return captured;
  }

  // When an exception leaves a script, the Python binding reads it, with no script on the stack.
  function readByBinding() {
    if (!realm.evaluating) return false;
    const sites = frames();
    return sites.length < 8 && sites[sites.length - 1]?.getFunctionName() !== "<eval>";
  }

  function made(error, callSites) {
    if (capturing) return void (captured = callSites);
    if (!isError(error)) return;
    // The engine makes only these, and never a subclass.
    const prototype = getPrototypeOf(error);
    if (prototype !== Error.prototype && getPrototypeOf(prototype) === Error.prototype) {
      if (isBuiltIn(prototype)) hideMessage(error);
    }
  }

  const isBuiltIn = (prototype) =>
    prototype === TypeError.prototype ||
    prototype === RangeError.prototype ||
    prototype === ReferenceError.prototype ||
    prototype === SyntaxError.prototype ||
    prototype === AggregateError.prototype ||
    prototype === realm.primordials.URIError.prototype;

  // An error of the model's. `name` is for a DOMException.
  function create(type, message, name) {
    const error = name === undefined ? new type(message) : new type(message, name);
    hideMessage(error, message);
    return realm.throwing(error);
  }

  // The script wrote `new TypeError(…)`, so the message is its own.
  function own(error) {
    if (isError(error) && Foreign.is(error)) {
      realm.define("message", Foreign.messageOf(error), error);
    }
    return error;
  }

  function stackOf(error) {
    if (readByBinding()) return void realm.throwing(error);
    realm.unfixed("an error's stack");
    return `${error.name}: ${error.message}\n    at <anonymous>`;
  }

  // An overflow leaves no room to call `made`, so it is noticed where it is caught.
  function noteOverflow(error) {
    if (Foreign.is(error) || dataOf(error, "message") !== OVERFLOW) return;
    hideMessage(error);
    if (!realm.endless) realm.unfixed("how deep the call stack can grow");
    realm.endless = false;
  }

  // The binding gives only the text of an exception that ends a script. Throw the value again.
  function rethrow(text) {
    realm.evaluating = false;
    if (realm.compiling) {
      if (/redeclaration|cannot define/.test(text)) throw new SyntaxError(text);
      realm.unsupported(`syntax that cannot be rewritten (${text})`);
    }
    if (text === "null") throw null;
    if (!realm.thrown) realm.unsupported(`an uncaught exception of unknown origin (${text})`);
    throw realm.thrown.value;
  }

  return { made, own, stackOf, noteOverflow, rethrow, frames, create };
});
