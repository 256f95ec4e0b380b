// The bare host's modules. Each is there at once, and one with no specifier is the entry.

const { PerformPromiseThen } = realm.require("ecma262/js/promise.js");
const { FinishLoadingImportedModule } = realm.require("ecma262/js/module-loading.js");
const modules = { __proto__: null };

function parsed(module) {
  const specifier = realm.host("specifier");
  if (specifier) return void (modules[specifier] = module);
  modules.entry = module;
  module.LoadRequestedModules();
  module.Link();
  PerformPromiseThen(module.Evaluate(), undefined, (error) => realm.host("print", error.name));
}

return {
  parsed,
  HostLoadImportedModule(referrer, request, _, payload) {
    const value = modules[request.Specifier];
    const result = value ? { type: "normal", value } : { type: "throw", value: new TypeError() };
    FinishLoadingImportedModule(referrer, request, payload, result);
  },
  HostGetSupportedImportAttributes: () => ["type"],
  HostGetImportMetaProperties: () => ({ url: "u" }),
  HostFinalizeImportMeta: (importMeta) => importMeta,
};
