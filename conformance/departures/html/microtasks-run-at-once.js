/* queueMicrotask calls its callback on the spot.
url = "https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#dom-queuemicrotask"
step = "1"
rule = "run-to-completion"
features = ["queueMicrotask"]
breach = "inside queue_microtask()"
*/

step("html/js/timers.js", "enqueue", (job) => {
  job();
});
