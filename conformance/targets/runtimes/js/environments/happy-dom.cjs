"use strict";

const { pathToFileURL } = require("node:url");
const { silentConsole } = require("../console.cjs");
const { mainOf } = require("../packages.cjs");
const { DOM_FEATURES, markup, windowRealm } = require("../window.cjs");

const SETTINGS = {
  disableJavaScriptFileLoading: true,
  disableCSSFileLoading: true,
  navigation: { disableMainFrameNavigation: true, disableChildFrameNavigation: true },
};

let Window;

module.exports = {
  features: DOM_FEATURES,
  clock: "real",
  async load() {
    ({ Window } = await import(pathToFileURL(mainOf())));
  },
  open(run) {
    const window = new Window({
      url: "http://localhost/",
      console: silentConsole,
      settings: SETTINGS,
    });
    window.document.write(markup(run));
    return { ...windowRealm(window), close: () => window.happyDOM.close() };
  },
};
