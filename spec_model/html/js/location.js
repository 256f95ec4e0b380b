// The global's address. A script can read it, and cannot navigate. Where the page is served from is
// open, but not the names of its files.

const { call } = realm.require("dom/js/bridge.js");

const PARTS = call("html.urls.parts_of", realm.global);

function openUrl(url) {
  if (url.startsWith("data:")) return url;
  const tail = /^(?:http:\/\/[^/]*)?(\/.*[^/])$/.exec(url)?.[1];
  return realm.open("browser", url, { tail, isLong: true });
}

const opened = { __proto__: null };
function part(key) {
  // A page may be opened with any query or fragment.
  const hasTail = !realm.isWindow && (key === "href" || key === "pathname");
  return (opened[key] ??= hasTail ? openUrl(PARTS[key]) : realm.open("browser", PARTS[key]));
}

const refuse = (base, key) => realm.unsupported(`location.${String(key)}`);
function get(base, key) {
  if (key === "toString" || key === Symbol.toPrimitive) return () => `${part("href")}`;
  return realm.primordials.hasOwn(PARTS, key) ? part(key) : refuse(base, key);
}
const ownKeys = () => realm.unsupported("the keys of location");
const location = new Proxy({}, { get, set: refuse, has: refuse, ownKeys });
realm.accessor(
  "location",
  () => (realm.uses("dom"), location),
  () => realm.unsupported("navigation"),
);

return { origin: () => part("origin"), openUrl };
