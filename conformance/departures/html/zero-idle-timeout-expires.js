/* An idle callback with a timeout of 0 times out, though 0 means that it has no timeout.
url = "https://w3c.github.io/requestidlecallback/#the-requestidlecallback-method"
step = "6"
rule = "idle-callbacks"
features = ["idle-callbacks"]
[seen."idle-callbacks/no-timeout-never-times-out"]
firefox = { log = ["timed out"], times = 100 }
*/

step("html/js/idle-callbacks.js", "timeoutOf", (options) => {
  const { timeout } = dictionary({ timeout: optional(unsignedLong) })(options);
  return timeout === undefined ? 0 : timeout || 0.5;
});
