/* Resolving with a settled promise takes over its state on the spot, two microtasks early.
url = "https://tc39.es/ecma262/#sec-promise-resolve-functions"
step = "13"
rule = "promise-ticks"
*/

step("ecma262/js/promise.js", "ResolvePromise", "9", (promise, resolution) => {
  if (IsPromise(resolution) && slotsOf(resolution).state !== "pending") {
    const { state, result } = slotsOf(resolution);
    const ignore = () => {};
    PerformPromiseThen(resolution, ignore, ignore);
    return (state === "fulfilled" ? FulfillPromise : RejectPromise)(promise, result);
  }
  asWritten();
});
