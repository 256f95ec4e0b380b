/* Resolving with a settled promise takes over its state on the spot, two microtasks early. A
library may leave the promise of an async function native.
url = "https://tc39.es/ecma262/#sec-promise-resolve-functions"
step = "13"
rule = "promise-ticks"
*/

step("ecma262/js/promise.js", "ResolvePromise", "9", (promise, resolution) => {
  const isSettled = IsPromise(resolution) && slotsOf(resolution).state !== "pending";
  if (isSettled && (!realm.isAsyncResult || realm.host("either", "async results too"))) {
    const { state, result } = slotsOf(resolution);
    const ignore = () => {};
    PerformPromiseThen(resolution, ignore, ignore);
    return (state === "fulfilled" ? FulfillPromise : RejectPromise)(promise, result);
  }
  asWritten();
});

step("ecma262/js/async-function.js", "AsyncBlockStart", (resolve) => {
  const resolveIt = resolve;
  resolve = (value) => {
    realm.isAsyncResult = true;
    resolveIt(value);
    realm.isAsyncResult = false;
  };
  asWritten();
});
