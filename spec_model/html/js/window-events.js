// The global as an event target, and reportError.

const { global } = realm;
const { box, expectWindow, expose, run } = realm.require("dom/js/bridge.js");
const { EventTarget } = realm.require("dom/js/events.js");
const { defineHandlers } = realm.require("html/js/event-handlers.js");

for (const name of ["addEventListener", "removeEventListener", "dispatchEvent"]) {
  const inherited = () => (realm.uses("window-events"), EventTarget.prototype[name]);
  realm.replaceable(name, inherited);
}

expose(
  "reportError",
  function reportError(error) {
    expectWindow(this);
    if (arguments.length === 0) throw realm.error(TypeError, "There is nothing to report");
    run("html.global_scope.report_error", global, box(error));
  },
  "reportError",
);

defineHandlers(global, [
  "error",
  "unhandledrejection",
  "rejectionhandled",
  "message",
  "messageerror",
]);
// The others are in window-handlers.js, which few scripts need.
if (realm.isWindow) defineHandlers(global, ["load", "pageshow", "click"]);
