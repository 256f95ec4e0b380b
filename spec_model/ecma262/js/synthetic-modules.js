// Synthetic Module Records and JSON modules, from ECMA-262 (2025 edition), section 16.2.1.8.

const { Promise, PromiseResolve } = realm.require("ecma262/js/promise.js");
const { List } = realm.require("ecma262/js/lists.js");

/** https://tc39.es/ecma262/2025/#sec-synthetic-module-records */
class SyntheticModule {
  isCyclic = false;
  Environment;
  Namespace;
  HostDefined;
  ExportNames;
  EvaluationSteps;

  constructor(exportNames, evaluationSteps) {
    this.ExportNames = exportNames;
    this.EvaluationSteps = evaluationSteps;
  }

  /** https://tc39.es/ecma262/2025/#sec-smr-LoadRequestedModules */
  LoadRequestedModules() {
    // 1.
    return PromiseResolve(Promise, undefined);
  }

  /** https://tc39.es/ecma262/2025/#sec-smr-getexportednames */
  GetExportedNames() {
    // 1.
    return this.ExportNames;
  }

  /** https://tc39.es/ecma262/2025/#sec-smr-resolveexport */
  ResolveExport(exportName) {
    // 1-2.
    return this.ExportNames.contains(exportName) ? { Module: this, BindingName: exportName } : null;
  }

  /** https://tc39.es/ecma262/2025/#sec-smr-Link */
  Link() {
    // 1-4. Only once: to the letter, a second importer would blank the exports of the first.
    this.Environment ??= { __proto__: null };
  }

  /** https://tc39.es/ecma262/2025/#sec-smr-Evaluate */
  Evaluate() {
    // 1-12.
    this.EvaluationSteps(this);
    // 13-16. No steps of the model's throw.
    return PromiseResolve(Promise, undefined);
  }
}

/** https://tc39.es/ecma262/2025/#sec-create-default-export-synthetic-module */
function CreateDefaultExportSyntheticModule(defaultExport) {
  // 2.
  const setDefaultExport = (module) => void (module.Environment.default = defaultExport);
  // 3.
  return new SyntheticModule(List.from(["default"]), setDefaultExport);
}

/** https://tc39.es/ecma262/2025/#sec-parse-json-module */
function ParseJSONModule(source) {
  // 1.
  const json = realm.primordials.parse(source);
  // 2.
  return CreateDefaultExportSyntheticModule(json);
}

return { SyntheticModule, CreateDefaultExportSyntheticModule, ParseJSONModule };
