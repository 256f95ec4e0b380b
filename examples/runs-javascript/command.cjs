// The simulator as a command: node command.cjs program.js
"use strict";

const fs = require("node:fs");
const simulate = require("./simulator.cjs");

simulate(fs.readFileSync(process.argv[2], "utf8"), console.log);
