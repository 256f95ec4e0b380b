// What libraries ask of the browser as they load, and that has no bearing on order. It is all open.

const open = (value, facts) => () => realm.open("browser", value, facts);

// A global of which the model has only these members.
function expose(name, className, members) {
  const refuse = (_, key = "members") => realm.unsupported(`${name}.${String(key)}`);
  members[Symbol.toStringTag] = () => className;
  const get = (_, key) =>
    realm.primordials.hasOwn(members, key) ? members[key]() : refuse(_, key);
  const object = new Proxy({}, { __proto__: null, get, has: refuse, set: refuse, ownKeys: refuse });
  realm.require("ecma262/engine/js/guards.js").classNames.set(object, className);
  realm.accessor(name, () => (realm.uses("platform-globals"), object), undefined);
}

const userAgent = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)";
const inAWindow = (member) => (realm.isWindow ? member : () => undefined);
expose("navigator", realm.isWindow ? "Navigator" : "WorkerNavigator", {
  appCodeName: () => "Mozilla",
  appName: () => "Netscape",
  appVersion: open(userAgent.slice(8), { isLong: true }),
  onLine: () => (realm.steer("whether the browser is online"), true),
  hardwareConcurrency: open(4, { least: 1, most: Infinity, whole: true }),
  language: open("en-US", { isLong: true }),
  platform: open("Linux x86_64"),
  product: () => "Gecko",
  scheduling: inAWindow(open(undefined, { unknown: true })),
  userAgent: open(userAgent, { isLong: true }),
  userAgentData: open(undefined, { unknown: true }),
  vendor: inAWindow(open("")),
});

const uuid = () => realm.open("random", "00000000-0000-4000-8000-000000000000", { isLong: true });
expose("crypto", "Crypto", { randomUUID: () => uuid });

// A policy's only use is for markup and scripts, which the model does not take.
expose("trustedTypes", "TrustedTypePolicyFactory", {
  createPolicy: () => () =>
    realm.require("ecma262/engine/js/guards.js").opaque("a policy", "object"),
});
