"use strict";

const { mainOf } = require("../packages.cjs");
const { page } = require("../page.cjs");

const esbuild = require(mainOf());
const options = {
  supported: { "async-await": false, "async-generator": false, "for-await": false },
  logLevel: "silent",
};

module.exports = { ...page, transform: (code) => esbuild.transformSync(code, options).code };
