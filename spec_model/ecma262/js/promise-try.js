// Promise.try has two texts, and both are permitted. The 2025 edition always makes a new promise.
// Later drafts hand back a promise that the callback returns: https://github.com/tc39/ecma262/pull/3883

const { apply } = realm.primordials;
const { Promise, NewPromiseCapability, PromiseResolve, isPromise, isObject } =
  realm.require("ecma262/js/promise.js");

// An engine follows one text throughout, so the host is asked once, when it first matters.
let edition2025;
const wraps = () => (edition2025 ??= realm.host("either", "Promise.try wraps"));

/** https://tc39.es/ecma262/2025/#sec-promise.try */
function PromiseTry(C, callback, args) {
  // 2.
  if (!isObject(C)) throw new TypeError("try was called on what is not an object");
  // 3. Only a subclass can tell whether this comes before the call.
  const early = C !== Promise && wraps() ? NewPromiseCapability(C) : undefined;
  // 4.
  let status;
  try {
    status = apply(callback, undefined, args);
  } catch (error) {
    // 5.
    realm.caught(error);
    const { promise, reject } = early ?? NewPromiseCapability(C);
    reject(error);
    return promise;
  }
  // The later text.
  if (!early && !(isPromise(status) && wraps())) return PromiseResolve(C, status);
  // 6.
  const { promise, resolve } = early ?? NewPromiseCapability(C);
  resolve(status);
  // 7.
  return promise;
}

return { PromiseTry };
