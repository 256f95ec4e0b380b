// No standard fixes the message of an error that the engine or the model makes, nor any stack.
// Throwing one is certain; that text is an open value.

const { getPrototypeOf, getOwnPropertyDescriptor, hasOwn, isError, DOMException } =
  realm.primordials;
const lines = realm.require("ecma262/engine/js/lines.js");
const OVERFLOW = "Maximum call stack size exceeded";

// Remembers the message of an error that is not the script's own.
class Foreign extends lines.Returning {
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
  const get = () => realm.open("message", message);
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

function made(error, callSites) {
  // The engine asks again for each frame that an exception leaves.
  if (!lines.of(error)) lines.note(error, lines.among(callSites));
  if (!isError(error) || !isBuiltIn(getPrototypeOf(error))) return;
  if (getPrototypeOf(error) === ReferenceError.prototype) {
    realm.send("_not_defined", `${dataOf(error, "message")}`);
  }
  hideMessage(error);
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

// An error's name and message, as far as they can be had without running a script's code.
function headline(error) {
  let name = dataOf(error, "name");
  for (let owner = error; name === undefined && (owner = getPrototypeOf(owner));) {
    name = owner === DOMException.prototype ? error.name : dataOf(owner, "name");
  }
  let message = Foreign.is(error) ? Foreign.messageOf(error) : dataOf(error, "message");
  if (error instanceof DOMException) message ??= error.message;
  const text = (value) => (typeof value === "string" ? value : "");
  return { name: text(name) || "Error", message: text(message) };
}

const describe = (value) =>
  isError(value) || value instanceof DOMException
    ? headline(value)
    : { name: "", message: realm.require("ecma262/engine/js/format.js").format([value]) };

// For `Realm.uncaught`: what was thrown, or a promise's reason.
function summary(box) {
  const value = hasOwn(box, "reason") ? box.reason : box.value;
  const { name, message } = describe(value);
  const fields = [name, message, lines.of(value) ?? null, realm.missingElement ?? null];
  realm.primordials.setPrototypeOf(fields, null); // A script may have given arrays a toJSON.
  return realm.pack(fields);
}

function stackOf(error) {
  if (realm.inBinding()) return void realm.throwing(error);
  const { name, message } = headline(error);
  return realm.open("stack", `${name}: ${message}\n    at <anonymous>`);
}

// An overflow leaves no room to call `made`, so it is noticed where it is caught.
function noteOverflow(error) {
  if (Foreign.is(error) || dataOf(error, "message") !== OVERFLOW) return;
  hideMessage(error);
  if (!realm.endless) realm.steer("how deep the call stack can grow");
  realm.endless = false;
}

// The binding gives only the text of an exception that ends a script. Throw the value again.
function rethrow(text, neverBegan) {
  if (neverBegan) {
    // Its names clash with an earlier script's.
    if (/redeclaration|cannot define/.test(text)) throw new SyntaxError(text);
    realm.unsupported(`syntax that cannot be rewritten (${text})`);
  }
  if (realm.converted) realm.steer("whether an uncaught exception is turned into text");
  if (text === "null") throw null;
  if (!realm.thrown) realm.unsupported(`an uncaught exception of unknown origin (${text})`);
  throw realm.thrown.value;
}

return { made, own, stackOf, noteOverflow, rethrow, create, headline, summary };
