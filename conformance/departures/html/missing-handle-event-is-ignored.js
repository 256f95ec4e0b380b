/* A listener object whose handleEvent cannot be called is passed over, and no error is reported.
url = "https://webidl.spec.whatwg.org/#call-a-user-objects-operation"
step = "10.4"
rule = "error-reporting"
features = ["error-events"]
[seen."errors/listener-without-a-method-is-an-error"]
chromium = { log = ["dispatched"], times = 100 }
*/

step("dom/js/bridge.js", "callScript", "12", (operation, target) => {
  if (operation && typeof target !== "function") return false;
  asWritten();
});
