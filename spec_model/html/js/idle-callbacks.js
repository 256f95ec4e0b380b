// Bindings for requestIdleCallback. The algorithms are in idle_callbacks.py.

const { global } = realm;
const { call, expect, expectWindow, expose, functionCallback } = realm.require("dom/js/bridge.js");
const { dictionary, optional, unsignedLong } = realm.require("dom/js/conversions.js");
const { NoConstructor, declare, operation } = realm.require("dom/js/interfaces.js");

class IdleDeadline extends NoConstructor {
  timeRemaining() {
    const left = call("html.idle_callbacks.time_remaining", expect(this, IdleDeadline));
    return this.didTimeout ? left : realm.open("time", left, { most: 50 });
  }
}

function timeoutOf(options) {
  return dictionary({ timeout: optional(unsignedLong, 0) })(options).timeout;
}

function requestIdleCallback(callback, options = undefined) {
  expectWindow(this);
  const held = functionCallback(callback);
  return call("html.idle_callbacks.request_idle_callback", global, held, timeoutOf(options));
}

function cancelIdleCallback(handle) {
  expectWindow(this);
  call("html.idle_callbacks.cancel_idle_callback", global, handle >>> 0);
}

expose("IdleDeadline", declare(IdleDeadline, { didTimeout: "timeout" }), "idle-callbacks");
expose("requestIdleCallback", requestIdleCallback, "idle-callbacks");
expose("cancelIdleCallback", operation(cancelIdleCallback), "idle-callbacks");
