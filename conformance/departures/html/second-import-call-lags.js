/* Of two import() calls that wait for one module, the second goes on some microtasks later.
url = "https://tc39.es/ecma262/#sec-ContinueDynamicImport"
rule = "promise-ticks"
features = ["modules"]
includes = ["shared/late-microtask"]
[seen."modules/two-import-calls-settle-together"]
webkit = { log = ["first", "microtask", "second"], times = 100 }
*/
step("ecma262/js/import-calls.js", "ContinueDynamicImport", "8", (module, linkAndEvaluate) => {
  const goOn = linkAndEvaluate;
  const isSecond = realm.lastImported === module && module.Status !== "evaluated";
  realm.lastImported = module;
  {
    const linkAndEvaluate = isSecond ? () => realm.enqueuePromiseJob(goOn, "late") : goOn;
    asWritten();
  }
});
