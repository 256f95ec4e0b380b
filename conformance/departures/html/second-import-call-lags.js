/* import() of a module that has not run yet goes on, or fails, some microtasks later. Two calls for
one module keep their order, but the second may lag.
url = "https://tc39.es/ecma262/#sec-ContinueDynamicImport"
rule = "promise-ticks"
features = ["modules"]
includes = ["shared/known-failure-comes-late", "shared/late-microtask"]
[seen."modules/two-import-calls-settle-together"]
webkit = { log = ["first", "microtask", "second"], times = 100 }
[seen."modules/two-import-calls-fail-together"]
webkit = { log = ["first", "microtask", "second"], times = 100 }
*/
step("ecma262/js/import-calls.js", "ContinueDynamicImport", "8", (module, linkAndEvaluate) => {
  const [goOn, fail] = [linkAndEvaluate, onRejected];
  const late = (steps) => (value) => {
    (module.lateImports ??= new List()).append(() => steps(value));
    realm.enqueuePromiseJob(() => {
      module.importsDone = (module.importsDone ?? 0) + 1;
      module.lateImports[module.importsDone - 1]();
    }, "late");
  };
  {
    const hasRun = module.Status === "evaluated";
    const [linkAndEvaluate, onRejected] = hasRun ? [goOn, fail] : [late(goOn), late(fail)];
    asWritten();
  }
});
