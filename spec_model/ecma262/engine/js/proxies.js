// Notes the proxies that scripts make, since nothing else tells them from other objects.

const { apply, construct, uncurry, WeakSet } = realm.primordials;
const { Proxy } = realm.global;
const add = uncurry(WeakSet.prototype.add);
const has = uncurry(WeakSet.prototype.has);
const proxies = new WeakSet();

function revocable(native, thisValue, args) {
  const result = apply(native, thisValue, args);
  add(proxies, result.proxy);
  return result;
}

function make(native, args) {
  const proxy = construct(native, args);
  add(proxies, proxy);
  return proxy;
}

// A run with footprints gives up at a proxy, and knows one by the engine's own functions.
if (!realm.runtime.notes) {
  Proxy.revocable = new Proxy(Proxy.revocable, { __proto__: null, apply: revocable });
  realm.global.Proxy = new Proxy(Proxy, { __proto__: null, construct: make });
}
realm.isProxy = (value) => has(proxies, value);
