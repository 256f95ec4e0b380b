"use strict";

const { mainOf } = require("../packages.cjs");
const { DOM_FEATURES, markup, windowRealm } = require("../window.cjs");

const { JSDOM, VirtualConsole } = require(mainOf());

module.exports = {
  features: [...DOM_FEATURES, "string-handlers"],
  clock: "real",
  open(run) {
    const dom = new JSDOM(markup(run), {
      url: "http://localhost/",
      runScripts: "dangerously",
      pretendToBeVisual: true,
      virtualConsole: new VirtualConsole(),
    });
    return { ...windowRealm(dom.getInternalVMContext()), close: () => dom.window.close() };
  },
};
