// Starts Vitest, with its default settings, on the one test of vitest.test.mjs.
"use strict";

require("./keep-stdio.cjs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const settings = require("../settings.cjs");

const options = {
  root: __dirname,
  config: false,
  include: ["vitest.test.mjs"],
  globals: true,
  watch: false,
  cache: false,
  testTimeout: 0,
  // A thread shares this process's stdin and stdout, which a fork does not.
  pool: "threads",
};
// Vite would look for a PostCSS file in every folder above.
const viteOptions = { css: { postcss: {} } };

const api = createRequire(path.join(settings.packages[0], "package.json")).resolve("vitest/node");
import(pathToFileURL(api)).then(({ startVitest }) => startVitest("test", [], options, viteOptions));
