/* await wraps even a plain promise in a new one, which costs two more microtasks.
url = "https://tc39.es/ecma262/#await"
rule = "promise-ticks"
features = ["async"]
*/

step("ecma262/js/async-function.js", "Await", "2", (value) => {
  const promise = new Promise((resolve) => resolve(value));
});
