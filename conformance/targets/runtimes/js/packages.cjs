// The user's packages, in the order of the target's recipe.
"use strict";

const { createRequire } = require("node:module");
const path = require("node:path");
const { silentConsole } = require("./console.cjs");
const { page } = require("./page.cjs");
const { requireInto } = require("./realm.cjs");
const settings = require("./settings.cjs");

const manifest = (index) => path.join(settings.packages[index], "package.json");

/** The path of a package's main file. */
exports.mainOf = (index = 0) =>
  createRequire(manifest(index)).resolve(require(manifest(index)).name);

/** A page on which `install(global, load)` puts the first package, whose files `load` makes anew. */
exports.pageWith = (install) => ({
  ...page,
  open(run) {
    const realm = page.open(run);
    install(realm.global, requireInto(realm, manifest(0), silentConsole));
    return realm;
  },
});
