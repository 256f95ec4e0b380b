// What promise.js exports, for a native realm: the engine's own promises, whose state is hidden.

const { NativePromise: Promise, apply } = realm.primordials;
const { resolve, withResolvers } = Promise;
const { then } = Promise.prototype;
return {
  Promise,
  newCapability: () => apply(withResolvers, Promise, []),
  NewPromiseCapability: (C) => apply(withResolvers, C, []),
  PromiseResolve: (C, x) => apply(resolve, C, [x]),
  PerformPromiseThen(promise, onFulfilled, onRejected, capability) {
    const derived = apply(then, promise, [onFulfilled, onRejected]);
    if (capability) apply(then, derived, [capability.resolve, capability.reject]);
    return capability?.promise;
  },
  isPromise: (value) => value instanceof Promise,
  stateOf: () => realm.unsupported("the state of one of the engine's own promises"),
};
