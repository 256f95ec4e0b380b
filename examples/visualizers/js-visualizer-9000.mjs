// The server of JavaScript Visualizer 9000 runs a traced script in a worker, and sends the events
// to its page. This takes them from the same two functions, and opens no socket.
import { serve } from "./serve.mjs";

const LAUNCHER = "./src/main/launchWorker.js";

await serve(LAUNCHER, (folder, require) => {
  process.chdir(folder); // It finds its worker from there.
  const { launchWorker } = require(LAUNCHER);
  const { reduceEvents } = require("./src/main/eventsReducer.js");

  const eventsOf = (script) =>
    new Promise((resolve) => {
      const events = [];
      launchWorker(script, (text) => {
        events.push(JSON.parse(text));
        if (events.at(-1).type === "Done") resolve(reduceEvents(events));
      });
    });

  return async (script) => {
    const events = await eventsOf(script);
    const payloads = (type) => events.filter((each) => each.type === type).map((e) => e.payload);
    const log = payloads("ConsoleLog").map(({ message }) => message.replace(/\n$/, ""));
    // Nothing in basic syntax throws, so an error is the visualizer's own.
    const [thrown] = payloads("UncaughtError");
    return thrown ? { log, status: "fail", reason: (thrown.error ?? thrown).message } : { log };
  };
});
