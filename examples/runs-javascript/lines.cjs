// The simulator as a long-lived process that speaks the script protocol.
"use strict";

const readline = require("node:readline");
const simulate = require("./simulator.cjs");

async function answer(request) {
  if (request.type === "hello") {
    const features = ["timers", "queueMicrotask", "promises", "async"];
    return { type: "hello", format: 1, version: "1.0", features, clock: "virtual" };
  }
  const log = [];
  await simulate(request.script, (entry) => log.push(entry));
  return { type: "result", id: request.id, log };
}

readline.createInterface({ input: process.stdin }).on("line", async (line) => {
  console.log(JSON.stringify(await answer(JSON.parse(line))));
});
