// Turns a running test into the host. The test never ends: the host ends the process.
"use strict";

const environment = require("../environments/test-runner.cjs");

/** `timers` is the test's `jest` or `vi`, and `global` the global object that it fakes. */
module.exports = (timers, global) => {
  environment.test = { timers, global };
  // The runner would end the test on a program's error, and no more programs would be run.
  for (const event of ["uncaughtException", "unhandledRejection"]) {
    process.removeAllListeners(event).on(event, () => {});
  }
  require("../host.cjs");
  return new Promise(() => {});
};
