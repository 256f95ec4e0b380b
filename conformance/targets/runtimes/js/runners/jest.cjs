// Starts Jest in this process, with its default settings, on the one test of jest.test.cjs.
"use strict";

require("./keep-stdio.cjs");
const { mainOf } = require("../packages.cjs");

// The test's own `require` would make the host anew inside Jest's sandbox.
globalThis.serve = require("./serve.cjs");

const config = {
  rootDir: __dirname,
  testRegex: "jest\\.test\\.cjs$",
  moduleFileExtensions: ["js", "cjs"],
  transform: {},
  testTimeout: 2 ** 31 - 1,
};

require(mainOf()).run(["--config", JSON.stringify(config), "--runInBand", "--no-watchman"]);
