// One program's log, and the limits that end a target which would run for ever.
"use strict";

const { consoleMethods, silentConsole } = require("./console.cjs");

const toWellFormed = Function.prototype.call.bind(String.prototype.toWellFormed);

// Both lie above what the model allows a program by default.
const MAX_CALLBACKS = 300_000;
const MAX_LINES = 2_500_000;
const LINES_OF_A_FAILED_RUN = 100;

class HostRun {
  log = [];
  #callbacks = 0;
  #leave;
  #verdict = {};

  /** `leave(fault)` answers at once and ends the process. */
  constructor(request, leave) {
    this.request = request;
    this.#leave = leave;
  }

  /** Gives `realm` the console that writes this log. */
  listenTo(realm) {
    const printing = consoleMethods(realm, (text) => this.#print(text));
    realm.global.console = { ...silentConsole, ...printing };
  }

  #print(text) {
    this.log[this.log.length] = text;
    if (this.log.length > MAX_LINES) this.#runaway(`${MAX_LINES} lines`);
  }

  #runaway(amount) {
    this.#leave(`The program should end, but the target was still running it after ${amount}.`);
  }

  /** To be called for each timer callback on a virtual clock. */
  countCallback() {
    if (++this.#callbacks > MAX_CALLBACKS) this.#runaway(`${MAX_CALLBACKS} timer callbacks`);
  }

  timeOut() {
    this.#verdict = { status: "timeout", reason: "The program was still running." };
  }

  decline(reason) {
    this.#verdict = { status: "unsupported", reason };
  }

  fail(reason) {
    this.#verdict = { status: "fail", reason };
    this.log = this.log.slice(0, LINES_OF_A_FAILED_RUN);
  }

  result(fault) {
    if (fault) this.fail(fault);
    // No array method is used: a program in the real global may have patched it.
    const log = [];
    for (let n = 0; n < this.log.length; n++) log[n] = toWellFormed(this.log[n]);
    return { type: "result", id: this.request.id, log, ...this.#verdict };
  }
}

module.exports = { HostRun };
