"use strict";

const { filesIn } = require("../packages.cjs");
const { openPage, page } = require("../page.cjs");

module.exports = {
  ...page,
  open(run) {
    const realm = openPage(run);
    realm.global.Promise = filesIn(realm)("./js/browser/bluebird.js");
    return realm;
  },
};
