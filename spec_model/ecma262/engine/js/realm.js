// The JavaScript half of realm.py: the `realm` object that the model's modules get, and the
// runtime that lowered scripts call. Every realm loads this file, so it holds only what every
// script needs.
//
// A script may patch any built-in. So the model calls functions that it took beforehand, and never
// spreads, destructures or loops over an array with the iterator protocol.

// Loop turns and calls left in this portion of fuel.
let $fuel = 0;
const $runtime = { __proto__: null };

$runtime.loaded = function (portion, tracing, native, modelLines, mark, globalClass, inherited) {
  "use strict";
  const global = globalThis;
  const {
    python,
    eval: evaluate,
    queueMicrotask,
    Error,
    RangeError,
    InternalError,
    WeakRef,
  } = global;
  const { apply, construct, defineProperty, getPrototypeOf, getOwnPropertyDescriptor } = Reflect;
  const { stringify, parse } = JSON;
  const { isError } = Error;
  const { bind, call, toString } = Function.prototype;
  const uncurry = apply(bind, bind, [call]);
  const deref = uncurry(WeakRef.prototype.deref);
  const wellFormed = uncurry(String.prototype.toWellFormed);

  // prettier-ignore
  const primordials = {
    __proto__: null,
    Array, BigInt, Boolean, Date, DOMException, Function, JSON, Map, Math, Number, Object, Proxy,
    Reflect, RegExp, Set, String, Symbol, WeakMap, WeakSet, WeakRef, FinalizationRegistry, globalThis,
    Error, AggregateError, RangeError, ReferenceError, SyntaxError, TypeError, URIError,
    apply, construct, defineProperty, getPrototypeOf, getOwnPropertyDescriptor,
    stringify, parse, uncurry, evaluate, isError, sourceOf: uncurry(toString),
    setPrototypeOf: Reflect.setPrototypeOf, ownKeys: Reflect.ownKeys, create: Object.create,
    freeze: Object.freeze, hasOwn: Object.hasOwn, isArray: Array.isArray, NativePromise: Promise,
    entries: Object.entries, is: Object.is, preventExtensions: Reflect.preventExtensions,
    stringIndexOf: String.prototype.indexOf,
  };

  delete global.python;
  delete global.InternalError;
  delete global.queueMicrotask;
  delete global.performance;
  delete global.DOMException;
  delete global.atob;
  delete global.btoa;
  delete global.SharedArrayBuffer;
  delete global.AsyncDisposableStack;

  // Calling Python.

  let stopped = false;

  // Only flat, well-formed strings get across, and no symbol or bigint does.
  function crossing(value) {
    if (typeof value === "string") return wellFormed(value);
    return typeof value === "bigint" || typeof value === "symbol" ? undefined : value;
  }

  // When an exception ends a script, the binding turns it into text, which can run any code. A call
  // into Python from there would abort the process. The script's frame holds a token, which the
  // engine frees with the frame, so that state can be told.
  let evaluating = false;
  let token;
  const inBinding = () => evaluating && !(token && deref(token));

  function send(...args) {
    if (evaluating && inBinding()) throw (realm.converted = "converted");
    for (let i = 1; i < args.length; i++) {
      if (typeof args[i] !== "object") args[i] = crossing(args[i]);
    }
    return received(apply(python, undefined, args));
  }

  // The busiest call of all, whose arguments are known to get across.
  function enqueuePromiseJob(job, kind) {
    if (evaluating || tracing) host("enqueue_promise_job", job, kind);
    else if (python("enqueue_promise_job", job, kind) === invoke) received(invoke);
  }

  function received(result) {
    if (result !== invoke) return result;
    const box = python("_item", 0);
    stopped = box === invoke;
    if (stopped) $fuel = 0;
    throw stopped ? "stopped" : throwing(box.value);
  }

  const tracer = () => require("ecma262/engine/js/tracing.js");
  const host = tracing
    ? (...args) => (tracer().callsTheHost(), apply(send, undefined, args))
    : send;

  function steps(...args) {
    if (tracing) tracer().callsTheHost();
    let count = apply(apply(bind, send, [undefined, "_begin_steps"]), undefined, args);
    while (count) {
      const closure = send("_item", 0) ?? require("ecma262/engine/js/nested-scripts.js").run;
      const values = { __proto__: null, length: count - 1 };
      for (let i = 1; i < count; i++) values[i - 1] = send("_item", i);
      let value;
      let threw = false;
      try {
        value = apply(closure, undefined, values);
      } catch (error) {
        value = { value: error };
        threw = true;
        try {
          caught(error);
        } catch {
          // Even on a full stack the algorithm must go on to its end. If the realm has stopped,
          // the next line throws.
        }
      }
      if (tracing && !stopped) tracer().report("return");
      count = send("_advance", value, threw);
    }
    return send("_item", 0);
  }

  // Being called by Python.

  function invoke(closure, ...args) {
    if (closure === null) return (name, a, b) => entries[name](a, b);
    try {
      const result = apply(closure, undefined, args);
      return result === undefined ? result : crossing(result);
    } catch (value) {
      try {
        caught(value);
        python("_note_throw");
        return { value };
      } catch {
        throw "stopped";
      }
    }
  }

  const entries = {
    prepare(plan) {
      realm.prepare(parse(plan));
      evaluating = true;
      token = realm.thrown = undefined;
    },
    finish: () => void (evaluating = false),
    fail(text) {
      evaluating = false;
      require("ecma262/engine/js/errors.js").rethrow(parse(text), !token);
    },
    exports: (module, name) => realm.require(module)[name],
    describe: (box) => `${box.value}\n${box.value?.stack}`,
    uncaught: (box) => require("ecma262/engine/js/errors.js").summary(box),
  };

  // See global_names.py.
  function prepare(plan) {
    for (let i = 0; i < plan[0].length; i++) require(plan[0][i]);
    if (plan[1]) require("ecma262/engine/js/guards.js").install(plan[1]);
  }

  const modules = { __proto__: null };
  function require(name) {
    if (name in modules) return modules[name];
    const code = send("_load", name);
    if (code) evaluate(code);
    const module = $runtime.loaded(primordials);
    modules[name] = undefined;
    return (modules[name] = module(realm));
  }

  // Errors: see errors.js.

  // `line` is that of a script's throw statement.
  function throwing(value, line = 0) {
    if (value === null) realm.nullThrown = true;
    if (line) require("ecma262/engine/js/lines.js").note(value, line);
    realm.thrown = { value };
    return value;
  }

  // Nothing here may allocate.
  const noMemory = () => inBinding() || received(python("_no_memory"));

  // Every `catch`, a script's or the model's, passes what it caught through here first.
  function caught(value) {
    if (stopped) throw value;
    // With no memory left for an error object, the engine throws null.
    if (value === null && !realm.nullThrown) noMemory();
    if (isError(value)) {
      const prototype = getPrototypeOf(value);
      if (prototype === InternalError.prototype) noMemory();
      if (prototype === RangeError.prototype)
        require("ecma262/engine/js/errors.js").noteOverflow(value);
    }
    return throwing(value);
  }

  // The engine calls this as it makes any error.
  Error.prepareStackTrace = (error, callSites) => {
    if (realm.onCallSites) realm.onCallSites(callSites);
    else if (!inBinding()) require("ecma262/engine/js/errors.js").made(error, callSites);
  };
  delete Error.prepareStackTrace;
  defineProperty(Error.prototype, "stack", {
    get() {
      return inBinding()
        ? void throwing(this)
        : require("ecma262/engine/js/errors.js").stackOf(this);
    },
    set(value) {
      define("stack", value, this);
    },
  });

  // What the engine would give is the lowered text, or the model's own.
  function textOfFunction(target) {
    const lowered = apply(toString, target, []);
    return (inBinding() ? lowered : send("source_text", lowered)) ?? realm.open("source", lowered);
  }
  Function.prototype.toString = {
    toString() {
      return realm.exact(textOfFunction(this));
    },
  }.toString;

  // Fuel.

  const nothing = () => {};
  function refuel() {
    send("_refuel", tracing ? 1 : portion);
    $fuel = tracing ? 0 : portion - 1;
    realm.portions++;
    // Whether one more call fits in the stack that every browser has.
    python("_narrow_stack", true);
    try {
      nothing();
    } catch (overflow) {
      python("_narrow_stack", false);
      if (realm.endless) throw overflow;
      steer("how deep the call stack can grow");
    }
    python("_narrow_stack", false);
  }
  $fuel = tracing ? 0 : portion;

  // Values that no standard fixes: see open-values.js, which replaces `open`, `exact` and their kin
  // in a run that tracks them. Any other run takes them as they come, and tells the host so.

  const opened = { __proto__: null };
  function open(kind, value) {
    if (!opened[kind] && !inBinding()) opened[kind] = !send("opened", kind);
    return value;
  }

  // From here on, what the program does may depend on `cause`.
  let steered = false;
  function steer(cause, line = undefined) {
    if (steered || inBinding()) return;
    steered = true;
    send("steer", cause, line ?? require("ecma262/engine/js/lines.js").current());
  }

  const used = { __proto__: null };

  // One object stands for the prototypes of a window or a worker; events.js puts EventTarget's
  // behind it. None may be a proxy, or no name would ever be undeclared.
  const globalPrototype = globalClass ? {} : global;
  const indexOf = uncurry(primordials.stringIndexOf);
  const holderOf = (name) => (indexOf(inherited, ` ${name} `) < 0 ? global : globalPrototype);

  // For each global that the model has defined: its getter, or true.
  const defined = { __proto__: null };
  // To make a descriptor with no prototype takes longer than to define the property.
  const data = { __proto__: null, value: undefined, writable: true, configurable: true };
  const accessors = { __proto__: null, get: undefined, set: undefined, configurable: true };
  function define(name, value, object = global) {
    if (object === global || object === globalPrototype) defined[name] = true;
    data.value = value;
    defineProperty(object, name, data);
  }

  const realm = {
    __proto__: null,
    primordials,
    global,
    native,
    tracing,
    runtime: $runtime,
    globalClass,
    globalPrototype,
    holderOf,
    isWindow: globalClass === "Window",
    python,
    host,
    send,
    // For a call in which Python evaluates another script.
    outsideScripts(name, argument) {
      const outer = { evaluating, token };
      evaluating = false;
      try {
        return send(name, argument);
      } finally {
        ({ evaluating, token } = outer);
      }
    },
    steps,
    enqueuePromiseJob,
    require,
    prepare,
    // For what the model makes on first use, and so is no task's doing.
    lazily: (steps, argument) => steps(argument),
    inBinding,
    textOfFunction,
    caught,
    throwing,
    open,
    steer,
    exact: (value) => value,
    factsOf: nothing,
    isTruthy: (value) => !!value,
    modelLines,
    portions: 0,
    define,
    defined,
    pack: stringify,
    unpack: parse,
    enqueueNative: (job) => queueMicrotask(() => invoke(job)),
    unsupported: (what) => send("_unsupported", stringify(what)),
    error: (type, message, name) =>
      require("ecma262/engine/js/errors.js").create(type, message, name),
    uses(feature) {
      if (feature in used) return;
      used[feature] = true;
      send("uses", feature);
    },
    accessor(name, get, set, object = holderOf(name)) {
      if (object === global || object === globalPrototype) defined[name] = get;
      accessors.get = get;
      accessors.set = set;
      defineProperty(object, name, accessors);
    },
    // An assignment gives its receiver, which may only inherit from the global, a plain property.
    replaceable(name, get, object = undefined) {
      function set(value) {
        const field = {
          __proto__: null,
          value,
          writable: true,
          enumerable: true,
          configurable: true,
        };
        if ((this ?? global) === global) define(name, value);
        else defineProperty(this, name, field);
      }
      realm.accessor(name, get, set, object);
    },
  };

  if (globalClass) {
    const tag = () => (realm.uses("platform-globals"), globalClass);
    const Class = () => require("ecma262/engine/js/guards.js").valueOf(tag(), "function");
    delete global[Symbol.toStringTag];
    realm.accessor(Symbol.toStringTag, tag, nothing, globalPrototype);
    realm.replaceable("constructor", Class, globalPrototype);
    primordials.setPrototypeOf(global, globalPrototype);
  }

  // A spread or Object.assign reads this, as it would read globals that are not here.
  realm.refuseToList = () => realm.unsupported("a list of the global object's properties");
  defineProperty(global, Symbol(), { get: realm.refuseToList, enumerable: true });

  $runtime.mark = mark;
  $runtime.begin = (held) => (token ??= new WeakRef(held));
  $runtime.turn = refuel;
  $runtime.enter = tracing ? (isOfAFile) => (refuel(), tracer().enters(isOfAFile)) : refuel;
  $runtime.endless = () => void (realm.endless = true);
  $runtime.caught = caught;
  $runtime.throwing = throwing;
  // reflection.js replaces `has` and `list`.
  $runtime.id = $runtime.list = (value) => value;
  $runtime.has = (key, object) => key in object;
  $runtime.skip = (...args) => require("ecma262/engine/js/counted-loops.js").skip(args);
  $runtime.own = (error) => require("ecma262/engine/js/errors.js").own(error);

  return invoke;
};
