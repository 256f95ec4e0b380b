// Bindings for timers and queueMicrotask. The algorithms are in timers.py.

const { host, define, holderOf, open, uses } = realm;
const { apply, ownKeys } = realm.primordials;
const { global } = realm;

function expectWindow(thisValue) {
  if ((thisValue ?? global) !== global) throw realm.error(TypeError, "Illegal invocation");
}

function start(count, handler, timeout, args, repeat) {
  uses(repeat ? "setInterval" : "setTimeout");
  if (count === 0) throw realm.error(TypeError, "A timer needs a handler");
  if (typeof handler === "function") {
    const delay = +timeout;
    const fire = realm.clock?.noteTimer(delay | 0);
    const run = () => void (fire?.(), apply(handler, global, args));
    return open("id", host("set_timer", run, delay, repeat));
  }
  const code = `${handler}`;
  uses("string-handlers");
  const line = realm.require("ecma262/engine/js/lines.js").current();
  return open("id", host("set_timer", realm.pack([code, line]), +timeout, repeat));
}

function clear(id) {
  const facts = realm.factsOf(id);
  const number = facts?.isId && facts.label === "id" ? facts.value : +id;
  if (realm.openValues && !facts && (number | 0) > 0) realm.steer("a timer's id");
  host("clear_timer", number);
}

function enqueue(job) {
  if (!realm.native) return host("queue_microtask", () => void job());
  // The engine's own queue takes it. There are no error events then, so an exception is dropped.
  realm.enqueueNative(() => {
    try {
      job();
    } catch {}
  });
}

const methods = {
  setTimeout(handler, timeout = 0, ...args) {
    expectWindow(this);
    return start(arguments.length, handler, timeout, args, false);
  },
  setInterval(handler, timeout = 0, ...args) {
    expectWindow(this);
    return start(arguments.length, handler, timeout, args, true);
  },
  clearTimeout(id = 0) {
    expectWindow(this);
    uses("clearTimeout");
    clear(id);
  },
  clearInterval(id = 0) {
    expectWindow(this);
    uses("setInterval");
    clear(id);
  },
  queueMicrotask(callback) {
    expectWindow(this);
    uses("queueMicrotask");
    if (typeof callback !== "function") throw realm.error(TypeError, "Not a function");
    const job = realm.makeJobCallback ? realm.makeJobCallback(callback) : callback;
    enqueue(job);
  },
};
const names = ownKeys(methods);
for (let i = 0; i < names.length; i++) define(names[i], methods[names[i]], holderOf(names[i]));
