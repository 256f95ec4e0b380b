// Copies a message: https://html.spec.whatwg.org/multipage/structured-data.html
(function (realm) {
  "use strict";
  const { error, isPlatformObject } = realm.require("dom/js/bridge.js");
  const { Date, isArray, isError, defineProperty, apply } = realm.primordials;
  const { toString } = Object.prototype;
  const ERRORS = { __proto__: null, RangeError, ReferenceError, SyntaxError, TypeError };

  function clone(value, memory = new Map()) {
    if (typeof value === "function" || typeof value === "symbol") throw error("DataCloneError");
    if (typeof value !== "object" || value === null) return value;
    if (memory.has(value)) return memory.get(value);
    if (isPlatformObject(value)) throw error("DataCloneError");
    const remember = (copy) => (memory.set(value, copy), copy);
    const kind = apply(toString, value, []).slice(8, -1);
    switch (kind) {
      case "Date":
        return remember(new Date(+value));
      case "RegExp":
        return remember(new RegExp(value.source, value.flags));
      case "Map": {
        const copy = remember(new Map());
        for (const [key, item] of [...value]) copy.set(clone(key, memory), clone(item, memory));
        return copy;
      }
      case "Set": {
        const copy = remember(new Set());
        for (const item of [...value]) copy.add(clone(item, memory));
        return copy;
      }
      case "Promise":
      case "WeakMap":
      case "WeakSet":
        throw error("DataCloneError");
    }
    if (kind === "Error" && isError(value)) {
      return remember(new (ERRORS[value.name] ?? Error)(value.message));
    }
    if (kind !== "Object" && kind !== "Array") realm.unsupported(`a ${kind} in a message`);
    const copy = remember(isArray(value) ? new Array(value.length) : {});
    for (const key of Object.keys(value)) {
      const item = clone(value[key], memory);
      defineProperty(copy, key, {
        value: item,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    }
    return copy;
  }

  return { clone };
});
