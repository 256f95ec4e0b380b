// What the two DOM emulators have in common.
"use strict";

const { LANGUAGE, SURVIVES } = require("./page.cjs");
const { realmOf } = require("./realm.cjs");

exports.DOM_FEATURES = [
  ...LANGUAGE,
  ...SURVIVES,
  ...["timers", "queueMicrotask", "clock", "clock-creep", "window", "abort"],
  ...["events", "window-events", "error-events", "dom", "mutation-observers"],
  ...["window-messages", "animation-frames"],
];

exports.markup = (run) =>
  `<!doctype html><html><head></head><body>${run.request.html}</body></html>`;

/** The program starts from one of the window's own timers, so the window reports its exception. */
exports.windowRealm = (context) => {
  const realm = realmOf(context);
  const { setTimeout } = realm.global;
  return { ...realm, enter: (start) => setTimeout.call(realm.global, start, 0) };
};
