// Bindings for scheduler.postTask, scheduler.yield and TaskController. See scheduler.py.
(function (realm) {
  "use strict";
  const { global } = realm;
  const { call, declare, enforceRange, error, expect, expose, functionCallback, promiseFrom, run } =
    realm.require("dom/js/bridge.js");
  const { AbortController, AbortSignal, optionalSignal, signals } =
    realm.require("dom/js/abort.js");
  const { get, put } = realm.require("dom/js/bridge.js");

  call("html.scheduler.start_scheduler", global);

  // The scheduling state follows promise reactions and queueMicrotask from where they are set up:
  // https://wicg.github.io/scheduling-apis/#sec-patches-html-hostmakejobcallback
  realm.makeJobCallback = (callback) => {
    const state = get(global, "current_scheduling_state");
    return function (...args) {
      put(global, "current_scheduling_state", state);
      try {
        return realm.primordials.apply(callback, this, args);
      } finally {
        put(global, "current_scheduling_state", null);
      }
    };
  };

  function priorityOf(value) {
    const priority = `${value}`;
    if (!["user-blocking", "user-visible", "background"].includes(priority))
      throw error("TypeError");
    return priority;
  }

  class TaskSignal extends AbortSignal {
    static any() {
      realm.unsupported("TaskSignal.any");
    }
  }
  realm.require("dom/js/events.js").defineHandlers(TaskSignal.prototype, ["prioritychange"]);

  class TaskController extends AbortController {
    constructor({ priority = "user-visible" } = {}) {
      super();
      signals.set(this, call("html.scheduler.TaskSignal", global, priorityOf(priority)));
    }

    setPriority(priority) {
      const signal = expect(signals.get(this), TaskSignal);
      run("html.scheduler.signal_priority_change", signal, priorityOf(priority));
    }
  }

  class Scheduler {
    postTask(callback, options = undefined) {
      return promiseFrom((resolve, reject) => {
        const held = functionCallback(callback);
        const delay = enforceRange(options?.delay ?? 0);
        const signal = optionalSignal(options?.signal);
        const inherited = signal instanceof TaskSignal ? signal : "user-visible";
        const priority = options?.priority === undefined ? inherited : priorityOf(options.priority);
        const name = "html.scheduler.schedule_a_posttask_task";
        run(name, global, held, signal, priority, delay, resolve, reject);
      });
    }

    yield() {
      const name = "html.scheduler.schedule_a_yield_continuation";
      const start = (resolve, reject) => run(name, global, resolve, reject);
      return promiseFrom(start, () => undefined);
    }
  }

  expose("TaskSignal", declare(TaskSignal, { priority: "priority" }), "scheduler");
  expose("TaskController", declare(TaskController), "scheduler");
  expose("scheduler", new (declare(Scheduler))(), "scheduler");
});
