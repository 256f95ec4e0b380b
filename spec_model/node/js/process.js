// https://nodejs.org/docs/v24.19.0/api/process.html: nextTick, exit and the events.

const { host } = realm;
const { apply, isError, hasOwn, Error } = realm.primordials;
const { partial, validateFunction, coded } = realm.require("node/js/partial.js");
const EventEmitter = realm.require("node/js/events.js");

let exitCode;

const members = {
  __proto__: { __proto__: EventEmitter.prototype, constructor: function process() {} },
  [Symbol.toStringTag]: "process",
  nextTick(callback, ...args) {
    validateFunction(callback);
    host("next_tick", () => void apply(callback, undefined, args));
  },
  exit(code) {
    if (arguments.length) members.exitCode = code;
    realm.steps("process_exit");
  },
  get exitCode() {
    return exitCode;
  },
  set exitCode(code) {
    code = realm.exact(code);
    if (code != null && (typeof code !== "number" || code !== (code | 0))) {
      realm.unsupported("an exit code that is not an integer");
    }
    exitCode = code ?? undefined;
  },
};
const process = partial("process", members);
apply(EventEmitter, members, []);

// Events that Node emits of its own accord, and the model does not.
const LACKING = {
  __proto__: null,
  warning: true,
  multipleResolves: true,
  newListener: true,
  removeListener: true,
};
members.on("removeListener", () => {});
members.on("newListener", (event) => {
  if (event in LACKING) realm.unsupported(`the ${event} event of process`);
});

// Node has listeners of its own, some of them only at times.
const noteListing = (event) =>
  (event === undefined || event === "exit" || event in LACKING) &&
  realm.steer("Node's own listeners on process");
each(["eventNames", "listeners", "rawListeners", "listenerCount"], (name) => {
  members[name] = (...args) => {
    noteListing(args[0]);
    return apply(EventEmitter.prototype[name], process, args);
  };
});

function each(names, steps) {
  for (let i = 0; i < names.length; i++) steps(names[i]);
}

// Few scripts need these, so their files are loaded on demand.
function lazily(names, make) {
  each(names, (name) => {
    const set = (value) => (realm.define(name, value, members), value);
    realm.accessor(name, () => set(make(name)), set, members);
  });
}
lazily(["stdout", "stderr"], (name) => realm.require("node/js/stdio.js")[name]);
lazily(["hrtime", "uptime"], (name) => realm.require("node/js/process-clocks.js")[name]);
// prettier-ignore
lazily([
  "argv", "execPath", "env", "cwd", "memoryUsage", "pid", "ppid", "title", "platform", "arch",
  "version", "versions",
], (name) => realm.require("node/js/process-facts.js")[name]());

// What an exception's listeners get. A rejection's reason is wrapped unless it is like an error.
function errorOf(box) {
  if (hasOwn(box, "value")) return box.value;
  const { reason } = box;
  if (isError(reason) || (typeof reason === "object" && reason && hasOwn(reason, "stack"))) {
    return reason;
  }
  box.value = coded(Error, "ERR_UNHANDLED_REJECTION", "A rejected promise has no handler");
  box.value.name = "UnhandledPromiseRejection";
  return box.value;
}

let hidesExitCode = false;
const emitted = (event, box, origin) => process.emit(event, errorOf(box), origin);
const events = {
  uncaughtExceptionMonitor: (box, origin) => emitted("uncaughtExceptionMonitor", box, origin),
  uncaughtException: (box, origin) => emitted("uncaughtException", box, origin),
  unhandledRejection: (box) => process.emit("unhandledRejection", box.reason, box.promise),
  rejectionHandled: (box) => process.emit("rejectionHandled", box.promise),
  beforeExit: () => process.emit("beforeExit", exitCode ?? 0),
  exit(code) {
    exitCode = code ?? exitCode;
    return process.emit("exit", hidesExitCode ? 0 : (exitCode ?? 0));
  },
  // No event: a top-level await has never settled. Node 20 sets the code too late for listeners.
  unsettled(isNode20) {
    hidesExitCode = isNode20 && exitCode === undefined;
    exitCode ??= 13;
  },
};
host("set_emitter", (event, detail, origin) => events[event](detail, origin));

if (!realm.primordials.getOwnPropertyDescriptor(realm.global, "process")?.writable) {
  realm.define("process", process);
}
return process;
