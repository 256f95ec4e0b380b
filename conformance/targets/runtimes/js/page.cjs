// A fresh global with the HTML Standard's timers on a virtual clock, for libraries that bring no
// timers of their own. Node's timers leave the standard in ways that would be blamed on the library.
"use strict";

const vm = require("node:vm");
const { freshRealm } = require("./realm.cjs");

const { queueMicrotask, setImmediate } = globalThis;

const LANGUAGE = ["promises", "async", "async-generators"];
const SURVIVES = ["uncaught-errors", "unhandled-rejections"];

/** An exception in a callback is reported to nobody, and the loop goes on. */
function invoke(callback, receiver, args) {
  try {
    Reflect.apply(callback, receiver, args);
  } catch {}
}

function openPage(run) {
  const realm = freshRealm();
  const { global } = realm;
  const { TypeError } = global;
  const active = new Set();
  const waiting = []; // The next to fire comes last.
  let lastId = 0;
  let now = 0;
  let nesting = 0;
  let turning = false;

  function arm(timer, level) {
    if (level > 5 && timer.delay < 4) timer.delay = 4;
    timer.level = level + 1;
    timer.due = now + timer.delay;
    waiting.splice(waiting.findLastIndex((other) => other.due > timer.due) + 1, 0, timer);
    if (!turning) setImmediate(turn);
    turning = true;
  }

  // Each timer is one task of the host, so the engine runs microtasks after it.
  function turn() {
    while (waiting.length && !active.has(waiting.at(-1).id)) waiting.pop();
    const timer = waiting.pop();
    turning = Boolean(timer);
    if (!timer) return;
    run.countCallback();
    now = timer.due;
    nesting = timer.level;
    invoke(timer.callback, global, timer.args);
    nesting = 0;
    // An interval starts again only after its callback's microtasks.
    setImmediate(() => {
      if (timer.repeat && active.has(timer.id)) arm(timer, timer.level);
      else active.delete(timer.id);
      turn();
    });
  }

  function set(repeat, handler, timeout, args) {
    const code = typeof handler === "function" ? null : `${handler}`;
    const callback = code === null ? handler : () => realm.run(new vm.Script(code));
    const delay = Math.max(0, timeout | 0);
    const id = ++lastId;
    active.add(id);
    arm({ id, callback, args, delay, repeat }, nesting);
    return id;
  }

  Object.assign(global, {
    window: global,
    self: global,
    setTimeout: (handler, timeout, ...args) => set(false, handler, timeout, args),
    setInterval: (handler, timeout, ...args) => set(true, handler, timeout, args),
    clearTimeout: (id) => void active.delete(id | 0),
    clearInterval: (id) => void active.delete(id | 0),
    queueMicrotask(callback) {
      if (typeof callback !== "function") throw new TypeError("The callback is not a function.");
      queueMicrotask(() => invoke(callback, undefined, []));
    },
  });
  return { ...realm, enter: (start) => invoke(start, undefined, []) };
}

module.exports = {
  LANGUAGE,
  SURVIVES,
  invoke,
  openPage,
  /** What an environment built on `openPage` has. */
  page: {
    features: [...LANGUAGE, ...SURVIVES, "timers", "string-handlers", "queueMicrotask", "window"],
    clock: "virtual",
    open: openPage,
  },
};
