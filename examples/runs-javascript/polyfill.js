// A tempting polyfill, and a wrong one: a timer is a task, so it runs after every real microtask.
globalThis.queueMicrotask = (callback) => void setTimeout(callback, 0);
