// Loading a graph of modules, from ECMA-262 (2025 edition), section 16.2.1.
//
// A completion is { type: "normal" or "throw", value }. Steps that only assert are left out.

const { Promise, NewPromiseCapability } = realm.require("ecma262/js/promise.js");
const { List } = realm.require("ecma262/js/lists.js");

// The host's file under the key "import" of its globals. It has the four hooks whose names start
// with Host, and `parsed`, which is given each new Source Text Module Record.
let hooksFile;
const hooks = () => realm.require((hooksFile ??= realm.send("_importer")));

/** https://tc39.es/ecma262/2025/#sec-ModuleRequestsEqual */
function ModuleRequestsEqual(left, right) {
  // 1.
  if (left.Specifier !== right.Specifier) return false;
  // 2-6.
  if (left.Attributes.length !== right.Attributes.length) return false;
  // 7-8.
  const isInRight = (l) => right.Attributes.find((r) => l.Key === r.Key && l.Value === r.Value);
  return !left.Attributes.find((l) => !isInRight(l));
}

const loadedBy = (referrer, request) =>
  referrer.LoadedModules.find((record) => ModuleRequestsEqual(record, request));

/** https://tc39.es/ecma262/2025/#sec-GetImportedModule */
function GetImportedModule(referrer, request) {
  // 1-4.
  return loadedBy(referrer, request).Module;
}

/** https://tc39.es/ecma262/2025/#sec-AllImportAttributesSupported */
function AllImportAttributesSupported(attributes) {
  // 1.
  const supported = List.from(hooks().HostGetSupportedImportAttributes());
  // 2-3.
  return !attributes.find((attribute) => !supported.contains(attribute.Key));
}

class GraphLoadingState {
  IsLoading = true;
  PendingModulesCount = 1;
  Visited = new List();
  PromiseCapability = NewPromiseCapability(Promise);
  HostDefined;
}

/** https://tc39.es/ecma262/2025/#sec-LoadRequestedModules */
function LoadRequestedModules(module, hostDefined) {
  // 1-3.
  const state = new GraphLoadingState();
  state.HostDefined = hostDefined;
  // 4.
  InnerModuleLoading(state, module);
  // 5.
  return state.PromiseCapability.promise;
}

/** https://tc39.es/ecma262/2025/#sec-InnerModuleLoading */
function InnerModuleLoading(state, module) {
  // 2.
  if (module.isCyclic && module.Status === "new" && !state.Visited.contains(module)) {
    // 2.a.
    state.Visited.append(module);
    // 2.b-c.
    state.PendingModulesCount += module.RequestedModules.length;
    // 2.d. All are asked for at once, and may arrive in any order.
    for (const request of module.RequestedModules) {
      const record = loadedBy(module, request);
      if (!AllImportAttributesSupported(request.Attributes)) {
        // 2.d.i.
        const value = new SyntaxError("The import has an unknown attribute");
        ContinueModuleLoading(state, { type: "throw", value });
      } else if (record) {
        // 2.d.ii.
        InnerModuleLoading(state, record.Module);
      } else {
        // 2.d.iii. Now or later, the host calls FinishLoadingImportedModule.
        hooks().HostLoadImportedModule(module, request, state.HostDefined, state);
      }
      // 2.d.iv.
      if (!state.IsLoading) return;
    }
  }
  // 4.
  state.PendingModulesCount -= 1;
  // 5.
  if (state.PendingModulesCount === 0) {
    // 5.a.
    state.IsLoading = false;
    // 5.b.
    for (const loaded of state.Visited) if (loaded.Status === "new") loaded.Status = "unlinked";
    // 5.c.
    state.PromiseCapability.resolve(undefined);
  }
}

/** https://tc39.es/ecma262/2025/#sec-ContinueModuleLoading */
function ContinueModuleLoading(state, moduleCompletion) {
  // 1. Only the first failure counts.
  if (!state.IsLoading) return;
  if (moduleCompletion.type === "normal") {
    // 2.
    InnerModuleLoading(state, moduleCompletion.value);
  } else {
    // 3.
    state.IsLoading = false;
    state.PromiseCapability.reject(moduleCompletion.value);
  }
}

/** https://tc39.es/ecma262/2025/#sec-FinishLoadingImportedModule */
function FinishLoadingImportedModule(referrer, moduleRequest, payload, result) {
  // 1.
  if (result.type === "normal" && !loadedBy(referrer, moduleRequest)) {
    referrer.LoadedModules.append({ ...moduleRequest, Module: result.value });
  }
  // 2.
  if (payload instanceof GraphLoadingState) ContinueModuleLoading(payload, result);
  // 3.
  else realm.require("ecma262/js/import-calls.js").ContinueDynamicImport(payload, result);
}

return {
  hooks,
  ModuleRequestsEqual,
  GetImportedModule,
  AllImportAttributesSupported,
  LoadRequestedModules,
  FinishLoadingImportedModule,
};
