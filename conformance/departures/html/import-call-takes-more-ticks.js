/* import() passes through promises of the loader's, and so settles a microtask or two late.
url = "https://tc39.es/ecma262/#sec-ContinueDynamicImport"
rule = "promise-ticks"
features = ["modules"]
[seen."modules/import-call-of-a-loaded-module-takes-no-task"]
webkit = { log = ["tick 1", "tick 2", "tick 3", "tick 4", "imported"], times = 100 }
[seen."modules/import-call-settles-among-the-modules-microtasks"]
webkit = { log = ["tick 1", "tick 2", "tick 3", "imported", "tick 4"], times = 100 }
[seen."modules/import-call-rejects-a-bad-request-at-once"]
webkit = { log = ["microtask", "bare: TypeError", "type: TypeError"], times = 100 }
*/

step("ecma262/js/import-calls.js", "ContinueDynamicImport", "1", (moduleCompletion) => {
  const later = (job) => () => realm.enqueuePromiseJob(job, "reaction");
  if (moduleCompletion.type === "throw") {
    return later(later(() => promiseCapability.reject(moduleCompletion.value)))();
  }
});

step("ecma262/js/import-calls.js", "ContinueDynamicImport", "6.d", (promiseCapability) => {
  const resolve = () => promiseCapability.resolve(GetModuleNamespace(module));
  const onFulfilled = () => realm.enqueuePromiseJob(resolve, "reaction");
});

step("ecma262/js/import-calls.js", "ContinueDynamicImport", "8", () => {
  realm.enqueuePromiseJob(() => {
    asWritten();
  }, "reaction");
});
