// Node, Deno or Bun itself.
"use strict";

const { addChannels } = require("../channels.cjs");
const { LANGUAGE } = require("../page.cjs");
const { freshRealm, ownRealm } = require("../realm.cjs");
const settings = require("../settings.cjs");

const { setTimeout } = globalThis;

// A new context lacks these.
const FROM_THE_REAL_GLOBAL = [
  ...["setTimeout", "setInterval", "clearTimeout", "clearInterval", "queueMicrotask"],
  ...["performance", "structuredClone", "DOMException", "AbortController", "AbortSignal"],
  ...["EventTarget", "Event", "CustomEvent", "MessageEvent", "MessagePort"],
];
const FEATURES = [
  ...LANGUAGE,
  ...["timers", "queueMicrotask", "clock", "clock-creep", "events", "abort"],
  ...["message-channel", "broadcast-channel", "node", "node-modules", "node-stdio"],
];
// Deno's global is an event target, and a new context's is not.
const FEATURES_OF_THE_REAL_GLOBAL = globalThis.Deno ? ["window-events"] : [];

// Those functions throw and return objects of another realm, which such code could notice.
const LOOKS_AT_REALMS = /instanceof|constructor|[Pp]rototype|__proto__/;

function needsTheRealGlobal({ script, features }) {
  return (
    settings.preload.length > 0 ||
    LOOKS_AT_REALMS.test(script) ||
    features.some((feature) => FEATURES_OF_THE_REAL_GLOBAL.includes(feature))
  );
}

// The timer behind this signal does not keep a runtime alive, but a page would wait for it.
const { timeout } = AbortSignal;
AbortSignal.timeout = function (ms) {
  const signal = timeout.call(this, ms);
  setTimeout(() => signal, Number(ms) + 2);
  return signal;
};

module.exports = {
  features: [...FEATURES, ...FEATURES_OF_THE_REAL_GLOBAL],
  clock: "real",
  hosts: ["html", "node"],
  version: () => globalThis.Deno?.version.deno ?? process.versions.bun ?? process.versions.node,
  open(run) {
    const realm = needsTheRealGlobal(run.request) ? ownRealm() : freshRealm();
    if (!realm.own) for (const name of FROM_THE_REAL_GLOBAL) realm.global[name] = globalThis[name];
    addChannels(realm, run);
    return realm;
  },
};
