// NodeList and HTMLCollection, over a function that gives their present items.
(function (realm) {
  "use strict";
  const { declare, expose } = realm.require("dom/js/bridge.js");
  const readers = new WeakMap();

  function collectionInterface(name, arrayMethods) {
    const Interface = class {
      get length() {
        return readers.get(this)().length;
      }

      item(index) {
        return readers.get(this)()[index >>> 0] ?? null;
      }
    };
    realm.define("name", name, Interface);
    for (const key of arrayMethods) realm.define(key, Array.prototype[key], Interface.prototype);
    expose(name, declare(Interface), "dom");

    const isIndex = (key) => typeof key === "string" && `${key >>> 0}` === key;
    return (read) => {
      const collection = new Proxy(new Interface(), {
        get: (base, key, receiver) =>
          isIndex(key) ? read()[key] : Reflect.get(base, key, receiver),
        has: (base, key) => (isIndex(key) ? key < read().length : key in base),
        ownKeys: () => realm.unsupported(`the keys of a ${name}`),
      });
      readers.set(collection, read);
      return collection;
    };
  }

  return {
    nodeList: collectionInterface("NodeList", [
      Symbol.iterator,
      "forEach",
      "keys",
      "values",
      "entries",
    ]),
    htmlCollection: collectionInterface("HTMLCollection", [Symbol.iterator]),
  };
});
