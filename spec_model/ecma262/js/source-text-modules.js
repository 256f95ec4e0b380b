// Source Text Module Records, from ECMA-262 (2025 edition), section 16.2.1.7.
//
// A module's code is a generator: see lowering/modules.py. Steps that only assert are left out. An
// environment is an object with a getter for each binding, and no setter.

const { apply, create, defineProperty, getPrototypeOf } = realm.primordials;
const { List } = realm.require("ecma262/js/lists.js");
const { hooks, GetImportedModule, ModuleRequestsEqual } = realm.require(
  "ecma262/js/module-loading.js",
);
const { CyclicModule } = realm.require("ecma262/js/cyclic-modules.js");
const { runtime } = realm;

const { next } = getPrototypeOf(function* () {}).prototype;
const GetModuleNamespace = (module) =>
  module.Namespace ?? realm.require("ecma262/js/module-namespaces.js").GetModuleNamespace(module);

// As an ImportName or a BindingName: the module as a whole.
const NAMESPACE = null;
const AMBIGUOUS = "ambiguous";

class SourceTextModule extends CyclicModule {
  ECMAScriptCode;
  Context;
  ImportMeta;
  ImportEntries;
  LocalExportEntries = new List();
  IndirectExportEntries = new List();
  StarExportEntries = new List();

  GetExportedNames(exportStarSet = new List()) {
    return GetExportedNames(this, exportStarSet);
  }
  ResolveExport(exportName, resolveSet = new List()) {
    return ResolveExport(this, exportName, resolveSet);
  }
  InitializeEnvironment() {
    InitializeEnvironment(this);
  }
  ExecuteModule(capability) {
    ExecuteModule(this, capability);
  }
}

/** https://tc39.es/ecma262/2025/#sec-parsemodule */
function ParseModule(body) {
  // 1-2. The lowering has parsed it.
  const module = new SourceTextModule();
  // 3. Each request once.
  const { RequestedModules } = module;
  for (const request of List.from(body.requests)) {
    request.Attributes = List.from(request.Attributes);
    if (!RequestedModules.find((each) => ModuleRequestsEqual(each, request))) {
      RequestedModules.append(request);
    }
  }
  const withRequest = (entry) => ({ ...entry, ModuleRequest: body.requests[entry.request] });
  // 4-5.
  module.ImportEntries = new List();
  for (const ie of List.from(body.imports)) module.ImportEntries.append(withRequest(ie));
  // 6-10.
  for (const ee of List.from(body.exports)) {
    if (ee.request === null) {
      const ie = module.ImportEntries.find((each) => each.LocalName === ee.LocalName);
      // 10.a.i.
      if (!ie) module.LocalExportEntries.append(ee);
      // 10.a.ii. It passes on an import. As in later text, that holds for a namespace too.
      else module.IndirectExportEntries.append({ ...ie, ExportName: ee.ExportName });
    } else if (ee.ExportName === null) {
      // 10.b.
      module.StarExportEntries.append(withRequest(ee));
    } else {
      // 10.c.
      module.IndirectExportEntries.append(withRequest(ee));
    }
  }
  // 11. Whether or not that `await` is ever reached.
  module.HasTLA = body.awaits;
  // 12.
  module.ECMAScriptCode = body.code;
  return module;
}

/** https://tc39.es/ecma262/2025/#sec-getexportednames */
function GetExportedNames(module, exportStarSet) {
  const exportedNames = new List();
  // 3. A circle of `export *`.
  if (exportStarSet.contains(module)) return exportedNames;
  // 4.
  exportStarSet.append(module);
  // 5-6.
  for (const e of module.LocalExportEntries) exportedNames.append(e.ExportName);
  // 7.
  for (const e of module.IndirectExportEntries) exportedNames.append(e.ExportName);
  // 8.
  for (const e of module.StarExportEntries) {
    const requestedModule = GetImportedModule(module, e.ModuleRequest);
    for (const n of requestedModule.GetExportedNames(exportStarSet)) {
      if (n !== "default" && !exportedNames.contains(n)) exportedNames.append(n);
    }
  }
  // 9.
  return exportedNames;
}

/** https://tc39.es/ecma262/2025/#sec-resolveexport */
function ResolveExport(module, exportName, resolveSet) {
  // 3. The request has gone in a circle.
  if (resolveSet.find((r) => r.Module === module && r.ExportName === exportName)) return null;
  // 4.
  resolveSet.append({ Module: module, ExportName: exportName });
  // 5.
  for (const e of module.LocalExportEntries) {
    if (e.ExportName === exportName) return { Module: module, BindingName: e.LocalName };
  }
  // 6.
  for (const e of module.IndirectExportEntries) {
    if (e.ExportName !== exportName) continue;
    const importedModule = GetImportedModule(module, e.ModuleRequest);
    if (e.ImportName === NAMESPACE) return { Module: importedModule, BindingName: NAMESPACE };
    return importedModule.ResolveExport(e.ImportName, resolveSet);
  }
  // 7. `export *` does not pass it on.
  if (exportName === "default") return null;
  // 8.
  let starResolution = null;
  // 9.
  for (const e of module.StarExportEntries) {
    // 9.b-d.
    const importedModule = GetImportedModule(module, e.ModuleRequest);
    const resolution = importedModule.ResolveExport(exportName, resolveSet);
    if (resolution === AMBIGUOUS) return AMBIGUOUS;
    // 9.e. Two ways to a name must lead to one binding.
    if (resolution === null) continue;
    starResolution ??= resolution;
    if (resolution.Module !== starResolution.Module) return AMBIGUOUS;
    if (resolution.BindingName !== starResolution.BindingName) return AMBIGUOUS;
  }
  // 10.
  return starResolution;
}

function resolveOrThrow(module, name) {
  const resolution = module.ResolveExport(name);
  if (resolution !== null && resolution !== AMBIGUOUS) return resolution;
  const howMany = resolution ? "more than one" : "no";
  throw new SyntaxError(`${module.HostDefined ?? "The module"} has ${howMany} export ${name}`);
}

const bind = (env, name, get) =>
  defineProperty(env, name, { __proto__: null, get, configurable: true });

// The value of a ResolvedBinding, as it is now.
function valueOf({ Module, BindingName }) {
  if (BindingName === NAMESPACE) return GetModuleNamespace(Module);
  try {
    return Module.Environment[BindingName];
  } catch (error) {
    // A new error, so that its line is the importer's.
    if (!(realm.caught(error) instanceof ReferenceError)) throw error;
    throw new ReferenceError("The imported binding is not initialized");
  }
}

/** https://tc39.es/ecma262/2025/#sec-source-text-module-record-initialize-environment */
function InitializeEnvironment(module) {
  // 1.
  for (const e of module.IndirectExportEntries) resolveOrThrow(module, e.ExportName);
  // 3-6.
  const env = (module.Environment = create(null));
  // 7.
  const imports = create(null);
  for (const entry of module.ImportEntries) {
    // 7.a.
    const importedModule = GetImportedModule(module, entry.ModuleRequest);
    // 7.b-c.
    const resolution =
      entry.ImportName === NAMESPACE
        ? { Module: importedModule, BindingName: NAMESPACE }
        : resolveOrThrow(importedModule, entry.ImportName);
    bind(imports, entry.LocalName, () => valueOf(resolution));
  }
  // 8-16.
  module.Context = apply(module.ECMAScriptCode(imports, module), undefined, []);
  // 17-25. Its variables and functions now exist, though none of its statements has run.
  const getters = apply(next, module.Context, []).value;
  for (const e of module.LocalExportEntries) bind(env, e.LocalName, getters[e.getter]);
}

/** https://tc39.es/ecma262/2025/#sec-source-text-module-record-execute-module */
function ExecuteModule(module, capability) {
  // 1-8. InitializeEnvironment has made the context.
  if (!module.HasTLA) {
    // 9.
    apply(next, module.Context, []);
  } else {
    // 10.
    const { AsyncBlockStart } = realm.require("ecma262/js/async-function.js");
    AsyncBlockStart(capability.resolve, capability.reject, module.Context);
  }
}

/** https://tc39.es/ecma262/2025/#sec-meta-properties-runtime-semantics-evaluation */
function EvaluateImportMeta(module) {
  // 3-4.
  if (!module.ImportMeta) {
    // 4.a-c.
    const importMeta = { __proto__: null, ...hooks().HostGetImportMetaProperties(module) };
    // 4.d-e. A host that has only a part of the object gives its stand-in.
    module.ImportMeta = hooks().HostFinalizeImportMeta(importMeta, module);
  }
  // 4.f, 5.
  return module.ImportMeta;
}

runtime.module = (body) => hooks().parsed(ParseModule(body));
runtime.meta = EvaluateImportMeta;
runtime.nameDefault = (closure) =>
  defineProperty(closure, "name", { __proto__: null, value: "default" });

return { AMBIGUOUS, valueOf, GetModuleNamespace };
