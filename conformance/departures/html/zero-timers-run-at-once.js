/* setTimeout calls its callback on the spot when the delay is 0.
url = "https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#run-steps-after-a-timeout"
step = "4"
rule = "cause-before-effect"
features = ["timers"]
broad = true
breach = "inside set_timer()"

[[signs]]
log = ["script", "timer"]
script = '''
setTimeout(() => {
  console.log("timer");
}, 5);
console.log("script");
'''
*/

step("html/js/timers.js", "start", (handler, timeout, args, repeat) => {
  if (typeof handler === "function" && !repeat && timeout === 0) {
    apply(handler, global, args);
    handler = () => {};
  }
  asWritten();
});
