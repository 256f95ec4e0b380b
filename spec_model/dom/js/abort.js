// Bindings for AbortController and AbortSignal. The algorithms are in abort.py.
(function (realm) {
  "use strict";
  const { global } = realm;
  const { box, call, declare, enforceRange, error, expect, expose, get, run } =
    realm.require("dom/js/bridge.js");
  const { Unconstructible, defineHandlers } = realm.require("dom/js/events.js");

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
      const sources = Array.from([...signals], (signal) => expect(signal, AbortSignal));
      return call("dom.abort.create_a_dependent_abort_signal", global, sources);
    }

    get reason() {
      return get(expect(this, AbortSignal), "aborted") ? get(this, "abort_reason") : undefined;
    }

    throwIfAborted() {
      if (this.aborted) throw realm.throwing(this.reason);
    }
  }
  defineHandlers(AbortSignal.prototype, ["abort"]);

  const signals = new WeakMap();
  class AbortController {
    constructor() {
      signals.set(this, call("dom.abort.AbortSignal", global));
    }

    get signal() {
      return signals.get(this);
    }

    abort(reason = undefined) {
      run("dom.abort.signal_abort", expect(signals.get(this), AbortSignal), reasonOf(reason));
    }
  }

  expose("AbortSignal", declare(AbortSignal, { aborted: "aborted" }), "abort");
  expose("AbortController", declare(AbortController), "abort");

  const optionalSignal = (signal) => (signal == null ? null : expect(signal, AbortSignal));
  return { AbortSignal, AbortController, signals, optionalSignal };
});
