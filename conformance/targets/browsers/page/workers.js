// The owner's side of a dedicated worker, in a page or in another worker. in-worker.js is the other.
//
// The harness's code travels as the worker's name, and a statement in front of the worker's script
// runs it. The two sides then talk over the worker's own port, which keeps their order and still
// delivers after `close()`. Each side listens first, and stops those messages there.
(function (run, tools) {
  "use strict";
  const { wrap, after, option, isObject, flushShippedPorts } = tools;
  const { work, job, home } = run;
  const { then } = Promise.prototype;
  const { apply, construct, getOwnPropertyDescriptor } = Reflect;
  const { Worker, Blob, URL, XMLHttpRequest, WeakMap, Proxy, TextDecoder, Uint8Array } = globalThis;
  const { stringify } = JSON;
  const { createObjectURL } = URL;
  const { postMessage, terminate } = Worker.prototype;
  const { addEventListener } = EventTarget.prototype;
  const { stopImmediatePropagation } = Event.prototype;
  const { get: dataOf } = getOwnPropertyDescriptor(MessageEvent.prototype, "data");
  const { get: lookUp, set: remember } = WeakMap.prototype;

  /** Sends `new` to `around(make, args)`. */
  function wrapConstructor(name, around) {
    const native = globalThis[name];
    globalThis[name] = native.prototype.constructor = new Proxy(native, {
      __proto__: null,
      construct: (_, args, newTarget) => around(() => construct(native, args, newTarget), args),
    });
  }

  // Scripts that the server does not see. A copy is run, with the statement in front.

  const STRICT = /^(?:\s|\/\/.*[\r\n]|\/\*(?:[^*]|\*(?!\/))*\*\/)*(["'])use strict\1/;
  const blobTexts = new WeakMap();
  const blobsByUrl = { __proto__: null };

  wrapConstructor("Blob", (make, args) => {
    const blob = make();
    let text = "";
    for (let i = 0; i < option(args[0], "length"); i++) {
      const part = option(args[0], i);
      if (typeof part !== "string") return blob;
      text += part;
    }
    if (text) apply(remember, blobTexts, [blob, { text, type: blob.type }]);
    return blob;
  });
  after(URL, "createObjectURL", (url, args) => {
    blobsByUrl[url] = apply(lookUp, blobTexts, [args[0]]);
  });
  after(URL, "revokeObjectURL", (_, { 0: url }) => isObject(url) || delete blobsByUrl[url]);

  /** For a blob that was not made here, of strings. A page's other tasks are held up meanwhile. */
  function readBlob(url) {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return { text: request.responseText, type: request.getResponseHeader("Content-Type") ?? "" };
  }

  function readData(url) {
    const { 1: type, 2: base64, 3: body } = /^data:([^,]*?)(; *base64 *)?,([^#]*)/i.exec(url);
    const toByte = (_, digits) => String.fromCharCode(parseInt(digits, 16));
    const decoded = body.replace(/%([\da-f]{2})/gi, toByte);
    const bytes = Uint8Array.from(base64 ? atob(decoded) : decoded, (each) => each.charCodeAt(0));
    return { text: new TextDecoder().decode(bytes), type };
  }

  function withStart(text, isModule) {
    const script = text.replace(/^\ufeff?(#!)?/, (_, hashbang) => (hashbang ? "//" : ""));
    if (isModule) return job.workerStart.module + script;
    return (STRICT.test(script) ? '"use strict";' : "") + job.workerStart.classic + script;
  }

  /** The URL of a copy, if one is needed. What cannot be read is left for the browser to refuse. */
  function copyOf(address, isModule) {
    try {
      const { href, protocol } = new URL(address);
      if (protocol === "data:") {
        const { text, type } = readData(href);
        return `data:${type},${encodeURIComponent(withStart(text, isModule))}`;
      }
      if (protocol === "blob:") {
        const { text, type } = blobsByUrl[href] ?? readBlob(href);
        return createObjectURL(new Blob([withStart(text, isModule)], { type }));
      }
    } catch {}
  }

  wrap(ErrorEvent.prototype, "filename", (call) => run.urls.toOriginal(call()), "get");

  // Workers

  const POLL_INTERVAL = 5;
  /** Firefox never ends a closed worker that was still sending a port. */
  const POLLS_FOR_DEATH = 50;
  /** Milliseconds for a worker to show that it has started. */
  const WAIT_FOR_A_SIGN = 2000;
  const endings = new WeakMap();

  /** To its owner, a worker is one more route to flush: it answers when it has nothing left. */
  function follow(worker, isModule) {
    let state = "starting";
    let waiting = null;

    function answer() {
      const done = waiting;
      waiting = null;
      done?.();
    }
    function become(next) {
      if (state === "over") return;
      state = next;
      work.stir();
      if (hasEnded()) answer();
      else if (waiting && state === "running") ask();
    }
    function waitForDeathOf(url, polls = POLLS_FOR_DEATH * job.patience) {
      if (state !== "closing") return;
      if (polls <= 0) return become("over");
      const lookAgain = () => home.setTimeout(() => waitForDeathOf(url, polls - 1), POLL_INTERVAL);
      apply(then, home.fetch(url), [lookAgain, () => become("over")]);
    }
    /** In Firefox, a module whose import fails may give no sign at all. Chromium loses a few. */
    function noSignHasCome() {
      if (state !== "starting") return;
      if (isModule) become("failed");
      else run.workerFailed();
    }
    const hasEnded = () => state === "over" || state === "failed";
    const ask = () => apply(postMessage, worker, [{ [job.mark]: "ask" }]);
    const reports = {
      started: () => become("running"),
      closed: (url) => state === "running" && (become("closing"), waitForDeathOf(url)),
      answer: (wasActive) => (wasActive && work.stir(), answer()),
      line: (line) => run.print(line),
      lastsAtLeast: (delay) => work.lastsAtLeast(delay),
      refuse: (reason) => run.refuse(reason),
      workerFailed: () => run.workerFailed(),
    };

    function onMessage(event) {
      const data = apply(dataOf, event, []);
      const kind = option(data, job.mark);
      if (!kind) return work.stir();
      apply(stopImmediatePropagation, event, []);
      reports[kind](data.value);
    }
    function onError(event) {
      work.stir();
      if (!event.isTrusted || state !== "starting") return;
      const name = event.message?.split(`${job.mark}: `)[1];
      if (name) run.refuse(`A worker's function called ${name} hides what the harness needs.`);
      // Its script could not be fetched or parsed, unless this error has overtaken "started".
      run.workerFailed();
      become("failed");
    }

    apply(addEventListener, worker, ["message", onMessage, true]);
    apply(addEventListener, worker, ["error", onError, true]);
    apply(remember, endings, [worker, () => become("over")]);
    run.atEnd(() => (become("over"), apply(terminate, worker, [])));
    work.flush(flushShippedPorts);
    work.flush((done) => {
      if (hasEnded()) return done();
      waiting = done;
      if (state === "running") ask();
      else if (state === "starting") home.setTimeout(noSignHasCome, WAIT_FOR_A_SIGN);
    });
  }

  wrapConstructor("Worker", (make, args) => {
    if (args.length === 0) return make();
    const address = (args[0] = `${args[0]}`);
    const given = args[1] ?? { __proto__: null };
    if (!isObject(given)) return make();
    const read = (value) => (value === undefined ? value : `${value}`);
    const credentials = read(given.credentials);
    const name = read(given.name) ?? "";
    const type = read(given.type);

    const copy = copyOf(address, type === "module");
    if (copy) args[0] = run.urls.standIn(copy, new URL(address).href);
    const settings = stringify({ __proto__: null, job, name, url: copy && new URL(address).href });
    const code = `/*${job.mark}*/(${run.workerSource})(${settings})`;
    args[1] = { __proto__: null, credentials, name: code, type };
    const worker = make();
    follow(worker, type === "module");
    return worker;
  });
  after(Worker.prototype, "postMessage", () => work.stir());
  after(Worker.prototype, "terminate", (_, __, worker) => apply(lookUp, endings, [worker])?.());
});
