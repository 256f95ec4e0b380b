"use strict";

const { filesIn } = require("../packages.cjs");
const { openPage, page } = require("../page.cjs");

module.exports = {
  ...page,
  open(run) {
    const realm = openPage(run);
    const native = realm.global.Promise;
    const load = filesIn(realm);
    load("./configurator")({ usePolyfill: ["Promise"] });
    load("./es/promise");
    if (realm.global.Promise === native) throw new Error("core-js kept the engine's Promise.");
    return realm;
  },
};
