"use strict";

module.exports = require("../packages.cjs").pageWith((global, load) => {
  global.Promise = load("./js/browser/bluebird.js");
});
