// What target.py asks for: { environment, packages, preload, format }.
"use strict";

module.exports = JSON.parse(process.env.LOOPSPEC_SETTINGS);
