// The window as an event target, and reportError.

const { global } = realm;
const { apply } = realm.primordials;
const { box, expectWindow, expose, is, run } = realm.require("dom/js/bridge.js");
const { EventTarget, defineHandlers } = realm.require("dom/js/events.js");

for (const name of ["addEventListener", "removeEventListener", "dispatchEvent"]) {
  const inherited = () => (realm.uses("window-events"), EventTarget.prototype[name]);
  realm.accessor(name, inherited, (replacement) => realm.define(name, replacement));
}

expose(
  "reportError",
  function reportError(error) {
    expectWindow(this);
    if (arguments.length === 0) throw realm.error(TypeError, "There is nothing to report");
    run("html.window.report_error", global, box(error));
  },
  "reportError",
);

defineHandlers(global, ["unhandledrejection", "rejectionhandled", "message", "messageerror"]);
defineHandlers(global, ["load", "pageshow", "click"]);
defineHandlers(global, ["error"], (handler) => (event) => {
  if (!is(event, realm.require("html/js/event-types.js").ErrorEvent)) {
    return apply(handler, global, [event]);
  }
  const args = [event.message, event.filename, event.lineno, event.colno, event.error];
  return apply(handler, global, args);
});
