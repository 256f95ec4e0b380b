/* await calls the promise's then method, where a script can see it.
url = "https://tc39.es/ecma262/#await"
rule = "promise-ticks"
features = ["async", "promises"]
*/

step("ecma262/js/async-function.js", "Await", "7", (promise, onFulfilled, onRejected) => {
  promise.then(onFulfilled, onRejected);
});
