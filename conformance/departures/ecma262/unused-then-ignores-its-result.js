/* If the promise that then() returns is unused, a thenable that its handler returns is never
called.
url = "https://tc39.es/ecma262/2025/#sec-newpromisereactionjob"
step = "1.i"
rule = "promise-ticks"
features = ["promises"]
[seen."promises/last-reaction-still-calls-a-thenable"]
firefox = { log = ["script", "reaction"], times = 100 }
*/

step(
  "ecma262/js/promise.js",
  "NewPromiseReactionJob",
  "1.h",
  (abrupt, handlerResult, capability) => {
    if (!abrupt && isObject(handlerResult) && "then" in handlerResult && Slots.on(capability)) {
      const isFulfilled = IsPromise(handlerResult) && Slots.of(handlerResult).state === "fulfilled";
      const makesNoDifference = isFulfilled && handlerResult.then === methods.then;
      if (!Slots.of(capability).isHandled && !makesNoDifference) {
        realm.unusedThens = (realm.unusedThens ?? 0) + 1;
        if (realm.host("either", `then ${realm.unusedThens} is unused`)) return;
      }
    }
    asWritten();
  },
);
