// Bindings for scheduler.postTask, scheduler.yield and TaskController. See scheduler.py.

const { global } = realm;
const { call, expect, expose, functionCallback, get, is, promiseFrom, put, run } =
  realm.require("dom/js/bridge.js");
const { dictionary, enforceRange, enumeration, instance, optional } =
  realm.require("dom/js/conversions.js");
const { NoConstructor, create, declare } = realm.require("dom/js/interfaces.js");
const { AbortController, AbortSignal, signals } = realm.require("dom/js/abort.js");

call("html.scheduler.start_scheduler", global);

// The scheduling state follows promise reactions and queueMicrotask from where they are set up:
// https://wicg.github.io/scheduling-apis/#sec-patches-html-hostmakejobcallback
function HostMakeJobCallback(callback) {
  // 1-2. The state as it is now.
  const state = get(global, "current_scheduling_state");
  // 5. The callback carries it.
  return function (...args) {
    put(global, "current_scheduling_state", state);
    const result = realm.primordials.apply(callback, this, args);
    // After an exception the state lasts to the microtask's end, so error listeners have it too.
    put(global, "current_scheduling_state", null);
    return result;
  };
}
realm.makeJobCallback = HostMakeJobCallback;

const priorityOf = enumeration("user-blocking", "user-visible", "background");
const controllerInit = dictionary({ priority: optional(priorityOf, "user-visible") });
const postTaskOptions = dictionary({
  delay: optional(enforceRange, 0),
  priority: optional(priorityOf),
  signal: optional(instance(AbortSignal)),
});

class TaskSignal extends AbortSignal {
  static any() {
    realm.unsupported("TaskSignal.any");
  }
}
realm.require("html/js/event-handlers.js").defineHandlers(TaskSignal, ["prioritychange"]);

class TaskController extends AbortController {
  constructor(init = undefined) {
    super();
    signals.set(this, call("html.scheduler.TaskSignal", global, controllerInit(init).priority));
  }

  setPriority(priority) {
    const signal = expect(signals.get(this), TaskSignal);
    run("html.scheduler.signal_priority_change", signal, priorityOf(priority));
  }
}

function postTask(callback, options = undefined) {
  return promiseFrom((resolve, reject) => {
    const held = functionCallback(callback);
    const { delay, priority, signal } = postTaskOptions(options);
    const source = priority ?? (is(signal, TaskSignal) ? signal : "user-visible");
    const name = "html.scheduler.schedule_a_posttask_task";
    run(name, global, held, signal, source, delay, resolve, reject);
  });
}

class Scheduler extends NoConstructor {
  yield() {
    const name = "html.scheduler.schedule_a_yield_continuation";
    const start = (resolve, reject) => run(name, global, resolve, reject);
    return promiseFrom(start, () => undefined);
  }
}

expose("TaskSignal", declare(TaskSignal, { priority: "priority" }), "scheduler");
expose("TaskController", declare(TaskController), "scheduler");
expose("scheduler", create(declare(Scheduler)), "scheduler");
// Added afterwards, since it rejects where other operations throw.
realm.define("postTask", postTask, Scheduler.prototype);
