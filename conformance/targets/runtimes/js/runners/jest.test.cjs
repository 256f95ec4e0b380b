"use strict";

const { serve } = require("node:vm").runInThisContext("globalThis");

test("runs loopspec's programs", () => serve(jest, globalThis));
