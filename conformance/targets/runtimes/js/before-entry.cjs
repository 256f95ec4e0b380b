// Loaded ahead of a program for Node's loop, which then runs as the process's real entry.
"use strict";

const { consoleMethods } = require("./console.cjs");
const { ownRealm, preload } = require("./realm.cjs");

const { log } = console;
let started = false;

Object.assign(
  console,
  consoleMethods(ownRealm(), (text) => started && log("%s", text)),
);
preload(ownRealm());
started = true;
