// What a program still has to do. It lives in the harness page, whose built-ins no program changes.
"use strict";

/** Calls back in a later task, after every task that is queued now. */
const afterQueuedTasks = (() => {
  const waiting = [];
  addEventListener("message", (event) => event.source === window && waiting.shift()());
  return (callback) => {
    waiting.push(callback);
    postMessage(null);
  };
})();

/**
 * Work is known in one of three ways:
 *  - counted, if the harness sees it start and end (a timer with a function);
 *  - polled, if its state can be read (an XMLHttpRequest);
 *  - flushed, if it travels a first-in, first-out route (a port's message). The harness sends
 *    something of its own the same way and waits for it, which takes longer on a slower machine.
 *    It does so twice, since a browser may deliver a batch in any order.
 */
class Work {
  #counted = new Set();
  #polled = new Map();
  #flushes = new Set();
  #activity = 0;
  #notBefore = 0;
  #wake = null;
  #abandoned = false;
  #lastWait = Promise.resolve();

  /** The program did something, so it may have started work that shows no other sign. */
  stir() {
    this.#activity++;
  }

  count(key) {
    this.stir();
    this.#counted.add(key);
  }

  poll(key, isDone) {
    this.stir();
    this.#polled.set(key, isDone);
  }

  /** `send` takes a callback, and calls it when its own message has come through. */
  flush(send) {
    this.stir();
    this.#flushes.add(send);
  }

  /** Ends what was counted or polled, and says whether there was such a thing. */
  end(key) {
    this.stir();
    const known = this.#counted.delete(key) || this.#polled.delete(key);
    if (this.#counted.size === 0) this.#wakeUp();
    return known;
  }

  /** The program is not over for this many milliseconds. */
  lastsAtLeast(delay) {
    this.#notBefore = Math.max(this.#notBefore, performance.now() + delay);
  }

  abandon() {
    this.#abandoned = true;
    this.#wakeUp();
  }

  /** Resolves once nothing is left and two rounds of tasks have passed with no sign of life. */
  finished() {
    return (this.#lastWait = this.#lastWait.then(() => this.#waitForQuiet()));
  }

  async #waitForQuiet() {
    const POLL_INTERVAL = 5;
    for (let quietRounds = 0; quietRounds < 2 && !this.#abandoned;) {
      for (const [key, isDone] of this.#polled) if (isDone()) this.end(key);
      const activity = this.#activity;
      const early = this.#notBefore - performance.now();
      if (this.#counted.size > 0) {
        // No timer of the harness is pending here: it would shorten the program's idle periods.
        await new Promise((resolve) => (this.#wake = resolve));
      } else if (this.#polled.size > 0 || early > 0) {
        await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL));
      } else {
        await Promise.all([...this.#flushes].map((send) => new Promise(send)));
        await new Promise(afterQueuedTasks);
        if (activity === this.#activity) {
          quietRounds++;
          continue;
        }
      }
      quietRounds = 0;
    }
  }

  /** By a task, since the program may be on the stack and its microtask queue is also ours. */
  #wakeUp() {
    if (this.#wake) afterQueuedTasks(this.#wake);
    this.#wake = null;
  }
}
