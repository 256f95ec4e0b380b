// The mock timers of node:test. They do not tell what is pending, and their runAll stops at the
// last timer known at the call. So this notes when each timer is due, and ticks from one to the next.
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
    let moments = [];
    let firedAfterClearing = 0;
    let threw = false;

    function note(delay) {
      const ms = Math.ceil(Number(delay)) || 0;
      // The mock may take an odd delay as it is, or for 1 ms as Node's own timers do.
      if (!(ms >= 1 && ms < 2 ** 31)) moments.push(Date.now() + 1);
      if (ms < Infinity) moments.push(Date.now() + Math.max(0, ms));
    }

    // A timer that outlives its clearing shows in the log, but does not keep the clock going.
    // One with no delay would never let tick return.
    function outlive() {
      if (++firedAfterClearing < MAX_FIRED_AFTER_CLEARING) return;
      run.fail("An interval goes on firing after clearInterval.");
      throw new Error("Leave tick.");
    }

    const noting =
      (set, repeat) =>
      (handler, delay, ...args) => {
        function callback(...given) {
          run.countCallback();
          if (cleared.has(timer)) outlive();
          else if (repeat) note(delay);
          return Reflect.apply(handler, this, given);
        }
        const timer = set(typeof handler === "function" ? callback : handler, delay, ...args);
        note(delay);
        return timer;
      };
    const clearing = (clear) => (timer) => {
      cleared.add(timer);
      return clear(timer);
    };

    Object.assign(realm.global, {
      setTimeout: noting(setTimeout, false),
      setInterval: noting(setInterval, true),
      clearTimeout: clearing(clearTimeout),
      clearInterval: clearing(clearInterval),
    });

    function tick() {
      const next = moments.reduce((a, b) => Math.min(a, b));
      moments = moments.filter((moment) => moment > next);
      try {
        mock.timers.tick(Math.max(0, next - Date.now()));
      } catch {
        // As in a test, an exception that comes out of the call ends the run.
        threw = true;
      }
    }

    realm.idle = () => !threw && moments.length > 0 && Boolean(setImmediate(tick));
    realm.close = () => mock.timers.reset();
    return realm;
  },
};
