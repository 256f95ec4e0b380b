/* A task's priority and signal may not follow a reaction to a promise that is already settled.
url = "https://wicg.github.io/scheduling-apis/#sec-patches-html-hostmakejobcallback"
step = ""
rule = "task-priority"
features = ["scheduler"]
[seen."scheduler/yield-inherits-priority"]
firefox = { log = ["background resumes", "default task"], times = 100 }
*/

step("html/js/scheduler.js", "HostMakeJobCallback", "1", () => {
  let state = get(global, "current_scheduling_state");
  if (state && realm.isSettled) {
    realm.settledCallbacks = (realm.settledCallbacks ?? 0) + 1;
    if (realm.host("either", `callback ${realm.settledCallbacks} loses its state`)) state = null;
  }
});

step("ecma262/js/promise.js", "PerformPromiseThen", "3", (slots) => {
  realm.isSettled = slots.state !== "pending";
  asWritten();
  realm.isSettled = false;
});

step("ecma262/js/promise.js", "ResolvePromise", "13", () => {
  realm.isSettled = true;
  asWritten();
  realm.isSettled = false;
});
