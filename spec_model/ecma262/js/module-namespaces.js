// Module namespace objects, from ECMA-262 (2025 edition), sections 10.4.6 and 16.2.1.13.

const { defineProperty, getOwnPropertyDescriptor, hasOwn } = realm.primordials;
const { preventExtensions } = realm.primordials;
const { List } = realm.require("ecma262/js/lists.js");
const { AMBIGUOUS, valueOf } = realm.require("ecma262/js/source-text-modules.js");

/** https://tc39.es/ecma262/2025/#sec-getmodulenamespace */
function GetModuleNamespace(module) {
  // 2-3.
  if (!module.Namespace) {
    // 3.a-c.
    const unambiguousNames = new List();
    for (const name of module.GetExportedNames()) {
      const resolution = module.ResolveExport(name);
      if (resolution !== null && resolution !== AMBIGUOUS) unambiguousNames.append(name);
    }
    // 3.d.
    ModuleNamespaceCreate(module, unambiguousNames);
  }
  // 4.
  return module.Namespace;
}

const descriptorOf = (value) => ({
  __proto__: null,
  ...{ value, writable: true, enumerable: true, configurable: false },
});

/** https://tc39.es/ecma262/2025/#sec-modulenamespacecreate */
function ModuleNamespaceCreate(module, exports) {
  // 2-3. The target answers for the prototype, for `in` and for `delete`.
  const target = { __proto__: null };
  // 5-7.
  const keys = exports.sortedBy((name) => name);
  for (const name of keys) defineProperty(target, name, descriptorOf(undefined));
  // 8.
  keys.append(Symbol.toStringTag);
  defineProperty(target, Symbol.toStringTag, { __proto__: null, value: "Module" });
  preventExtensions(target);
  // 4, 9.
  const isExport = (P) => typeof P === "string" && P in target;
  module.Namespace = new Proxy(target, {
    __proto__: null,
    /** https://tc39.es/ecma262/2025/#sec-module-namespace-exotic-objects-getownproperty-p */
    getOwnPropertyDescriptor(_, P) {
      if (isExport(P)) return descriptorOf(valueOf(module.ResolveExport(P)));
      return P in target ? { __proto__: null, ...getOwnPropertyDescriptor(target, P) } : undefined;
    },
    /** https://tc39.es/ecma262/2025/#sec-module-namespace-exotic-objects-defineownproperty-p-desc */
    defineProperty(_, P, fields) {
      const Desc = { __proto__: null, ...fields };
      // 1-3.
      if (!isExport(P)) return defineProperty(target, P, Desc);
      const value = valueOf(module.ResolveExport(P));
      // 4-7.
      if (Desc.configurable || Desc.enumerable === false || Desc.writable === false) return false;
      if (hasOwn(Desc, "get") || hasOwn(Desc, "set")) return false;
      // 8.
      if (hasOwn(Desc, "value") && !realm.primordials.is(Desc.value, value)) return false;
      // 9. With a value or a `writable`, the engine does not let a proxy say yes.
      if (hasOwn(Desc, "value") || Desc.writable) realm.unsupported("defineProperty on an export");
      return true;
    },
    /** https://tc39.es/ecma262/2025/#sec-module-namespace-exotic-objects-get-p-receiver */
    get: (_, P) => (isExport(P) ? valueOf(module.ResolveExport(P)) : target[P]),
    /** https://tc39.es/ecma262/2025/#sec-module-namespace-exotic-objects-set-p-v-receiver */
    set: () => false,
    /** https://tc39.es/ecma262/2025/#sec-module-namespace-exotic-objects-ownpropertykeys */
    ownKeys: () => keys,
  });
}

return { GetModuleNamespace };
