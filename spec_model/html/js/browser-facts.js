// What libraries ask of the browser as they load, and that has no bearing on order. It is all open.

const open = (value, facts) => () => realm.open("browser", value, facts);

// A global of which the model has only these members.
function expose(name, members) {
  const refuse = (_, key = "members") => realm.unsupported(`${name}.${String(key)}`);
  const get = (_, key) =>
    realm.primordials.hasOwn(members, key) ? members[key]() : refuse(_, key);
  const object = new Proxy({}, { __proto__: null, get, has: refuse, set: refuse, ownKeys: refuse });
  realm.accessor(name, () => (realm.uses("platform-globals"), object), undefined);
}

const userAgent = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)";
expose("navigator", {
  hardwareConcurrency: open(4, { least: 1, most: Infinity, whole: true }),
  language: open("en-US", { isLong: true }),
  platform: open("Linux x86_64"),
  product: () => "Gecko",
  scheduling: open(undefined, { unknown: true }),
  userAgent: open(userAgent, { isLong: true }),
  vendor: open(""),
});

const uuid = () => realm.open("random", "00000000-0000-4000-8000-000000000000", { isLong: true });
expose("crypto", { randomUUID: () => uuid });

// A policy's only use is for markup and scripts, which the model does not take.
expose("trustedTypes", {
  createPolicy: () => () =>
    realm.require("ecma262/engine/js/guards.js").opaque("a policy", "object"),
});
