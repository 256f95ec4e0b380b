// Runs programs in one of ./environments and speaks the script protocol, under Node, Deno or Bun.
//
// A program is over when the runtime itself finds nothing left to wait for and emits `beforeExit`.
// So stdin is read by blocking between programs: an open stream would keep the loop alive.
//
// An environment exports:
//   features, clock    as in the protocol's hello; the features that depend on a version are added
//   open(run)          makes a realm (see realm.cjs) for a `HostRun`
//   load()?            loads its packages, once
//   version()?         by default, that of its first package
//   transform(code)?   rewrites the program
// and a realm may also have:
//   enter(start)       calls `start`, which runs the program, in its own way
//   idle()             called when nothing is pending; true if it found more to do
//   drain()            runs all that the program left, in a process that is never idle; a promise
//   close()
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");
const { hear, say } = require("./protocol.cjs");
const { preload } = require("./realm.cjs");
const { HostRun } = require("./run.cjs");
const settings = require("./settings.cjs");

// A library, or a program in the real global, may replace these.
const { setImmediate, setTimeout } = globalThis;

const environment = require(`./environments/${settings.environment}.cjs`);
const PROMISE_METHODS = ["allSettled", "any", "try", "withResolvers"];
// Under happy-dom memory grows with each window, so a long run needs a new process now and then.
const MAX_MEMORY = 512 * 2 ** 20;

let run = null;
let realm = null;
let whenOver = null;

function version() {
  if (environment.version) return environment.version();
  return JSON.parse(fs.readFileSync(path.join(settings.packages[0], "package.json"))).version;
}

function open(request) {
  run = new HostRun(request, leave);
  realm = environment.open(run);
  run.listenTo(realm);
  preload(realm);
}

/** Calls `then` from a new task, once the open realm has nothing left to do. */
function afterwards(then) {
  whenOver = () => {
    if (realm.idle?.()) return;
    whenOver = null;
    then();
  };
}

function close() {
  const closing = realm.close?.();
  run = realm = null;
  // Whatever closing set off must be over before the next program starts.
  if (closing) {
    whenOver = () => setImmediate(next);
    setImmediate(() => {});
  } else setImmediate(next);
}

/** Answers for the running program and ends the process, which is unfit for another. */
function leave(fault) {
  if (run) say({ ...run.result(fault), last: true });
  run = null;
  process.reallyExit(0);
}

function compile(source) {
  const options = { filename: "program.js" };
  let code = source;
  try {
    const script = new vm.Script(source, options);
    if (!environment.transform) return script;
    code = environment.transform(source);
  } catch (error) {
    run.decline(`The target cannot read the program: ${String(error.message).split("\n")[0]}`);
    return null;
  }
  try {
    return new vm.Script(code, options);
  } catch (error) {
    run.fail(`The target rewrote the program to code that does not parse: ${error.message}`);
    return null;
  }
}

function enter(script) {
  if (!script) return;
  // What the preload files printed is not the program's.
  run.log.length = 0;
  const start = () => void realm.run(script);
  if (realm.enter) realm.enter(start);
  else start();
}

function next() {
  whenOver = null;
  const request = hear();
  if (!request) process.reallyExit(0);
  let script;
  try {
    if (realm) run.request = request;
    else open(request);
    script = compile(request.script);
  } catch (error) {
    // The fault is not the program's, so it must not pass for one of its uncaught errors.
    fs.writeSync(2, `${error.stack}\n`);
    process.reallyExit(1);
  }
  if (request.cutoff) {
    const timed = run;
    const timer = setTimeout(() => run === timed && leave(run.timeOut()), request.cutoff);
    if (globalThis.Deno) Deno.unrefTimer(timer);
    else timer.unref();
  }
  afterwards(() => {
    if (realm.own || process.memoryUsage.rss() > MAX_MEMORY) leave();
    say(run.result());
    close();
  });
  // A task of its own, so that no microtask of the set-up is still queued.
  setImmediate(() => {
    enter(script);
    realm.drain?.().then(() => setImmediate(whenOver));
  });
}

async function greet() {
  hear();
  const hello = { type: "hello", format: 1 };
  try {
    await environment.load?.();
    Object.assign(hello, {
      version: version(),
      clock: environment.clock,
      hosts: environment.hosts,
    });
    open({ script: "", html: "", features: [] });
    const methods = PROMISE_METHODS.filter((name) => name in realm.global.Promise);
    hello.features = [
      ...environment.features,
      "console",
      ...methods.map((name) => `Promise.${name}`),
    ];
  } catch (error) {
    hello.error = String(error.message);
  }
  say(hello);
  if (hello.error) process.reallyExit(1);
  if (environment.features.includes("uncaught-errors")) {
    // What a library lets through to its host is reported to nobody, as in a page.
    process.on("uncaughtException", () => {});
    process.on("unhandledRejection", () => {});
  }
  process.on("beforeExit", () => whenOver?.());
  // A runtime ends on an uncaught error. The log is what was printed until then.
  process.on("exit", () => leave());
  // The real global cannot be opened twice, so it waits for the first program.
  if (realm.own) setImmediate(next);
  else close();
}

greet();
