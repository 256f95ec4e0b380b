"use strict";

module.exports = require("../packages.cjs").pageWith((global, load) => {
  const native = global.Promise;
  load("./configurator")({ usePolyfill: ["Promise"] });
  load("./es/promise");
  if (global.Promise === native) throw new Error("core-js kept the engine's Promise.");
});
