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
      realm.unfixed("the message of an error that the engine made");
      return message;
    };
    realm.accessor("message", get, (value) => realm.define("message", value, error), error);
  }

  // The engine makes only these, and never a subclass.
  const isBuiltIn = (prototype) =>
    prototype === TypeError.prototype ||
    prototype === RangeError.prototype ||
    prototype === ReferenceError.prototype ||
    prototype === SyntaxError.prototype ||
    prototype === AggregateError.prototype ||
    prototype === URIError.prototype;

  function made(error) {
    if (isError(error) && isBuiltIn(getPrototypeOf(error))) hideMessage(error);
  }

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
    if (realm.inBinding()) return void realm.throwing(error);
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
  function rethrow(text, neverBegan) {
    if (neverBegan) {
      // Its names clash with an earlier script's.
      if (/redeclaration|cannot define/.test(text)) throw new SyntaxError(text);
      realm.unsupported(`syntax that cannot be rewritten (${text})`);
    }
    if (realm.converted) realm.unfixed("whether an uncaught exception is turned into text");
    if (text === "null") throw null;
    if (!realm.thrown) realm.unsupported(`an uncaught exception of unknown origin (${text})`);
    throw realm.thrown.value;
  }

  return { made, own, stackOf, noteOverflow, rethrow, create };
});
