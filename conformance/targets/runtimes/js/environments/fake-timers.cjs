"use strict";

module.exports = require("../fake-clock.cjs")((clock) => clock.runAll());
