/* An async function that returns a promise settles as soon as with `return await`.
url = "https://tc39.es/ecma262/#sec-asyncblockstart"
step = "2.g"
rule = "promise-ticks"
features = ["async"]
*/

step("ecma262/js/async-function.js", "AsyncBlockStart", "2.f", (resolve, reject) => {
  const end = (type, value) => {
    if (type === "throw") reject(value);
    else if (value instanceof Promise) PerformPromiseThen(value, resolve, reject);
    else resolve(value);
  };
});
