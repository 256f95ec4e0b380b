// JSON lines on stdin and stdout, by blocking calls that put nothing in the event loop.
"use strict";

const { Buffer } = require("node:buffer");
const { readSync, writeSync } = require("node:fs");

const { parse, stringify } = JSON;
const chunk = Buffer.alloc(1 << 16);

/** The next message, or null at the end of stdin. Only one is ever on its way. */
exports.hear = () => {
  let line = "";
  while (!line.endsWith("\n")) {
    const length = readSync(0, chunk, 0, chunk.length, null);
    if (!length) return null;
    // Requests are ASCII, so no character is split between chunks.
    line += chunk.toString("latin1", 0, length);
  }
  return parse(line);
};

exports.say = (message) => {
  const bytes = Buffer.from(stringify(message) + "\n");
  for (let sent = 0; sent < bytes.length;) sent += writeSync(1, bytes, sent);
};
