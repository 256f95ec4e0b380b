/* Awaiting a thenable that resolves with a promise resumes a tick early.
url = "https://tc39.es/ecma262/2025/#await"
step = "2"
rule = "promise-ticks"
features = ["promises"]
[seen."async-functions/awaited-thenable-that-gives-a-promise"]
webkit = { log = ["tick 1", "tick 2", "resumed", "tick 3", "tick 4"], times = 100 }
*/

step(
  "ecma262/js/promise.js",
  "NewPromiseResolveThenableJob",
  "1.a",
  (promiseToResolve, thenable, then) => {
    const { wraps, isShown, reactions } = slotsOf(promiseToResolve);
    const onlyAwaited = wraps && !isShown && reactions;
    if (onlyAwaited && then === methods.then && thenable.constructor === Promise) {
      const { onFulfilled, onRejected, capability } = reactions;
      return void PerformPromiseThen(thenable, onFulfilled, onRejected, capability);
    }
    asWritten();
  },
);

step("ecma262/js/promise.js", "PromiseResolve", "2", (C, capability) => {
  asWritten();
  if (C === Promise) slotsOf(capability).wraps = true;
});

// The script has had its hands on a promise that comes back to either of these.
step("ecma262/js/promise.js", "PromiseResolve", "1", (x) => {
  if (IsPromise(x)) slotsOf(x).isShown = true;
  asWritten();
});

step("ecma262/js/promise.js", "then", "5", function () {
  slotsOf(this).isShown = true;
  asWritten();
});
