// import(), from ECMA-262 (2025 edition), section 13.3.10.

const { entries } = realm.primordials;
const { Promise, NewPromiseCapability, PerformPromiseThen, isObject } =
  realm.require("ecma262/js/promise.js");
const { List } = realm.require("ecma262/js/lists.js");
const { hooks, AllImportAttributesSupported } = realm.require("ecma262/js/module-loading.js");
const { GetModuleNamespace } = realm.require("ecma262/js/source-text-modules.js");
const { caught, exact } = realm;

/** https://tc39.es/ecma262/2025/#sec-evaluate-import-call */
function EvaluateImportCall(referrer, specifier, options) {
  // 1-6. The lowered code has found the referrer, and evaluated the arguments.
  // 7.
  const promiseCapability = NewPromiseCapability(Promise);
  const attributes = new List();
  let specifierString;
  try {
    // 8-9.
    specifierString = `${specifier}`;
    // 10-11.
    if (options !== undefined) {
      // 11.a.
      if (!isObject(exact(options))) throw new TypeError("The options must be an object");
      // 11.b-d.
      const attributesObj = exact(options.with);
      if (attributesObj !== undefined) {
        if (!isObject(attributesObj)) throw new TypeError("The attributes must be an object");
        for (const entry of List.from(entries(attributesObj))) {
          const Value = exact(entry[1]);
          if (typeof Value !== "string") throw new TypeError("An attribute must be a string");
          attributes.append({ Key: entry[0], Value });
        }
      }
      // 11.e.
      if (!AllImportAttributesSupported(attributes)) throw new TypeError("Unknown attribute");
      // 11.f. Omitted: no host of the model's looks at their order.
    }
  } catch (error) {
    promiseCapability.reject(caught(error));
    return promiseCapability.promise;
  }
  // 12.
  const moduleRequest = { Specifier: specifierString, Attributes: attributes };
  // 13. Even for a module that this referrer has imported before.
  hooks().HostLoadImportedModule(referrer, moduleRequest, undefined, promiseCapability);
  // 14.
  return promiseCapability.promise;
}

/** https://tc39.es/ecma262/2025/#sec-ContinueDynamicImport */
function ContinueDynamicImport(promiseCapability, moduleCompletion) {
  // 1.
  if (moduleCompletion.type === "throw") return promiseCapability.reject(moduleCompletion.value);
  // 2-3.
  const module = moduleCompletion.value;
  const loadPromise = module.LoadRequestedModules();
  // 4-5.
  const onRejected = (reason) => void promiseCapability.reject(reason);
  // 6-7.
  const linkAndEvaluate = () => {
    try {
      // 6.a.
      module.Link();
    } catch (error) {
      // 6.b.
      return onRejected(caught(error));
    }
    // 6.c.
    const evaluatePromise = module.Evaluate();
    // 6.d-e. A module that exports `then` is taken for a promise.
    const onFulfilled = () => void promiseCapability.resolve(GetModuleNamespace(module));
    // 6.f. A second job.
    PerformPromiseThen(evaluatePromise, onFulfilled, onRejected);
  };
  // 8. One job, even if all is loaded.
  PerformPromiseThen(loadPromise, linkAndEvaluate, onRejected);
}

// A host asks a referrer only which file it is from, and a line says that: see sources.py.
realm.runtime.importFrom = (line) => (specifier, options) => {
  const referrer = { isCyclic: false, HostDefined: line, LoadedModules: new List() };
  return EvaluateImportCall(referrer, realm.loadable?.(specifier) ?? specifier, options);
};

return { ContinueDynamicImport };
