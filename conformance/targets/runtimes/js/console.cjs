// A console that prints as the model's does, so that logs can be compared.
"use strict";

const fs = require("node:fs");
const vm = require("node:vm");
const settings = require("./settings.cjs");

const formatter = new vm.Script(fs.readFileSync(settings.format, "utf8"));

/** The printing methods of a console for `realm`, which gives each entry to `print`. */
exports.consoleMethods = (realm, print) => {
  const { format } = realm.run(formatter)();
  return Object.fromEntries(
    ["log", "info", "debug", "warn", "error"].map((name) => [
      name,
      (...args) => void print(format(args)),
    ]),
  );
};

/** For libraries: their reports of uncaught errors are no part of a program's log. */
exports.silentConsole = Object.fromEntries(Object.keys(console).map((name) => [name, () => {}]));
