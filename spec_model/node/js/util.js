// https://nodejs.org/docs/v24.19.0/api/util.html: what joins callbacks, promises and prototypes.

const { apply, defineProperty, getOwnPropertyDescriptor, ownKeys } = realm.primordials;
const { getPrototypeOf, setPrototypeOf, Error, Symbol } = realm.primordials;
const { validateFunction, invalidArgument, coded } = realm.require("node/js/partial.js");

const custom = Symbol.for("nodejs.util.promisify.custom");
const { isTruthy } = realm;

function copyProperties(from, to) {
  const keys = ownKeys(from);
  for (let i = 0; i < keys.length; i++) {
    defineProperty(to, keys[i], getOwnPropertyDescriptor(from, keys[i]));
  }
  return to;
}

function markPromisified(form) {
  defineProperty(form, custom, { __proto__: null, value: form, configurable: true });
  return form;
}

/** https://nodejs.org/docs/v24.19.0/api/util.html#utilpromisifyoriginal */
function promisify(original) {
  validateFunction(original);
  if (original[custom]) return markPromisified(validateFunction(original[custom]));
  function promisified(...args) {
    realm.uses("promises");
    const { promise, resolve, reject } = realm.require("ecma262/js/promise.js").newCapability();
    args[args.length] = (error, value) => (isTruthy(error) ? reject(error) : resolve(value));
    try {
      apply(original, this, args);
    } catch (error) {
      reject(realm.caught(error));
    }
    return promise;
  }
  setPrototypeOf(promisified, getPrototypeOf(original));
  return copyProperties(original, markPromisified(promisified));
}
promisify.custom = custom;

function asError(reason) {
  if (isTruthy(reason)) return reason;
  const error = coded(Error, "ERR_FALSY_VALUE_REJECTION", "The promise's reason is falsy");
  error.reason = reason;
  return error;
}

/** https://nodejs.org/docs/v24.19.0/api/util.html#utilcallbackifyoriginal */
function callbackify(original) {
  validateFunction(original);
  function callbackified(...args) {
    const callback = validateFunction(args[args.length - 1]);
    args.length--;
    const process = realm.require("node/js/process.js");
    const answer = (...outcome) => apply(callback, this, outcome);
    // The outcome takes one microtask and then one tick to reach the callback.
    apply(original, this, args).then(
      (value) => process.nextTick(answer, null, value),
      (reason) => process.nextTick(() => answer(asError(reason))),
    );
  }
  copyProperties(original, callbackified);
  const { name, length } = callbackified;
  defineProperty(callbackified, "name", { __proto__: null, value: `${name}Callbackified` });
  defineProperty(callbackified, "length", { __proto__: null, value: length + 1 });
  return callbackified;
}

/** https://nodejs.org/docs/v24.19.0/api/util.html#utilinheritsconstructor-superconstructor */
function inherits(child, parent) {
  if (child == null || parent?.prototype === undefined) {
    throw invalidArgument("Both arguments must be constructors");
  }
  realm.define("super_", parent, child);
  realm.primordials.Object.setPrototypeOf(child.prototype, parent.prototype);
}

return { promisify, callbackify, inherits };
