// Runs the preload files, from the first statement of a program for Node's loop.
"use strict";

const { silentConsole } = require("./console.cjs");
const { ownRealm, preload } = require("./realm.cjs");

const methods = { ...console };
Object.assign(console, silentConsole);
preload(ownRealm());
Object.assign(console, methods);
