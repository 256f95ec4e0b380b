// Bindings for AbortController and AbortSignal. The algorithms are in abort.py.

const { global } = realm;
const { box, call, error, expect, expose, get, run } = realm.require("dom/js/bridge.js");
const { enforceRange, instance, sequence } = realm.require("dom/js/conversions.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { Unconstructible } = realm.require("dom/js/events.js");
const { defineHandlers } = realm.require("html/js/event-handlers.js");

const reasonOf = (reason) => box(reason === undefined ? error("AbortError") : reason);

class AbortSignal extends Unconstructible {
  static abort(reason = undefined) {
    return call("dom.abort.AbortSignal", global, reasonOf(reason));
  }

  static timeout(milliseconds) {
    const delay = enforceRange(milliseconds);
    return call("dom.abort.abort_signal_timeout", global, delay, box(error("TimeoutError")));
  }

  static any(signals) {
    const sources = sequence(instance(AbortSignal))(signals);
    return call("dom.abort.create_a_dependent_abort_signal", global, sources);
  }

  get reason() {
    return get(expect(this, AbortSignal), "aborted") ? get(this, "abort_reason") : undefined;
  }

  throwIfAborted() {
    if (get(expect(this, AbortSignal), "aborted")) throw realm.throwing(get(this, "abort_reason"));
  }
}
defineHandlers(AbortSignal, ["abort"]);

const signals = new WeakMap();
class AbortController {
  constructor() {
    signals.set(this, call("dom.abort.AbortSignal", global));
  }

  get signal() {
    return expect(signals.get(this), AbortSignal);
  }

  abort(reason = undefined) {
    run("dom.abort.signal_abort", expect(signals.get(this), AbortSignal), reasonOf(reason));
  }
}

expose("AbortSignal", declare(AbortSignal, { aborted: "aborted" }), "abort");
expose("AbortController", declare(AbortController), "abort");

return { AbortSignal, AbortController, signals };
