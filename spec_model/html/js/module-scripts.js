// Between ECMA-262's modules and HTML's: the host hooks, and the operations that Python performs.

const { box, call, run } = realm.require("dom/js/bridge.js");
const { newCapability, PerformPromiseThen } = realm.require("ecma262/js/promise.js");
const { FinishLoadingImportedModule } = realm.require("ecma262/js/module-loading.js");
const { global } = realm;

const describe = ({ Specifier, Attributes }) => ({
  specifier: Specifier,
  type: Attributes.find(({ Key }) => Key === "type")?.Value,
  has_other_attributes: !!Attributes.find(({ Key }) => Key !== "type"),
});

let graphs = 0;
function numberOf(state) {
  if (!realm.primordials.hasOwn(state, "number")) realm.define("number", ++graphs, state);
  return state.number;
}

function HostLoadImportedModule(referrer, moduleRequest, loadState, payload) {
  const isFirst = referrer.isCyclic && moduleRequest === referrer.RequestedModules[0];
  const allRequests = [];
  for (let i = 0; isFirst && i < referrer.RequestedModules.length; i++) {
    realm.define(i, describe(referrer.RequestedModules[i]), allRequests);
  }
  const finish = (result) => FinishLoadingImportedModule(referrer, moduleRequest, payload, result);
  run(
    "html.fetching_modules.host_load_imported_module",
    global,
    referrer.HostDefined,
    describe(moduleRequest),
    allRequests,
    loadState,
    referrer.isCyclic ? numberOf(payload) : null,
    box(finish),
  );
}

/** https://html.spec.whatwg.org/multipage/webappapis.html#hostgetimportmetaproperties */
function HostGetImportMetaProperties(moduleRecord) {
  const { openUrl } = realm.require("html/js/location.js");
  // 1-3.
  const urlString = moduleRecord.HostDefined;
  // 4-5.
  const resolve = (specifier) => {
    const resolver = "html.module_specifiers.resolve_a_module_specifier";
    const url = call(resolver, global, urlString, `${specifier}`);
    if (url === null) throw realm.error(TypeError, "Cannot resolve the specifier");
    return openUrl(url);
  };
  // 6.
  return { url: openUrl(urlString), resolve };
}

const report = (reason) => run("html.module_scripts.report", global, box(reason));

let lastParsed;

return {
  HostLoadImportedModule,
  HostGetImportMetaProperties,
  HostFinalizeImportMeta: (importMeta) => importMeta,
  HostGetSupportedImportAttributes: () => ["type"],
  parsed: (record) => void (lastParsed = record),

  takeRecord: (baseUrl) => ((lastParsed.HostDefined = baseUrl), lastParsed),
  ParseJSONModule: (source) =>
    realm.require("ecma262/js/synthetic-modules.js").ParseJSONModule(source),
  LoadRequestedModules: (record, loadState) => record.LoadRequestedModules(loadState),
  firstImport: ({ RequestedModules: requests }) => (requests.length ? requests[0].Specifier : ""),
  Link: (record) => record.Link(),
  Evaluate(record) {
    return record.Evaluate();
  },
  finishLoading: (finish, type, value) => finish({ type, value }),
  newError: (name, message) => realm.error(realm.primordials[name], message),
  rejectedWith(reason) {
    const { promise, reject } = newCapability();
    reject(reason);
    return promise;
  },
  reportUponRejection(promise) {
    PerformPromiseThen(promise, undefined, report);
  },
  react(promise, index) {
    const begin = "html.module_scripts.begin_a_reaction";
    PerformPromiseThen(
      promise,
      () => call(begin, global, index, true),
      () => call(begin, global, index, false),
    );
  },
};
