// Bindings for timers and queueMicrotask. The algorithms are in timers.py.
(function (realm) {
  "use strict";
  const { host, define, uses } = realm;
  const { apply } = realm.primordials;
  const { global } = realm;

  function expectWindow(thisValue) {
    if ((thisValue ?? global) !== global) throw realm.error(TypeError, "Illegal invocation");
  }

  function start(count, handler, timeout, args, repeat) {
    uses("timers");
    if (count === 0) throw realm.error(TypeError, "A timer needs a handler");
    if (typeof handler === "function") {
      return host("set_timer", () => void apply(handler, global, args), +timeout, repeat);
    }
    const code = `${handler}`;
    uses("string-handlers");
    return host("set_timer", realm.pack(code), +timeout, repeat);
  }

  function clear(id) {
    uses("timers");
    host("clear_timer", +id);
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
      clear(id);
    },
    clearInterval(id = 0) {
      expectWindow(this);
      clear(id);
    },
    queueMicrotask(callback) {
      expectWindow(this);
      uses("queueMicrotask");
      if (typeof callback !== "function") throw realm.error(TypeError, "Not a function");
      const job = realm.makeJobCallback ? realm.makeJobCallback(callback) : callback;
      host("queue_microtask", () => void job());
    },
  };
  define("setTimeout", methods.setTimeout);
  define("setInterval", methods.setInterval);
  define("clearTimeout", methods.clearTimeout);
  define("clearInterval", methods.clearInterval);
  define("queueMicrotask", methods.queueMicrotask);
});
