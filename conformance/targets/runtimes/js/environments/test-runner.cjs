// The fake timers of Jest or Vitest, used from inside a real test: see ../runners.
"use strict";

const { LANGUAGE, invoke } = require("../page.cjs");
const { freshRealm } = require("../realm.cjs");

const FUNCTIONS = ["setTimeout", "setInterval", "clearTimeout", "clearInterval", "queueMicrotask"];

/** A test has one global, so each program gets a new one with the test's timers, faked or not. */
function realmWithTimersOf(global) {
  const realm = freshRealm();
  const { TypeError } = realm.global;
  // What the test would take for a TypeError, the program must take for one too.
  function apply(...call) {
    try {
      return Reflect.apply(...call);
    } catch (error) {
      throw error instanceof global.TypeError ? new TypeError(error.message) : error;
    }
  }
  for (const name of FUNCTIONS) realm.global[name] = new Proxy(global[name], { apply });
  Object.assign(realm.global, { Date: global.Date, performance: global.performance });
  return realm;
}

module.exports = {
  features: [...LANGUAGE, "timers", "queueMicrotask", "clock"],
  clock: "virtual",
  load() {
    if (this.test.timers.runAllTimersAsync) return;
    throw new Error("This version has no runAllTimersAsync. Install a newer one.");
  },
  open(run) {
    const { timers, global } = this.test;
    timers.useFakeTimers();
    return {
      ...realmWithTimersOf(global),
      enter: (start) => invoke(start, undefined, []),
      async drain() {
        try {
          await timers.runAllTimersAsync();
        } catch (error) {
          // As in a test, an exception that comes out of the call ends the run.
          if (/assuming an infinite loop/.test(error?.message)) run.fail(error.message);
        }
      },
      close: () => void timers.useRealTimers(),
    };
  },
};
