// The mock timers of node:test. They do not tell what is pending, and their runAll stops at the
// last timer known at the call. So this keeps their handles and ticks to each deadline in turn.
"use strict";

const { mock } = require("node:test");
const { LANGUAGE, SURVIVES, openPage } = require("../page.cjs");

const { setImmediate } = globalThis;
const MAX_FIRED_AFTER_CLEARING = 1000;

module.exports = {
  features: [...LANGUAGE, ...SURVIVES, "timers", "queueMicrotask", "window"],
  clock: "virtual",
  version: () => process.versions.node,
  open(run) {
    const realm = openPage(run);
    mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"] });
    const { setTimeout, setInterval, clearTimeout, clearInterval, Date } = globalThis;
    const cleared = new Set();
    const pending = new Set();
    let firedAfterClearing = 0;
    let threw = false;

    // A timer that outlives its clearing shows in the log, but does not keep the clock going.
    // One with no delay would never let tick return.
    function outlive(timer) {
      pending.delete(timer);
      if (++firedAfterClearing < MAX_FIRED_AFTER_CLEARING) return;
      run.fail("An interval goes on firing after clearInterval.");
      throw new Error("Leave tick.");
    }

    const noting =
      (set) =>
      (handler, delay, ...args) => {
        function callback(...given) {
          run.countCallback();
          if (cleared.has(timer)) outlive(timer);
          return Reflect.apply(handler, this, given);
        }
        const timer = set(typeof handler === "function" ? callback : handler, delay, ...args);
        pending.add(timer);
        return timer;
      };
    const clearing = (clear) => (timer) => {
      cleared.add(timer);
      return clear(timer);
    };

    Object.assign(realm.global, {
      setTimeout: noting(setTimeout),
      setInterval: noting(setInterval),
      clearTimeout: clearing(clearTimeout),
      clearInterval: clearing(clearInterval),
    });

    function tick() {
      let wait = Infinity;
      // With no delay given, the deadline is NaN.
      for (const { runAt } of pending) wait = Math.min(wait, runAt - Date.now() || 0);
      try {
        mock.timers.tick(Math.max(0, wait));
      } catch {
        // As in a test, an exception that comes out of the call ends the run.
        threw = true;
      }
      for (const timer of pending) if (!(timer.runAt > Date.now())) pending.delete(timer);
    }

    realm.idle = () => !threw && pending.size > 0 && Boolean(setImmediate(tick));
    realm.close = () => mock.timers.reset();
    return realm;
  },
};
