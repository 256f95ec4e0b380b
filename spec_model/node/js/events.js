// https://nodejs.org/docs/v24.19.0/api/events.html#class-eventemitter
// Scripts look into `_events`, so it is laid out as in Node: for each name, a function or an array.

const { exact } = realm;
const { apply, create, getPrototypeOf, ownKeys, Error, Symbol } = realm.primordials;
const { validateFunction, validateType, coded } = realm.require("node/js/partial.js");
const { bind } = Function.prototype;

const CAPTURES = Symbol("kCapture");
// Set up twice, an emitter keeps the name of an event that has lost its last listener.
const KEEPS_NAMES = Symbol("shapeMode");
const errorMonitor = Symbol("events.errorMonitor");
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
let defaultMaxListeners = 10;

function EventEmitter(options) {
  apply(EventEmitter.init, this, [options]);
}
const { prototype } = EventEmitter;

function init(options) {
  const isNew = this._events === undefined || this._events === getPrototypeOf(this)._events;
  if (isNew) reset(this);
  this._maxListeners ||= undefined;
  this[KEEPS_NAMES] = !isNew;
  const captures = exact(options?.captureRejections);
  this[CAPTURES] = captures ? validateType(captures, "boolean") : prototype[CAPTURES];
}

function reset(emitter) {
  emitter._events = create(null);
  emitter._eventsCount = 0;
}

function validateLimit(limit) {
  limit = validateType(limit, "number");
  if (limit >= 0) return limit;
  throw coded(RangeError, "ERR_OUT_OF_RANGE", "The limit must not be negative");
}

// A copy of an event's listeners.
function listOf(emitter, type, change = (listener) => listener) {
  const entry = emitter._events?.[type];
  if (typeof entry === "function") return [change(entry)];
  const list = [];
  for (let i = 0; i < entry?.length; i++) list[i] = change(entry[i]);
  return list;
}

const standsFor = (entry, listener) => entry === listener || entry.listener === listener;

// Too many listeners only cause a warning, which is no part of the log.
function add(emitter, type, listener, isFirst) {
  validateFunction(listener);
  if (emitter._events === undefined) reset(emitter);
  if (emitter._events.newListener) {
    emitter.emit("newListener", type, listener.listener ?? listener);
  }
  const events = emitter._events;
  if (events[type] === undefined) {
    events[type] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  const list = typeof events[type] === "function" ? (events[type] = [events[type]]) : events[type];
  const place = isFirst ? 0 : list.length;
  for (let i = list.length; i > place; i--) list[i] = list[i - 1];
  list[place] = listener;
  return emitter;
}

function onlyOnce(emitter, type, listener) {
  validateFunction(listener);
  let hasFired = false;
  function onceWrapper(...args) {
    if (hasFired) return undefined;
    emitter.removeListener(type, wrapper);
    hasFired = true;
    return apply(listener, emitter, args);
  }
  // Bound, so that it prints as Node's does.
  const wrapper = apply(bind, onceWrapper, []);
  wrapper.listener = listener;
  return wrapper;
}

function removeOnlyListener(emitter, type, listener) {
  const events = emitter._events;
  const isLast = --emitter._eventsCount === 0;
  if (emitter[KEEPS_NAMES]) events[type] = undefined;
  else if (isLast) reset(emitter);
  else delete events[type];
  if (!events.removeListener) return;
  // Node 20 is silent in these two cases.
  if ((emitter[KEEPS_NAMES] || isLast) && realm.send("is_node_20")) return;
  emitter.emit("removeListener", type, listener);
}

function unhandled(error) {
  error = exact(error);
  if (error instanceof Error) return realm.throwing(error);
  const wrapped = coded(Error, "ERR_UNHANDLED_ERROR", "The error event has no listener");
  wrapped.context = error;
  return wrapped;
}

// A listener's rejection takes one microtask and then one tick to become an error event.
function capture(emitter, result, type, args) {
  const report = (error) => {
    if (typeof emitter[captureRejectionSymbol] === "function") {
      return apply(emitter[captureRejectionSymbol], emitter, joined([error, type], args));
    }
    const captures = emitter[CAPTURES];
    emitter[CAPTURES] = false;
    try {
      emitter.emit("error", error);
    } finally {
      emitter[CAPTURES] = captures;
    }
  };
  const onRejected = (error) => void realm.require("node/js/process.js").nextTick(report, error);
  try {
    const { then } = result;
    if (typeof then === "function") apply(then, result, [undefined, onRejected]);
  } catch (error) {
    emitter.emit("error", realm.caught(error));
  }
}

function joined(list, more) {
  for (let i = 0; i < more.length; i++) list[list.length] = more[i];
  return list;
}

const methods = {
  emit(type, ...args) {
    type = exact(type);
    const events = this._events;
    if (type === "error") {
      if (events?.[errorMonitor]) apply(this.emit, this, joined([errorMonitor], args));
      if (events?.error === undefined) throw unhandled(args[0]);
    }
    // What a listener adds or removes counts from the next emit on.
    const list = listOf({ _events: events }, type);
    for (let i = 0; i < list.length; i++) {
      const result = apply(list[i], this, args);
      if (result != null && this[CAPTURES]) capture(this, result, type, args);
    }
    return list.length > 0;
  },
  addListener(type, listener) {
    return add(this, type, listener, false);
  },
  prependListener(type, listener) {
    return add(this, type, listener, true);
  },
  once(type, listener) {
    this.on(type, onlyOnce(this, type, listener));
    return this;
  },
  prependOnceListener(type, listener) {
    this.prependListener(type, onlyOnce(this, type, listener));
    return this;
  },
  removeListener(type, listener) {
    validateFunction(listener);
    const events = this._events;
    const entry = events?.[type];
    if (typeof entry === "function") {
      if (standsFor(entry, listener)) removeOnlyListener(this, type, entry.listener || listener);
    } else if (entry) {
      let place = entry.length - 1;
      while (place >= 0 && !standsFor(entry[place], listener)) place--;
      if (place < 0) return this;
      for (; place + 1 < entry.length; place++) entry[place] = entry[place + 1];
      if (--entry.length === 1) events[type] = entry[0];
      if (events.removeListener) this.emit("removeListener", type, listener);
    }
    return this;
  },
  removeAllListeners(type) {
    const events = this._events;
    if (events === undefined) return this;
    if (!arguments.length) {
      if (events.removeListener) {
        const names = ownKeys(events);
        for (let i = 0; i < names.length; i++) {
          if (names[i] !== "removeListener") this.removeAllListeners(names[i]);
        }
        this.removeAllListeners("removeListener");
      }
      reset(this);
    } else if (events.removeListener) {
      const list = listOf(this, type);
      for (let i = list.length - 1; i >= 0; i--) this.removeListener(type, list[i]);
      return this;
    } else if (events[type] !== undefined) {
      if (--this._eventsCount === 0) reset(this);
      else delete events[type];
    }
    this[KEEPS_NAMES] = false;
    return this;
  },
  listeners(type) {
    return listOf(this, type, (entry) => entry.listener || entry);
  },
  rawListeners(type) {
    return listOf(this, type);
  },
  listenerCount(type, listener) {
    let count = 0;
    listOf(this, type, (entry) => (count += listener == null || standsFor(entry, listener)));
    return count;
  },
  eventNames() {
    return this._eventsCount > 0 ? ownKeys(this._events) : [];
  },
  setMaxListeners(limit) {
    this._maxListeners = validateLimit(limit);
    return this;
  },
  getMaxListeners() {
    return this._maxListeners ?? defaultMaxListeners;
  },
};

// Mixins copy these, so they are enumerable.
const members = {
  __proto__: null,
  ...{ _events: undefined, _eventsCount: 0, _maxListeners: undefined },
  ...{ ...methods, on: methods.addListener, off: methods.removeListener },
};
for (const name in members) prototype[name] = members[name];
realm.define(CAPTURES, false, prototype);

function asEmitter(emitter, method) {
  if (typeof emitter?.[method] === "function") return emitter;
  realm.unsupported("a function of events on something that is no EventEmitter");
}
const promised = () => realm.require("node/js/events-promises.js");

const statics = {
  __proto__: null,
  ...{ EventEmitter, init, errorMonitor, captureRejectionSymbol, usingDomains: false },
  once: (emitter, name, options) => promised().once(asEmitter(emitter, "on"), name, options),
  on: (emitter, name, options) => promised().on(asEmitter(emitter, "on"), name, options),
  getEventListeners: (emitter, type) => asEmitter(emitter, "listeners").listeners(type),
  listenerCount: (emitter, type) => asEmitter(emitter, "listenerCount").listenerCount(type),
  getMaxListeners: (emitter) =>
    asEmitter(emitter, "getMaxListeners")._maxListeners ?? defaultMaxListeners,
  setMaxListeners(limit = defaultMaxListeners, ...emitters) {
    limit = validateLimit(limit);
    if (!emitters.length) defaultMaxListeners = limit;
    for (let i = 0; i < emitters.length; i++) {
      asEmitter(emitters[i], "setMaxListeners").setMaxListeners(limit);
    }
  },
};
for (const name in statics) EventEmitter[name] = statics[name];

const property = (name, get, set) => realm.accessor(name, get, set, EventEmitter);
property(
  "defaultMaxListeners",
  () => defaultMaxListeners,
  (limit) => (defaultMaxListeners = validateLimit(limit)),
);
property(
  "captureRejections",
  () => prototype[CAPTURES],
  (captures) => (prototype[CAPTURES] = validateType(captures, "boolean")),
);
const lack = (name) => property(name, () => realm.unsupported(`events.${name}`));
lack("addAbortListener");
lack("EventEmitterAsyncResource");

return EventEmitter;
