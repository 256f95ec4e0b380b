"use strict";

module.exports = require("../packages.cjs").pageWith((global, load) => {
  load("./bundles/zone.umd.js");
  global.Zone.assertZonePatched();
});
