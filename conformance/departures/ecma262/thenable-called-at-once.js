/* Resolving with a promise or a thenable calls its then on the spot, a microtask early. A library
may leave the promise of an async function native.
url = "https://tc39.es/ecma262/#sec-promise-resolve-functions"
rule = "promise-ticks"
*/

step("ecma262/js/promise.js", "ResolvePromise", "15", (job) => {
  if (!realm.isAsyncResult || realm.host("either", "async results too")) return void job();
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
