// Node's side of ES modules: the entry module, and the built-in modules as imports.

const { host } = realm;
const { Proxy } = realm.primordials;
const { PerformPromiseThen } = realm.require("ecma262/js/promise.js");
const { FinishLoadingImportedModule } = realm.require("ecma262/js/module-loading.js");
const { SyntheticModule } = realm.require("ecma262/js/synthetic-modules.js");
const { partial } = realm.require("node/js/partial.js");
const { load, nameOf } = realm.require("node/js/modules.js");
const paths = realm.require("node/js/paths.js");

// The model has only some of its exports. So each is looked for when it is imported.
function createBuiltInModule(specifier) {
  const exports = load(specifier);
  const has = (name) => name === "default" || name in exports;
  const get = (name) => (name === "default" ? exports : exports[name]);
  const module = new SyntheticModule(undefined, () => {});
  module.ResolveExport = (name) => {
    if (!has(name)) realm.unsupported(`the export ${name} of ${specifier}`);
    module.Environment[name] = get(name);
    return { Module: module, BindingName: name };
  };
  const target = { __proto__: null };
  module.Namespace = new Proxy(target, {
    __proto__: null,
    get: (_, key) => get(key),
    has: (_, key) => has(key),
    set: () => false,
    ownKeys: () => realm.unsupported(`the list of the exports of ${specifier}`),
  });
  return module;
}
const builtIns = { __proto__: null };

// With two more in ContinueDynamicImport, the fewest that Node 20 or 24 takes. It may take 14.
const LOADER_MICROTASKS = 4;

function HostLoadImportedModule(referrer, request, _, payload) {
  const { Specifier } = request;
  if (request.Attributes.length) realm.unsupported("an import attribute under Node");
  const value = (builtIns[nameOf(Specifier)] ??= createBuiltInModule(Specifier));
  const finish = () =>
    FinishLoadingImportedModule(referrer, request, payload, { type: "normal", value });
  if (referrer.isCyclic) return finish();

  realm.uses("node-modules");
  const line = realm.require("ecma262/engine/js/lines.js").current();
  function awaitInTheLoader(left) {
    if (left) return host("queue_microtask", () => awaitInTheLoader(left - 1), "await");
    if (host("has_microtasks")) realm.steer("how many microtasks import() takes", line);
    finish();
  }
  awaitInTheLoader(LOADER_MICROTASKS);
}

// The entry module is the only one with a source text.
function parsed(module) {
  module.LoadRequestedModules();
  module.Link();
  const promise = module.Evaluate();
  if (module.Status === "evaluated" && !module.EvaluationError) return;
  host("module_state", module.HasTLA);
  PerformPromiseThen(
    promise,
    () => host("module_state", false),
    (value) => host("module_state", false, { value }),
  );
}

return {
  parsed,
  HostLoadImportedModule,
  HostGetSupportedImportAttributes: () => ["type"],
  HostGetImportMetaProperties: () => ({}),
  HostFinalizeImportMeta: () =>
    partial("import.meta", {
      get filename() {
        return paths.filename();
      },
      get dirname() {
        return paths.dirname();
      },
    }),
};
