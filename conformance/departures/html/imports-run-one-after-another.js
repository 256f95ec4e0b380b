/* A module awaits each of its imports in turn, and one that has started counts as done, even if it
is still waiting or has thrown.
url = "https://tc39.es/ecma262/#sec-innermoduleevaluation"
rule = "script-order"
features = ["modules"]
[seen."modules/await-does-not-hold-up-a-sibling"]
webkit = { log = ["slow starts", "slow ends", "plain", "entry"], times = 100 }
[seen."modules/importers-resume-together"]
webkit = { log = ["tick 1", "awaited", "tick 2", "a", "tick 3", "tick 4", "b", "entry"], times = 100 }
[seen."modules/failed-module-throws-for-each-importer"]
webkit = { log = ["runs", "RangeError", "second"], times = 100 }
[seen."modules/import-call-fails-as-soon-as-an-awaiting-import-does"]
webkit = { log = ["tick 1", "tick 2", "tick 3", "tick 4", "failed"], times = 100 }
*/

step("ecma262/js/cyclic-modules.js", "CyclicModule.Evaluate", () => {
  const { PromiseResolve } = realm.require("ecma262/js/promise.js");
  const importOf = (module, i) => GetImportedModule(module, module.RequestedModules[i]);

  function findWhatWaits(module) {
    if (!module.isCyclic || module.isAsync !== undefined) return module.isAsync;
    module.isAsync = false;
    let waits = module.HasTLA;
    for (let i = 0; i < module.RequestedModules.length; i++) {
      if (findWhatWaits(importOf(module, i))) waits = true;
    }
    return (module.isAsync = waits);
  }

  function evaluate(module) {
    if (!module.isCyclic) return void module.Evaluate();
    if (module.Status === "evaluated") return;
    module.Status = "evaluated";
    const count = module.RequestedModules.length;
    if (!module.isAsync) {
      for (let i = 0; i < count; i++) evaluate(importOf(module, i));
      return module.ExecuteModule();
    }
    const capability = NewPromiseCapability(Promise);
    function goOn(i) {
      if (i < count) PerformPromiseThen(attempt(importOf(module, i)), () => next(i + 1), reject);
      else if (module.HasTLA) module.ExecuteModule(capability);
      else capability.resolve(module.ExecuteModule());
    }
    const { reject } = capability;
    const next = (i) => void tryTo(() => goOn(i), reject);
    next(0);
    return capability.promise;
  }

  function tryTo(steps, onError) {
    try {
      return steps();
    } catch (error) {
      return onError(caught(error));
    }
  }

  const attempt = (module) => PromiseResolve(Promise, evaluate(module));
  const failure = NewPromiseCapability(Promise);
  findWhatWaits(this);
  return tryTo(
    () => attempt(this),
    (error) => (failure.reject(error), failure.promise),
  );
});

// import() awaits such a module, and so takes a tick longer to fail than for one that cannot wait.
step("ecma262/js/import-calls.js", "ContinueDynamicImport", "6.f", (module, onRejected) => {
  const failNow = onRejected;
  const failLater = (reason) => realm.enqueuePromiseJob(() => failNow(reason), "reaction");
  {
    const onRejected = module.isAsync ? failLater : failNow;
    asWritten();
  }
});
