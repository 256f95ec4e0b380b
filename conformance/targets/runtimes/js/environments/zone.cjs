"use strict";

const { filesIn } = require("../packages.cjs");
const { openPage, page } = require("../page.cjs");

module.exports = {
  ...page,
  open(run) {
    const realm = openPage(run);
    filesIn(realm)("./bundles/zone.umd.js");
    realm.global.Zone.assertZonePatched();
    return realm;
  },
};
