// @sinonjs/fake-timers, installed with its defaults over a page's timers.
"use strict";

const { mainOf } = require("./packages.cjs");
const { LANGUAGE, SURVIVES, openPage } = require("./page.cjs");

const { setImmediate } = globalThis;

// The library's own limit is 1,000 timers, which a program may pass and still end.
const LOOP_LIMIT = 300_000;

// The library fakes only what the global already has.
const PLACEHOLDERS = [
  ...["requestAnimationFrame", "cancelAnimationFrame"],
  ...["requestIdleCallback", "cancelIdleCallback"],
];

/** An environment in which `drain(clock)` runs the timers, and may return a promise. */
module.exports = (drain) => ({
  features: [
    ...LANGUAGE,
    ...SURVIVES,
    ...["timers", "queueMicrotask", "clock", "window", "animation-frames", "idle-callbacks"],
  ],
  clock: "virtual",
  open(run) {
    const realm = openPage(run);
    const { global } = realm;
    for (const name of PLACEHOLDERS) global[name] = () => {};
    global.performance = new (class Performance {
      now() {}
    })();
    const clock = require(mainOf()).withGlobal(global).install({ loopLimit: LOOP_LIMIT });
    let threw = false;

    async function drainOnce() {
      try {
        await drain(clock);
      } catch (error) {
        // As in a test, an exception that comes out of the call ends the run.
        threw = true;
        if (/assuming an infinite loop/.test(error?.message)) run.fail(error.message);
      }
    }

    // The script's microtasks run before the first call, and those left by a call before the next.
    realm.idle = () => {
      if (threw || clock.countTimers() === 0) return false;
      run.countCallback();
      setImmediate(drainOnce);
      return true;
    };
    return realm;
  },
});
