// NodeList and HTMLCollection, over a function that gives their present items.

const { call, expect, expose } = realm.require("dom/js/bridge.js");
const { NoConstructor, declare } = realm.require("dom/js/interfaces.js");
const { addArrayMethods, legacyObject } = realm.require("dom/js/legacy-objects.js");
const readers = new WeakMap();

function collectionInterface(name, arrayMethods, namesOf) {
  const itemsOf = (collection) => readers.get(expect(collection, Interface))();
  const Interface = class extends NoConstructor {
    get length() {
      return itemsOf(this).length;
    }

    item(index) {
      return itemsOf(this)[index >>> 0] ?? null;
    }
  };
  realm.define("name", name, Interface);
  expose(name, declare(Interface), "dom");
  addArrayMethods(Interface, arrayMethods);

  return (items) => {
    const named = namesOf && (() => namesOf(items()));
    const collection = legacyObject(Interface, { items, named });
    readers.set(collection, items);
    return collection;
  };
}

function byIdOrName(elements) {
  const named = new Map();
  for (const element of elements) {
    for (const attribute of ["id", "name"]) {
      const name = call("dom.mutation.get_attribute", element, attribute);
      if (name && !named.has(name)) named.set(name, element);
    }
  }
  return named;
}

return {
  nodeList: collectionInterface("NodeList"),
  htmlCollection: collectionInterface("HTMLCollection", [Symbol.iterator], byIdOrName),
};
