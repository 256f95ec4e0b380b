// The implementation under test in this folder: timers on a virtual clock.
"use strict";

const { setImmediate: microtasksDone } = require("node:timers/promises");
const vm = require("node:vm");

/** Runs `script` in a fresh global until nothing is pending, and gives each log entry to `print`. */
module.exports = async function simulate(script, print) {
  const timers = new Map();
  let now = 0;
  let started = 0;
  let level = 0;

  function start(timer, parentLevel) {
    if (parentLevel > 5) timer.delay = Math.max(timer.delay, 4);
    Object.assign(timer, { due: now + timer.delay, order: ++started, level: parentLevel + 1 });
  }

  function set(repeat, handler, delay, ...args) {
    delay = Math.max(0, delay | 0);
    const timer = { id: started + 1, repeat, handler, args, delay };
    timers.set(timer.id, timer);
    start(timer, level);
    return timer.id;
  }

  const context = vm.createContext({
    console: { log: (...values) => print(values.map(String).join(" ")) },
    queueMicrotask(callback) {
      if (typeof callback !== "function") throw new global.TypeError("Not a function.");
      queueMicrotask(callback);
    },
    setTimeout: set.bind(null, false),
    setInterval: set.bind(null, true),
    clearTimeout: (id) => void timers.delete(id | 0),
    clearInterval: (id) => void timers.delete(id | 0),
  });
  const global = vm.runInContext("globalThis", context);

  vm.runInContext(script, context);
  await microtasksDone();
  while (timers.size > 0) {
    const [timer] = [...timers.values()].sort((a, b) => a.due - b.due || a.order - b.order);
    now = timer.due;
    level = timer.level;
    timer.handler.apply(global, timer.args);
    level = 0;
    await microtasksDone();
    if (timer.repeat) start(timer, timer.level);
    else timers.delete(timer.id);
  }
};
