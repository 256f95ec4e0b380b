// What promise.js exports, for a native realm: the engine's own promises, whose state is hidden.

const { NativePromise: Promise, apply } = realm.primordials;
const { withResolvers } = Promise;
return {
  Promise,
  newCapability: () => apply(withResolvers, Promise, []),
  isPromise: (value) => value instanceof Promise,
  stateOf: () => realm.unsupported("the state of one of the engine's own promises"),
};
