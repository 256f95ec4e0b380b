/* Each import() runs its module, or fails, in a task of its own, in any order, and settles only after that
module's microtasks.
url = "https://tc39.es/ecma262/#sec-ContinueDynamicImport"
rule = "promise-ticks"
features = ["modules"]
includes = ["shared/failed-import-has-its-own-task", "shared/last-microtask"]
[seen."modules/import-call-of-a-loaded-module-takes-no-task"]
chromium = { log = ["tick 1", "tick 2", "tick 3", "tick 4", "imported"], times = 100 }
[seen."modules/import-call-settles-among-the-modules-microtasks"]
chromium = { log = ["tick 1", "tick 2", "tick 3", "tick 4", "imported"], times = 100 }
[seen."modules/two-import-calls-settle-in-order"]
chromium = { log = ["module", "second", "first"], times = 47 }
[seen."modules/two-import-calls-fail-in-order"]
chromium = { log = ["second", "first"], times = 56 }
*/

step("ecma262/js/import-calls.js", "ContinueDynamicImport", "8", (loadPromise, onRejected) => {
  const source = `"import ${(realm.importCalls = (realm.importCalls ?? 0) + 1)}"`;
  const inATask = (steps) => (value) => realm.host("queue_task", source, () => steps(value), null);
  PerformPromiseThen(loadPromise, inATask(linkAndEvaluate), inATask(onRejected));
});

step("ecma262/js/import-calls.js", "ContinueDynamicImport", "6.f", () => {
  const react = () => {
    asWritten();
  };
  PerformPromiseThen(evaluatePromise, undefined, () => {});
  realm.enqueuePromiseJob(react, "last");
});
