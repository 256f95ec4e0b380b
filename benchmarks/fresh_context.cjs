// Runs each script of the JSON array on stdin to its end in a fresh vm context, and prints the
// milliseconds that one took. Timers are fired in order with no waiting, so only work is counted.
const fs = require("node:fs");
const vm = require("node:vm");

const hostTask = () => new Promise(setImmediate);

async function run(script) {
  const timers = new Map();
  const log = [];
  let ids = 0;
  let now = 0;
  const start =
    (repeat) =>
    (callback, delay, ...args) => {
      const wait = Math.max(0, delay | 0);
      timers.set(++ids, { due: now + wait, wait, repeat, fire: () => callback(...args) });
      return ids;
    };
  const clear = (id) => void timers.delete(id);
  const context = vm.createContext({
    console: { log: (...args) => log.push(args.join(" ")) },
    setTimeout: start(false),
    setInterval: start(true),
    clearTimeout: clear,
    clearInterval: clear,
    queueMicrotask,
  });
  vm.runInContext(script, context);
  for (await hostTask(); timers.size; await hostTask()) {
    const [id, timer] = [...timers].reduce((a, b) => (b[1].due < a[1].due ? b : a));
    now = timer.due;
    timer.due += timer.wait;
    if (!timer.repeat) timers.delete(id);
    timer.fire();
  }
}

(async () => {
  const scripts = JSON.parse(fs.readFileSync(0, "utf8"));
  const warm = scripts.splice(0, scripts.length / 10);
  for (const script of warm) await run(script);
  const started = performance.now();
  for (const script of scripts) await run(script);
  console.log((performance.now() - started) / scripts.length);
})();
