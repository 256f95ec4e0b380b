// Runs first in a program's page or worker, and tells the harness of all the work that it starts.
//
// The program must not be able to tell. Its arguments reach the browser's own functions, converted
// no more than once, and their results and errors come back untouched. The wrappers belong to this
// page because a callback's realm decides where its errors are reported, and a caller's realm
// decides the source of a message. They use only built-ins that were saved before the program ran.
(function (run) {
  "use strict";
  // `home` has built-ins that the program cannot reach.
  const { work, job, home, keptAlive } = run;
  const { apply, getOwnPropertyDescriptor } = Reflect;
  const window = globalThis;
  const { MessageChannel, BroadcastChannel, URL } = window;
  const setTimeout = builtIns.global("setTimeout");
  const structuredClone = builtIns.global("structuredClone");
  const { postMessage: postToPort, close: closePort } = MessagePort.prototype;
  const { set: listenToPort } = getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
  const { postMessage: broadcast } = BroadcastChannel.prototype;
  const { then } = Promise.prototype;
  const { iterator } = Symbol;
  const now = () => home.performance.now();

  /** Sends calls of a method, or of one half of an accessor, to `around(call, args, receiver)`. */
  function wrap(owner, name, around, part = "value") {
    owner = builtIns.holderOf(owner, name);
    if (!owner) return;
    const descriptor = getOwnPropertyDescriptor(owner, name);
    descriptor[part] = new Proxy(descriptor[part], {
      __proto__: null,
      apply: (native, receiver, args) =>
        around(() => apply(native, receiver, args), args, receiver),
    });
    Object.defineProperty(owner, name, descriptor);
  }

  /** Calls `note(result, args, receiver)` after each call that does not throw. */
  function after(owner, name, note, part) {
    const around = (call, args, receiver) => {
      const result = call();
      note(result, args, receiver);
      return result;
    };
    wrap(owner, name, around, part);
  }

  const isObject = (value) =>
    (typeof value === "object" && value !== null) || typeof value === "function";

  /** Reads an argument as a Web IDL `long`, leaving the browser nothing observable to convert. */
  function long(args, index) {
    if (isObject(args[index])) args[index] = +args[index];
    return args[index] | 0;
  }

  /** Reads an option, unless that would run a getter. */
  const option = (options, name) =>
    isObject(options) ? getOwnPropertyDescriptor(options, name)?.value : undefined;

  const preceded = (callback, note) =>
    function () {
      note();
      return apply(callback, this, arguments);
    };

  run.attach(window, { wrap, after });

  // The console

  const { format } = makeFormatter();
  const print = (args, how) => how?.stream === "remark" || run.print(format(args, how));
  const stopwatch = () => {
    const start = now();
    return () => `${(now() - start).toFixed(3)}ms`;
  };
  const methods = makeConsole()(print, stopwatch);
  for (const name in methods) wrap(console, name, (_, args) => apply(methods[name], null, args));
  wrap(window, "alert", (_, args) => run.print(args.length ? `${args[0]}` : ""));
  wrap(window, "confirm", (_, { 0: message }) => (`${message}`, true));
  wrap(window, "prompt", (_, { 0: message, 1: answer = "" }) => (`${message}`, `${answer}`));

  /** Cancelled or not, a timer is given its time: one that fires anyway is a surplus line. */
  function allowFor(delay) {
    if (delay <= job.horizon) work.lastsAtLeast(delay);
  }

  /** Wraps the function that cancels, by number, one `kind` of counted work. */
  function watchCancel(name, kind, flush) {
    wrap(window, name, (call, args) => {
      const id = long(args, 0);
      call();
      if (work.end(`${kind} ${id}`)) work.flush(flush);
    });
  }

  /**
   * Counts a promise of the browser's until it settles. That marks it as handled, so where the
   * program could tell, `flush` has to do.
   */
  function watchPromise(promise, flush) {
    if (job.seesRejections) return work.flush(flush);
    const settled = () => void work.end(promise);
    work.count(promise);
    apply(then, promise, [settled, settled]);
  }

  // Timers

  const CLAMP = 4;
  const flushTimers = (done) => setTimeout(done);

  const watchTimer = (repeats) => (call, args) => {
    const handler = args[0];
    const counted = repeats || typeof handler === "function";
    if (typeof handler === "function") {
      args[0] = preceded(handler, () => (repeats ? allowFor(delay) : work.end(`timer ${id}`)));
    } else if (isObject(handler)) args[0] = `${handler}`;
    const delay = long(args, 1);
    const id = call();
    allowFor(delay);
    if (counted) work.count(`timer ${id}`);
    else {
      // Nothing can be put around a string of code.
      const due = now() + delay + CLAMP;
      work.poll(`timer ${id}`, () => now() > due);
      work.flush(flushTimers);
    }
    return id;
  };
  wrap(window, "setTimeout", watchTimer(false));
  wrap(window, "setInterval", watchTimer(true));
  watchCancel("clearTimeout", "timer", flushTimers);
  watchCancel("clearInterval", "timer", flushTimers);

  // A listener would not do: the checkpoint after it would run what the abort has queued.
  after(AbortSignal, "timeout", (signal) => work.poll(signal, () => signal.aborted));

  // Frames and idle periods

  for (const kind of ["AnimationFrame", "IdleCallback"]) {
    wrap(window, `request${kind}`, (call, args) => {
      if (typeof args[0] !== "function") return call();
      args[0] = preceded(args[0], () => work.end(`${kind} ${id}`));
      const id = call();
      work.count(`${kind} ${id}`);
      return id;
    });
    // From home, so as not to use up one of a page's handles.
    watchCancel(`cancel${kind}`, kind, (done) => home[`request${kind}`](done));
  }

  // The scheduler

  const OVERDUE = 2000;
  const flushScheduler = (done) => home.scheduler.postTask(done, { priority: "background" });

  after(window.Scheduler?.prototype, "yield", (promise) => watchPromise(promise, flushScheduler));
  // Its promise follows the one that the callback returns, which may never settle.
  wrap(window.Scheduler?.prototype, "postTask", (call, args) => {
    const signal = option(args[1], "signal");
    const delay = option(args[1], "delay");
    let ran = false;
    if (typeof args[0] === "function")
      args[0] = preceded(args[0], () => ((ran = true), work.stir()));
    if (!isObject(delay) && typeof delay !== "symbol" && delay > 0) {
      // A task with a bad option never runs, and nothing shows that but its promise.
      const hopeless = now() + home.Number(delay) + OVERDUE * job.patience;
      work.poll({}, () => ran || signal?.aborted || now() > hopeless);
    }
    work.flush(flushScheduler);
    return call();
  });

  // Messages and rejections

  // These listeners come first in their task, so the checkpoint after them finds nothing to run.
  for (const type of ["message", "unhandledrejection", "rejectionhandled"]) {
    builtIns.global("addEventListener")(type, () => work.stir(), true);
  }

  /** A list of one, which does without the iterator of arrays. */
  const only = (value, done = true) => ({
    [iterator]: () => ({ next: () => ({ value, done: (done = !done) }) }),
  });

  const portRoute = (ship) => (done) => {
    const { port1, port2 } = new MessageChannel();
    const port = ship ? structuredClone(port1, { __proto__: null, transfer: only(port1) }) : port1;
    // A channel that was garbage-collected would never answer.
    keptAlive.add(port).add(port2);
    apply(listenToPort, port, [() => done(apply(closePort, port, []))]);
    apply(postToPort, port2, [null]);
  };
  const flushPorts = portRoute(false);
  after(MessagePort.prototype, "postMessage", () => work.flush(flushPorts));
  after(MessagePort.prototype, "start", () => work.flush(flushPorts));
  after(MessagePort.prototype, "onmessage", () => work.flush(flushPorts), "set");

  // A port that has been transferred may take a longer way, through another process.
  const flushShippedPorts = portRoute(true);
  const noteTransfer = (_, args) => isObject(args[2] ?? args[1]) && work.flush(flushShippedPorts);
  after(MessagePort.prototype, "postMessage", noteTransfer);
  after(window, "postMessage", noteTransfer);
  after(window, "structuredClone", noteTransfer);

  const realm = Math.random();
  let broadcasts = 0;
  function flushBroadcasts(done) {
    const name = `${job.mark} ${realm} ${broadcasts++}`;
    const receiver = new BroadcastChannel(name);
    const sender = new BroadcastChannel(name);
    keptAlive.add(receiver).add(sender);
    receiver.onmessage = done;
    apply(broadcast, sender, [null]);
  }
  after(BroadcastChannel.prototype, "postMessage", () => work.flush(flushBroadcasts));

  // The network

  const { text: readText } = home.Response.prototype;

  /** Requests overtake each other, so one round trip is not enough. */
  async function flushNetwork(done) {
    try {
      for (let trip = 0; trip < 2; trip++) await apply(readText, await home.fetch(job.meter), []);
    } finally {
      done();
    }
  }

  /** Sends the request to the harness server, whatever host its URL names. */
  function bringHome(args, index) {
    if (args[index] instanceof URL) args[index] = `${args[index]}`;
    if (typeof args[index] === "string") args[index] = run.urls.toLocal(args[index]);
  }
  const showOriginalUrl = (call) => run.urls.toOriginal(call());
  wrap(Response.prototype, "url", showOriginalUrl, "get");
  wrap(XMLHttpRequest.prototype, "responseURL", showOriginalUrl, "get");

  wrap(window, "fetch", (call, args) => {
    bringHome(args, 0);
    const promise = call();
    watchPromise(promise, flushNetwork);
    return promise;
  });
  for (const name of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"]) {
    after(Response.prototype, name, (promise) => watchPromise(promise, flushNetwork));
  }

  wrap(XMLHttpRequest.prototype, "open", (call, args, request) => {
    bringHome(args, 1);
    work.end(request);
    return call();
  });
  wrap(XMLHttpRequest.prototype, "send", (call, _, request) => {
    call();
    work.poll(request, () => request.readyState % request.DONE === 0);
  });

  // Scripts, modules and workers

  const TRIPS = 2;
  const BALLAST_PER_BYTE = 3;
  const MOST_BALLAST = 200_000;
  let imports = 0;
  let served = 0;
  let ballast = 0;

  /**
   * Nothing can be put around `import()`, or around the fetch of a script element. So the harness
   * imports modules too, in which the server says how much it has sent to the program so far. A
   * small one would overtake a large one that is being compiled, so they carry more code than that.
   */
  function flushScripts(done, trips = TRIPS) {
    const size = ballast < MOST_BALLAST ? ballast : MOST_BALLAST;
    ballast -= size;
    function read({ default: total }) {
      if (total > served) {
        work.stir();
        ballast += (total - served) * BALLAST_PER_BYTE;
        served = total;
      }
      if (trips > 1 || ballast > 0) flushScripts(done, trips - 1);
      else done();
    }
    apply(then, import(`${job.meter}=${size}&${imports++}`), [read, done]);
  }
  const inWorker = "WorkerGlobalScope" in window;
  if (job.mayLoad || inWorker) work.flush(flushScripts);
  if (inWorker) work.flush(flushShippedPorts);

  if (window.Worker) watchWorkers(run, { wrap, after, option, isObject, flushShippedPorts });
});
