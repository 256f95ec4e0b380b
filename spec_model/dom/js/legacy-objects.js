// Objects with indexed or named properties: https://webidl.spec.whatwg.org/#js-legacy-platform-objects

const { defineProperty, getOwnPropertyDescriptor, ownKeys } = realm.primordials;
const { deleteProperty, get, set } = Reflect;
const { brands } = realm.require("dom/js/bridge.js");
const { create } = realm.require("dom/js/interfaces.js");

const isIndex = (key) => typeof key === "string" && `${key >>> 0}` === key;

// `items()` gives the indexed values, and `named()` a Map of the named ones. With
// `write(name, value)` and `remove(name)`, names are enumerable, and hide inherited members.
function legacyObject(Interface, { items, named, write, remove }) {
  const base = create(Interface);
  const isIndexed = (key) => !!items && isIndex(key);
  const isWritten = (key) => !!write && typeof key === "string";

  function property(key) {
    let value;
    if (isIndexed(key)) value = items()[key];
    else if (named && typeof key === "string" && (write || !(key in base))) {
      value = named().get(key);
    }
    if (value === undefined) return undefined;
    const enumerable = isIndexed(key) || !!write;
    return { __proto__: null, value, enumerable, writable: !!write, configurable: true };
  }

  const object = new Proxy(base, {
    __proto__: null,
    get: (_, key, receiver) => property(key)?.value ?? get(base, key, receiver),
    has: (_, key) => !!property(key) || key in base,
    getOwnPropertyDescriptor: (_, key) => property(key) ?? getOwnPropertyDescriptor(base, key),
    set(_, key, value, receiver) {
      if (isWritten(key) && receiver === object) return (write(key, value), true);
      return !property(key) && set(base, key, value, receiver);
    },
    defineProperty(_, key, member) {
      if (isWritten(key)) return "value" in member && (write(key, member.value), true);
      return !isIndexed(key) && !property(key) && defineProperty(base, key, member);
    },
    deleteProperty(_, key) {
      if (!property(key)) return deleteProperty(base, key);
      return !!remove && (remove(key), true);
    },
    ownKeys: () => [
      ...Object.keys(items?.() ?? []),
      ...[...(named?.().keys() ?? [])].filter((key) => !isIndexed(key) && property(key)),
      ...ownKeys(base),
    ],
    preventExtensions: () => false,
  });
  brands.set(object, Interface);
  return object;
}

// An interface with indexed properties has the iterator of arrays, or all these methods.
const ITERABLE = [Symbol.iterator, "forEach", "keys", "values", "entries"];
function addArrayMethods(Interface, keys = ITERABLE) {
  for (const key of keys) realm.define(key, Array.prototype[key], Interface.prototype);
}

return { legacyObject, addArrayMethods };
