"""The rules that a rejection can name."""

from spec_model.answers import Rule

_HTML = "https://html.spec.whatwg.org/multipage/"
_LOOP = _HTML + "webappapis.html#"
_TIMERS = _HTML + "timers-and-user-prompts.html#"
_NODE = "https://nodejs.org/docs/v24.19.0/api/"
_NODE_GUIDE = "https://nodejs.org/en/learn/asynchronous-work/event-loop-timers-and-nexttick#"

_RULES = [
    Rule(
        "run-to-completion",
        "A script or callback runs to its end before any microtask or task starts.",
        _LOOP + "event-loop-processing-model",
    ),
    Rule(
        "microtasks-before-tasks",
        "All microtasks, including those that microtasks queue, run before the next task.",
        _LOOP + "perform-a-microtask-checkpoint",
    ),
    Rule(
        "checkpoint-after-callback",
        "Microtasks run as soon as a callback leaves the stack empty, even in mid-task.",
        _LOOP + "clean-up-after-running-script",
    ),
    Rule(
        "checkpoint-needs-empty-stack",
        "Microtasks wait while any script is on the stack, as under dispatchEvent() or click().",
        _LOOP + "clean-up-after-running-script",
    ),
    Rule(
        "checkpoint-flag",
        "No microtask starts inside another, even when that one calls several callbacks.",
        _LOOP + "performing-a-microtask-checkpoint",
    ),
    Rule(
        "microtask-order",
        "There is one microtask queue, and it runs oldest first.",
        _LOOP + "queue-a-microtask",
    ),
    Rule(
        "promise-ticks",
        "Each step of a promise chain or an await takes a fixed number of microtasks.",
        "https://tc39.es/ecma262/#sec-promise-jobs",
    ),
    Rule(
        "source-order",
        "Tasks from one source run in the order in which they were queued.",
        _LOOP + "task-source",
    ),
    Rule(
        "first-runnable",
        "The loop takes a queue's first runnable task, and leaves those that are not runnable.",
        _LOOP + "concept-task-runnable",
    ),
    Rule(
        "cause-before-effect",
        "A task runs only after the code that schedules it.",
        _LOOP + "queue-a-task",
    ),
    Rule(
        "every-task-runs",
        "The loop goes on for as long as there is a runnable task or a microtask.",
        _LOOP + "event-loop-processing-model",
    ),
    Rule(
        "no-extra-lines",
        "A callback runs once each time that it is scheduled, and not at all if it is cancelled.",
        _LOOP + "event-loop-processing-model",
    ),
    Rule(
        "wrong-value",
        "A line holds what the program computes, from the values that it has at that point.",
        "https://tc39.es/ecma262/#sec-executable-code-and-execution-contexts",
    ),
    Rule(
        "timer-order",
        "A timer never overtakes one that was set earlier with the same or a shorter delay.",
        _TIMERS + "run-steps-after-a-timeout",
    ),
    Rule(
        "timer-delay",
        "Timers fire in the order of their deadlines, unless the browser pads a delay.",
        _TIMERS + "run-steps-after-a-timeout",
    ),
    Rule(
        "timer-clamp",
        "From the seventh nested timer on, a delay is at least 4 ms.",
        _TIMERS + "timer-initialisation-steps",
    ),
    Rule(
        "timer-cancellation",
        "A timer that is cleared before its callback starts does not fire.",
        _TIMERS + "dom-cleartimeout",
    ),
    Rule(
        "interval-restart",
        "An interval starts its next wait after its callback and that callback's microtasks.",
        _TIMERS + "timer-initialisation-steps",
    ),
    Rule(
        "error-reporting",
        "An uncaught exception is reported at a fixed point, and the loop goes on.",
        _LOOP + "report-an-exception",
    ),
    Rule(
        "rejection-tracking",
        "Rejections that have no handler when a checkpoint ends are reported in a later task.",
        _LOOP + "notify-about-rejected-promises",
    ),
    Rule(
        "event-dispatch",
        "Listeners run from the window down and back up, each target's in the order of adding.",
        "https://dom.spec.whatwg.org/#concept-event-dispatch",
    ),
    Rule(
        "mutation-observers",
        "One microtask, queued by the first mutation, calls observers in the order of their news.",
        "https://dom.spec.whatwg.org/#notify-mutation-observers",
    ),
    Rule(
        "port-messages",
        "Messages to started ports arrive in the order in which they were posted.",
        _HTML + "web-messaging.html#unshipped-port-message-queue",
    ),
    Rule(
        "animation-frames",
        "A frame calls the callbacks that were requested before it, in order and in one task.",
        _HTML + "imagebitmap-and-animations.html#run-the-animation-frame-callbacks",
    ),
    Rule(
        "idle-callbacks",
        "Idle callbacks run in order, in a period that starts only when no task is runnable.",
        "https://w3c.github.io/requestidlecallback/#start-an-idle-period-algorithm",
    ),
    Rule(
        "task-priority",
        "Posted tasks run by priority, and within a priority oldest first.",
        "https://wicg.github.io/scheduling-apis/#sec-scheduling-tasks-processing-model",
    ),
    Rule(
        "network-events",
        "A response reaches a script in networking tasks, with its events in a fixed order.",
        "https://fetch.spec.whatwg.org/#queue-a-fetch-task",
    ),
    Rule(
        "script-order",
        "Blocking scripts run as they are parsed, deferred ones and modules in order before "
        "DOMContentLoaded, and async ones before load.",
        _HTML + "scripting.html#prepare-the-script-element",
    ),
    Rule(
        "worker-order",
        "A worker has a loop of its own. It hears of a message only after that has been posted.",
        _HTML + "workers.html#run-a-worker",
    ),
    Rule(
        "node-callbacks",
        "A callback runs to its end, once, unless it is cancelled or the process ends first.",
        _NODE_GUIDE + "event-loop-explained",
    ),
    Rule(
        "node-microtasks",
        "Promise jobs and queueMicrotask share one queue, which runs oldest first.",
        _NODE + "globals.html#queuemicrotaskcallback",
    ),
    Rule(
        "node-timer-delay",
        "Timers fire close to their deadlines and in that order, unless the process stalls.",
        _NODE_GUIDE + "timers",
    ),
    Rule(
        "node-drain",
        "After each callback, Node runs all ticks and all microtasks before its loop moves on.",
        _NODE_GUIDE + "understanding-processnexttick",
    ),
    Rule(
        "node-ticks",
        "Node empties the nextTick queue, then the microtask queue, and repeats if need be.",
        _NODE + "process.html#when-to-use-queuemicrotask-vs-processnexttick",
    ),
    Rule(
        "node-module-entry",
        "An ES module runs inside a microtask, so its microtasks run before its ticks.",
        _NODE + "process.html#when-to-use-queuemicrotask-vs-processnexttick",
    ),
    Rule(
        "node-phases",
        "Node's loop goes round: the timers that are due, completed I/O, and then immediates.",
        _NODE_GUIDE + "phases-overview",
    ),
    Rule(
        "node-timers",
        "In Node a delay is at least 1 ms, and timers of one duration fire oldest first.",
        _NODE + "timers.html#settimeoutcallback-delay-args",
    ),
    Rule(
        "node-immediates",
        "Immediates run in the order of setting, and one that an immediate sets waits a turn.",
        _NODE + "timers.html#setimmediatecallback-args",
    ),
    Rule(
        "node-reads",
        "A file read calls back in a later poll phase, one for each trip to the thread pool.",
        _NODE_GUIDE + "poll",
    ),
    Rule(
        "node-exceptions",
        "In Node an uncaught exception goes to its listeners at once, or else ends the process.",
        _NODE + "process.html#event-uncaughtexception",
    ),
    Rule(
        "node-rejections",
        "Node reports rejections once no tick or microtask is left, before its loop moves on.",
        _NODE + "process.html#event-unhandledrejection",
    ),
    Rule(
        "node-exit",
        "Node runs until nothing with a ref is pending, and then emits beforeExit and exit.",
        _NODE + "process.html#event-beforeexit",
    ),
]

RULES: dict[str, Rule] = {rule.name: rule for rule in _RULES}

IN_NODE = {"no-extra-lines": "node-callbacks", "timer-delay": "node-timer-delay"}
"""The rules that stand in for the HTML Standard's under the Node host."""
