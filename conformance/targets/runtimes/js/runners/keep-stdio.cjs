// Keeps a test runner away from stdin and stdout, which carry the protocol. Even a look at one of
// the two streams would make its pipe non-blocking.
"use strict";

const { Readable } = require("node:stream");

Object.defineProperties(process, {
  stdin: { value: Readable.from([]) },
  stdout: { value: process.stderr },
});
