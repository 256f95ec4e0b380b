// https://nodejs.org/docs/v24.19.0/api/process.html: nextTick, exit and the events.
(function (realm) {
  "use strict";
  const { host } = realm;
  const { apply, create, isError, hasOwn, Error } = realm.primordials;
  const { partial, validateFunction } = realm.require("node/js/partial.js");

  // Events that Node emits of its own accord, and the model does not.
  const LACKING = {
    __proto__: null,
    warning: true,
    multipleResolves: true,
    newListener: true,
    removeListener: true,
  };

  // For each event a linked list that is never changed, so an emit sees it as it was at the start.
  let listeners = create(null);
  let exitCode;

  const append = (list, entry) =>
    list ? { entry: list.entry, next: append(list.next, entry) } : { entry, next: null };

  function withoutLast(list, matches) {
    if (!list) return null;
    const next = withoutLast(list.next, matches);
    if (next !== list.next) return { entry: list.entry, next };
    return matches(list.entry) ? next : list;
  }

  function add(event, listener, once, first) {
    validateFunction(listener);
    if (event in LACKING) realm.unsupported(`the ${event} event of process`);
    const entry = { listener, once, fired: false };
    const list = listeners[event] ?? null;
    listeners[event] = first ? { entry, next: list } : append(list, entry);
    return process;
  }

  function remove(event, listener) {
    validateFunction(listener);
    listeners[event] = withoutLast(listeners[event], (entry) => entry.listener === listener);
    return process;
  }

  function emit(event, ...args) {
    const list = listeners[event];
    if (!list && event === "error") realm.unsupported("an error event with no listener");
    for (let link = list; link; link = link.next) {
      const { entry } = link;
      if (entry.once) {
        if (entry.fired) continue;
        entry.fired = true;
        listeners[event] = withoutLast(listeners[event], (other) => other === entry);
      }
      apply(entry.listener, process, args);
    }
    return !!list;
  }

  const members = {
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
      if (code != null && (typeof code !== "number" || code !== (code | 0))) {
        realm.unsupported("an exit code that is not an integer");
      }
      exitCode = code ?? undefined;
    },
    on: (event, listener) => add(event, listener, false, false),
    addListener: (event, listener) => add(event, listener, false, false),
    once: (event, listener) => add(event, listener, true, false),
    prependListener: (event, listener) => add(event, listener, false, true),
    prependOnceListener: (event, listener) => add(event, listener, true, true),
    off: remove,
    removeListener: remove,
    removeAllListeners(event) {
      if (arguments.length) listeners[event] = null;
      else listeners = create(null);
      return process;
    },
    emit,
  };
  const process = partial("process", members);

  // What an exception's listeners get. A rejection's reason is wrapped unless it is like an error.
  function errorOf(box) {
    if (hasOwn(box, "value")) return box.value;
    const { reason } = box;
    if (isError(reason) || (typeof reason === "object" && reason && hasOwn(reason, "stack"))) {
      return reason;
    }
    box.value = realm.error(Error, "A promise was rejected and has no handler");
    box.value.code = "ERR_UNHANDLED_REJECTION";
    box.value.name = "UnhandledPromiseRejection";
    return box.value;
  }

  let hidesExitCode = false;
  const emitted = (event, box, origin) => members.emit(event, errorOf(box), origin);
  const events = {
    uncaughtExceptionMonitor: (box, origin) => emitted("uncaughtExceptionMonitor", box, origin),
    uncaughtException: (box, origin) => emitted("uncaughtException", box, origin),
    unhandledRejection: (box) => members.emit("unhandledRejection", box.reason, box.promise),
    rejectionHandled: (box) => members.emit("rejectionHandled", box.promise),
    beforeExit: () => members.emit("beforeExit", exitCode ?? 0),
    exit(code) {
      exitCode = code ?? exitCode;
      return members.emit("exit", hidesExitCode ? 0 : (exitCode ?? 0));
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
});
