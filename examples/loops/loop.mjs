// A loop that is not Python, and the few lines that connect it to loopspec.
// Try: loopspec test examples/loops/javascript.toml
import { readSync, writeSync } from "node:fs";

class Loop {
  tasks = []; // Sorted by time, and then oldest first.
  microtasks = [];
  inCheckpoint = false;
  time = 0;
  handles = 0;

  add(time, callback, runnable) {
    const before = this.tasks.findLastIndex((task) => task.time <= time);
    this.tasks.splice(before + 1, 0, { time, callback, runnable, handle: ++this.handles });
    return this.handles;
  }

  checkpoint() {
    if (this.inCheckpoint) return;
    this.inCheckpoint = true;
    while (this.microtasks.length) this.microtasks.shift()();
    this.inCheckpoint = false;
  }

  run() {
    for (;;) {
      const index = this.tasks.findIndex((task) => !task.runnable || task.runnable());
      if (index < 0) return;
      const [task] = this.tasks.splice(index, 1);
      this.time = Math.max(this.time, task.time);
      task.callback();
      this.checkpoint();
    }
  }
}

let loop;
const methods = {
  new: () => void (loop = new Loop()),
  queue_task: ({ callback, runnable }) =>
    void loop.add(loop.time, remote(callback), runnable && remote(runnable)),
  queue_microtask: ({ callback }) => void loop.microtasks.push(remote(callback)),
  set_timer: ({ delay_ms, callback }) => loop.add(loop.time + delay_ms, remote(callback)),
  cancel_timer: ({ handle }) => void (loop.tasks = loop.tasks.filter((t) => t.handle !== handle)),
  now: () => loop.time,
  checkpoint: () => loop.checkpoint(),
  run: () => loop.run(),
};

// A function that runs one of loopspec's callbacks, serving its calls until it returns.
function remote(id) {
  return () => {
    send({ type: "callback", id });
    return serve();
  };
}

function serve() {
  for (;;) {
    const message = receive();
    if (message.type === "return") return message.value;
    send({ type: "return", value: methods[message.method](message) });
  }
}

function send(message) {
  writeSync(1, JSON.stringify(message) + "\n");
}

// The two sides take turns, so what has been read is never more than one line.
const buffer = Buffer.alloc(65536);
function receive() {
  let line = "";
  while (!line.endsWith("\n")) {
    const length = readSync(0, buffer);
    if (length === 0) process.exit(0);
    line += buffer.toString("ascii", 0, length);
  }
  return JSON.parse(line);
}

receive();
send({ type: "hello", format: 1, optional: ["checkpoint", "cancel_timer", "now", "runnable"] });
serve();
