/* Once its graph is loaded, import() waits for a task, even if the module map had it all. The parser
can overtake it, and the task in which another module arrives can take it along.
url = "https://tc39.es/ecma262/#sec-ContinueDynamicImport"
rule = "microtasks-before-tasks"
features = ["modules"]
includes = ["shared/waiting-imports"]
[seen."modules/import-call-of-a-loaded-module-takes-no-task"]
firefox = { log = ["tick 1", "tick 2", "tick 3", "tick 4", "imported"], times = 100 }
[seen."modules/import-calls-of-two-modules-do-not-share-a-task"]
firefox = { log = ["module", "failed", "microtask"], times = 93 }
*/
step("ecma262/js/import-calls.js", "ContinueDynamicImport", "8", (linkAndEvaluate) => {
  const withoutWaiting = linkAndEvaluate;
  {
    const linkAndEvaluate = () => realm.enqueuePromiseJob(withoutWaiting, "import");
    asWritten();
  }
});
