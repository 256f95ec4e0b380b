// Runs first in a worker, and stands in there for the harness page: it gives watch.js its `run`.
// See workers.js. The built-ins here are the program's, so they are saved before it runs.
(function (settings, workerSource) {
  "use strict";
  const { job, name, url } = settings;
  const { apply, defineProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
  const names = [
    "postMessage",
    "setTimeout",
    "queueMicrotask",
    "location",
    "performance",
    "scheduler",
  ];
  const [postMessage, setTimeout, queueMicrotask, location, performance, scheduler] = names.map(
    (each) => builtIns.global(each),
  );
  if (!postMessage) throw `${job.mark}: postMessage`;
  const { createObjectURL } = URL;
  const emptyBlob = new Blob();
  const { stopImmediatePropagation } = Event.prototype;
  const { get: dataOf } = getOwnPropertyDescriptor(MessageEvent.prototype, "data");
  const POLL_INTERVAL = 5;
  const LAST_MICROTASKS = 2000;

  const tell = (kind, value) => postMessage({ [job.mark]: kind, value });

  /** A collection that has its methods as its own. */
  function sealed(Collection) {
    const collection = new Collection();
    for (const key of ownKeys(Collection.prototype)) {
      defineProperty(collection, key, getOwnPropertyDescriptor(Collection.prototype, key));
    }
    return collection;
  }

  // The same three kinds of work as in work.js.
  const [counted, polled, flushes] = [sealed(Set), sealed(Map), sealed(Set)];
  let activity = 0;
  let reported = -1;
  let asked = false;
  let signOfLife = null;

  const work = {
    stir: () => void activity++,
    count: (key) => work.stir(counted.add(key)),
    poll: (key, isDone) => work.stir(polled.set(key, isDone)),
    flush: (send) => work.stir(flushes.add(send)),
    end(key) {
      work.stir();
      const known = counted.delete(key) || polled.delete(key);
      if (asked && counted.size === 0) setTimeout(answerOnceIdle);
      return known;
    },
    lastsAtLeast: (delay) => tell("lastsAtLeast", delay),
  };

  function answerOnceIdle() {
    polled.forEach((isDone, key) => isDone() && work.stir(polled.delete(key)));
    if (!asked || counted.size > 0) return;
    if (polled.size > 0) return void setTimeout(answerOnceIdle, POLL_INTERVAL);
    asked = false;
    let left = flushes.size + 1;
    function done() {
      if (--left > 0) return;
      tell("answer", activity !== reported);
      reported = activity;
    }
    flushes.forEach((send) => send(done));
    done();
  }

  function onMessage(event) {
    const data = apply(dataOf, event, []);
    if (typeof data !== "object" || !data || !getOwnPropertyDescriptor(data, job.mark)) return;
    apply(stopImmediatePropagation, event, []);
    asked = true;
    answerOnceIdle();
  }
  builtIns.global("addEventListener")("message", onMessage, true);

  /**
   * No task follows `close()`, so the owner watches for a URL to die with the worker. It cannot
   * reach that of a data: worker, and so is told only after many microtasks with no sign of life.
   */
  function tellOnceClosed(left, seen) {
    if (left === 0) return tell("closed", signOfLife);
    queueMicrotask(() => tellOnceClosed(seen === activity ? left - 1 : LAST_MICROTASKS, activity));
  }

  const urls = new Urls(job.origin);
  const home = {
    performance: { now: performance.now.bind(performance) },
    Number,
    Response,
    setTimeout: (callback, delay) => setTimeout(callback, delay),
    fetch: builtIns.global("fetch").bind(globalThis),
    requestAnimationFrame: builtIns.global("requestAnimationFrame")?.bind(globalThis),
    scheduler: { postTask: scheduler?.postTask.bind(scheduler) },
  };

  tell("started");
  return {
    job,
    work,
    urls,
    home,
    workerSource,
    keptAlive: sealed(Set),
    print: (line) => work.stir(tell("line", line)),
    refuse: (reason) => tell("refuse", reason),
    workerFailed: () => tell("workerFailed"),
    atEnd() {}, // A worker's own workers end with it.
    attach(_, { wrap, after }) {
      wrap(globalThis, "name", () => name, "get");
      wrap(globalThis, "close", (call) => {
        signOfLife ??= createObjectURL(emptyBlob); // Chromium makes none afterwards.
        call();
        tellOnceClosed(LAST_MICROTASKS, activity);
      });
      after(globalThis, "postMessage", () => work.stir());
      if (!url) return;
      urls.standIn(location.href, url);
      const { pathname } = new URL(url);
      wrap(location, "href", () => url, "get");
      wrap(location, "toString", () => url);
      wrap(location, "pathname", () => pathname, "get");
    },
  };
});
