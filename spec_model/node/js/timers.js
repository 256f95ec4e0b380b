// Bindings for timers, immediates and queueMicrotask. The algorithms are in Python.

const { host, define, uses } = realm;
const { apply, ownKeys } = realm.primordials;
const { validateFunction } = realm.require("node/js/partial.js");

const byId = { __proto__: null };
let timeoutHandle, immediateHandle;

class Timeout {
  #handle;
  constructor(callback, after, args, repeat) {
    uses(repeat ? "setInterval" : "setTimeout");
    validateFunction(callback);
    const delay = after * 1;
    const fire = realm.clock?.noteTimer(delay < 2 ** 31 ? delay | 0 : 0);
    const run = () => void (fire?.(), apply(callback, this, args));
    this.#handle = host("set_timer", run, delay, repeat);
  }
  static {
    timeoutHandle = (value) => (isObject(value) && #handle in value ? value.#handle : undefined);
  }
  refresh() {
    host("refresh", this.#handle);
    return this;
  }
  close() {
    host("clear", this.#handle);
    return this;
  }
  [Symbol.toPrimitive]() {
    realm.steer("a timer's id");
    byId[this.#handle + 2] = this;
    return this.#handle + 2;
  }
}

class Immediate {
  #handle;
  constructor(callback, args) {
    validateFunction(callback);
    this.#handle = host("set_immediate", () => void apply(callback, this, args));
  }
  static {
    immediateHandle = (value) => (isObject(value) && #handle in value ? value.#handle : undefined);
  }
}

function isObject(value) {
  return typeof value === "object" && value !== null;
}

function addRefMethods({ prototype }, handleOf) {
  function ask(name, self, refed) {
    const handle = handleOf(self);
    if (handle === undefined) throw realm.error(TypeError, "Illegal invocation");
    return refed === undefined ? host(name, handle) : (host(name, handle, refed), self);
  }
  const methods = {
    ref() {
      return ask("set_ref", this, true);
    },
    unref() {
      return ask("set_ref", this, false);
    },
    hasRef() {
      return ask("has_ref", this);
    },
    [Symbol.dispose]() {
      ask("clear", this);
    },
  };
  const names = ownKeys(methods);
  for (let i = 0; i < names.length; i++) define(names[i], methods[names[i]], prototype);
}
addRefMethods(Timeout, timeoutHandle);
addRefMethods(Immediate, immediateHandle);

function guardInternals({ name, prototype }, keys) {
  for (let i = 0; i < keys.length; i++) {
    const lack = () => realm.unsupported(`${name}'s ${keys[i]}`);
    realm.accessor(keys[i], lack, lack, prototype);
  }
}
// prettier-ignore
guardInternals(Timeout, [
  "_idleTimeout", "_idlePrev", "_idleNext", "_idleStart", "_onTimeout", "_timerArgs", "_repeat",
  "_destroyed",
]);
guardInternals(Immediate, ["_idleNext", "_idlePrev", "_onImmediate", "_argv", "_destroyed"]);

function clearTimer(timer, feature) {
  uses(feature);
  const isId = typeof timer === "number" || typeof timer === "string";
  const handle = timeoutHandle(isId ? byId[timer] : timer);
  if (handle !== undefined) host("clear", handle);
}

const timers = {
  setTimeout: (callback, after, ...args) => new Timeout(callback, after, args, false),
  setInterval: (callback, after, ...args) => new Timeout(callback, after, args, true),
  setImmediate: (callback, ...args) => new Immediate(callback, args),
  clearTimeout: (timer) => clearTimer(timer, "clearTimeout"),
  clearInterval: (timer) => clearTimer(timer, "setInterval"),
  clearImmediate(immediate) {
    const handle = immediateHandle(immediate);
    if (handle !== undefined) host("clear", handle);
    // Node 20 then miscounts its immediates, and loses some.
    else if (immediate) realm.unsupported("clearImmediate on something that is no immediate");
  },
};
// What util.promisify gives for these two.
const promisified = (name) => {
  const get = () => realm.require("node/js/timers-promises.js")[name];
  realm.accessor(Symbol.for("nodejs.util.promisify.custom"), get, undefined, timers[name]);
};
promisified("setTimeout");
promisified("setImmediate");

function queueMicrotask(callback) {
  uses("queueMicrotask");
  validateFunction(callback);
  host("queue_microtask", () => void callback());
}

// require("timers") may load this file after the script has replaced a global.
const globals = { __proto__: null, ...timers, queueMicrotask };
for (const name in globals) {
  if (!realm.primordials.getOwnPropertyDescriptor(realm.global, name)?.writable) {
    define(name, globals[name]);
  }
}
return timers;
