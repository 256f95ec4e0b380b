// Runs one program at a time, each in a new frame. The driver calls `harness`, with JSON both ways.
"use strict";

const sleep = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

class FrameRun {
  /** Milliseconds to wait for a line that the usual order has, when nothing seems to be left. */
  static #LINGER = 50;
  /** Milliseconds for a click to arrive after the driver has sent it. */
  static #CLICK_WAIT = 1000;
  static #CLICK_TRIES = 4;

  work = new Work();
  urls = new Urls(origin);
  home = window;
  keptAlive = new Set();
  pageSource = SOURCES.page;
  workerSource = SOURCES.worker;
  #endings = [];
  #attached = false;
  #frame = document.createElement("iframe");
  #log = [];
  #printed = 0;
  #mouse = null;
  #timeout;
  #outcome = null;
  #aWorkerFailed = false;
  #answer = null;
  #clicked = null;
  #preloading = new AbortController();

  constructor(job) {
    this.job = job;
  }

  /** Like `resume`, it gives a request for a click or the outcome. */
  start() {
    this.#timeout = setTimeout(
      () => this.#finish("timeout", "The program still had work pending when time ran out."),
      Math.min(this.job.timeout, 2 ** 31 - 1),
    );
    this.#runToEnd().catch((error) => this.#finish("crash", `The harness failed: ${error}.`));
    return this.#nextAnswer();
  }

  resume() {
    this.#clicked();
    return this.#nextAnswer();
  }

  /** The first thing that runs in the frame calls this. */
  attach(frameWindow) {
    this.#attached = true;
    if (this.job.clicks.length > 0) this.#mouse = new Mouse(frameWindow);
    const failed = ({ filename, lineno, message }) => {
      const file = this.job.preload[filename] ?? "A preload file";
      this.#finish("crash", `${file} threw on line ${lineno}: ${message}`);
    };
    if (Object.keys(this.job.preload).length > 0) {
      frameWindow.addEventListener("error", failed, { signal: this.#preloading.signal });
    }
  }

  /** The last thing that runs in the frame before the program's markup is parsed calls this. */
  prepare() {
    const page = this.#frame.contentDocument;
    this.#preloading.abort();
    for (const script of page.querySelectorAll("script")) script.remove();
    if (this.job.swap) this.#swapScript(page, this.job.swap);
  }

  print(line) {
    this.work.stir();
    if (this.#outcome) return;
    this.#printed += line.length + 1;
    if (this.#printed <= this.job.maxOutput) this.#log.push(line);
    else {
      this.#log = [];
      const limit = this.job.maxOutput.toLocaleString("en");
      this.#finish("crash", `The program printed more than ${limit} characters.`);
    }
  }

  refuse(reason) {
    this.#finish("unsupported", reason);
  }

  workerFailed() {
    this.#aWorkerFailed = true;
  }

  atEnd(callback) {
    this.#endings.push(callback);
  }

  /** The parser performs a microtask checkpoint between reading a script and running it. */
  #swapScript(page, { standIn, script }) {
    const observer = new MutationObserver(() => {
      const element = [...page.scripts].find(({ text }) => text === standIn);
      if (!element) return;
      observer.disconnect();
      element.firstChild.data = script;
    });
    observer.observe(page, { childList: true, characterData: true, subtree: true });
  }

  async #runToEnd() {
    await this.#load();
    if (!this.#attached) throw new Error("its script did not run in the program's page");
    this.work.lastsAtLeast(this.job.horizon);
    for (const selector of this.job.clicks) await this.#click(selector);
    await this.work.finished();
    const lines = () => this.#log.reduce((sum, entry) => sum + entry.split("\n").length, 0);
    for (let seen = -1; seen < this.#log.length && lines() < this.job.lines;) {
      seen = this.#log.length;
      this.work.lastsAtLeast(FrameRun.#LINGER * this.job.patience);
      await this.work.finished();
    }
    this.#finish("ok", "");
  }

  async #load() {
    this.#frame.run = this;
    this.#frame.src = this.job.url;
    await new Promise((resolve) => {
      this.#frame.onload = resolve;
      document.body.replaceChildren(this.#frame);
    });
    this.#frame.onload = () => this.#finish("unsupported", "The program left its page.");
  }

  async #click(selector) {
    for (let tries = 0; tries < FrameRun.#CLICK_TRIES && !this.#outcome; tries++) {
      const point = this.#mouse.aim(selector) ?? (await this.#aimOnceThere(selector));
      if (!point) break;
      await new Promise((resolve) => {
        this.#clicked = resolve;
        this.#answer({ click: point });
      });
      const limit = performance.now() + FrameRun.#CLICK_WAIT * this.job.patience;
      while (!this.#mouse.landed && performance.now() < limit) await sleep(2);
      if (this.#mouse.landed === "hit") return this.work.stir();
    }
    this.#finish("unsupported", `No click could be made on ${JSON.stringify(selector)}.`);
  }

  /** The program may not have made the element yet. */
  async #aimOnceThere(selector) {
    let over = false;
    let point = null;
    this.work.finished().then(() => (over = true));
    while (!point && !over) {
      await sleep(10);
      point = this.#mouse.aim(selector);
    }
    return point;
  }

  #nextAnswer() {
    return this.#outcome ?? new Promise((resolve) => (this.#answer = resolve));
  }

  #finish(status, reason) {
    if (this.#outcome) return;
    this.#outcome = { status, reason, log: this.#log, aWorkerFailed: this.#aWorkerFailed };
    clearTimeout(this.#timeout);
    this.work.abandon();
    for (const end of this.#endings) end();
    this.#frame.remove();
    this.#answer(this.#outcome);
  }
}

window.harness = (() => {
  let run;
  // Drivers mangle some characters.
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const encode = (answer) => JSON.stringify(answer).replace(/[^ -~]/g, escape);
  return {
    start: async (job) => encode(await (run = new FrameRun(JSON.parse(job))).start()),
    resume: async () => encode(await run.resume()),
  };
})();
