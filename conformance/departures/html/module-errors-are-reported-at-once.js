/* A module's exception is reported before its microtasks run, or never if it has a top-level await.
url = "https://html.spec.whatwg.org/multipage/webappapis.html#run-a-module-script"
step = "8"
rule = "error-reporting"
features = ["modules"]
[seen."modules/exception-is-reported-in-a-microtask"]
webkit = { log = ["RangeError", "microtask", "its microtask"], times = 100 }
[seen."modules/exception-after-an-await-is-reported"]
webkit = { log = ["awaited"], times = 100 }
*/

step("html/js/module-scripts.js", "Evaluate", (record) => {
  const promise = record.Evaluate();
  if (!record.HasTLA && !record.isAsync) return promise;
  PerformPromiseThen(promise, undefined, () => {});
  return newCapability().promise;
});

step("html/js/module-scripts.js", "reportUponRejection", (promise) => {
  const { state, result } = realm.promiseState(promise);
  PerformPromiseThen(promise, undefined, () => {});
  if (state === "rejected") report(result);
});
