/* Resolving with a promise or a thenable calls its then on the spot, a microtask early.
url = "https://tc39.es/ecma262/#sec-promise-resolve-functions"
rule = "promise-ticks"
*/

step("ecma262/js/promise.js", "ResolvePromise", "15", (job) => {
  job();
});
