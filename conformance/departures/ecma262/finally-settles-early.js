/* finally passes the outcome on two microtasks early when its callback returns no promise.
url = "https://tc39.es/ecma262/#sec-promise.prototype.finally"
step = "6"
rule = "promise-ticks"
features = ["promises"]
*/

step("ecma262/js/promise.js", "finally", "6.a", (C, onFinally) => {
  const thenFinally = CreateBuiltinFunction((value) => {
    const result = onFinally();
    return isObject(result) ? PromiseResolve(C, result).then(() => value) : value;
  });
});

step("ecma262/js/promise.js", "finally", "6.c", (C, onFinally) => {
  const catchFinally = CreateBuiltinFunction((reason) => {
    const result = onFinally();
    if (!isObject(result)) throw realm.throwing(reason);
    return PromiseResolve(C, result).then(() => {
      throw realm.throwing(reason);
    });
  });
});
