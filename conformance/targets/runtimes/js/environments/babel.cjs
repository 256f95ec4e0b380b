"use strict";

const { mainOf } = require("../packages.cjs");
const { page } = require("../page.cjs");

const babel = require(mainOf());
const options = {
  plugins: [mainOf(2), mainOf(1)],
  sourceType: "script",
  configFile: false,
  babelrc: false,
  browserslistConfigFile: false,
};

module.exports = { ...page, transform: (code) => babel.transformSync(code, options).code };
