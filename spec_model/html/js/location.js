// The global's address. A script can read it, and cannot navigate. Where the page is served from is
// open, but not the names of its files.

const { call } = realm.require("dom/js/bridge.js");
const { usvString } = realm.require("dom/js/conversions.js");
const { classNames } = realm.require("ecma262/engine/js/guards.js");

const PARTS = call("html.urls.parts_of_the_location", realm.global);

// Whatever it is, it leads to the same file. So loading it does not steer.
function openUrl(url, hasTail = true) {
  if (!/^(blob:)?http:\/\/localhost\//.test(url)) return url;
  const tail = hasTail ? /^http:\/\/[^/]*(\/.*[^/])$/.exec(url)?.[1] : undefined;
  return realm.open("browser", url, { tail, isLong: true, isUrl: true });
}

// A part of a URL on the page's server, or of one that the browser has made up.
function openPart(parts, key) {
  if (key === "href") return openUrl(parts.href);
  const isOwn = /^(blob:)?http:\/\/localhost\//.test(parts.href);
  const isBlob = parts.protocol === "blob:";
  const isOpen = isBlob ? /^(origin|pathname)$/.test(key) : !/^(search|hash)$/.test(key);
  const tail = key === "pathname" && !isBlob ? parts.pathname : undefined;
  return isOwn && isOpen ? realm.open("browser", parts[key], { tail }) : parts[key];
}

const opened = { __proto__: null };
function part(key) {
  if (!realm.isWindow) return (opened[key] ??= openPart(PARTS, key));
  // A page may be opened with any query or fragment.
  return (opened[key] ??=
    key === "href" ? openUrl(PARTS.href, false) : realm.open("browser", PARTS[key]));
}

const className = realm.isWindow ? "Location" : "WorkerLocation";
const refuse = (base, key) => realm.unsupported(`location.${String(key)}`);
function get(base, key) {
  if (key === Symbol.toStringTag) return className;
  if (key === Symbol.toPrimitive) return () => `${part("href")}`;
  if (key === "toString") return () => part("href");
  if (realm.primordials.hasOwn(PARTS, key)) return part(key);
  return realm.isWindow || key in Object.prototype ? refuse(base, key) : undefined;
}
const ownKeys = () => realm.unsupported("the keys of location");
// A worker's cannot be changed.
const set = realm.isWindow ? refuse : (base, key) => !(key in PARTS) && refuse(base, key);
const location = new Proxy({}, { get, set, has: refuse, ownKeys });
classNames.set(location, className);
const navigate = realm.isWindow ? () => realm.unsupported("navigation") : undefined;
realm.accessor("location", () => (realm.uses("dom"), location), navigate);

// For each object that stands for a URL, a function that gives its text.
const hrefs = new WeakMap().set(location, () => part("href"));
const hrefOf = (value) => (hrefs.has(value) ? hrefs.get(value)() : value);

// In place of a conversion to a string, for a URL that is to be loaded or resolved.
const urlOf = (value) => usvString(realm.loadable(value));
realm.loadable = (value) => {
  const facts = realm.factsOf((value = hrefOf(value)));
  return facts?.isUrl ? facts.value : value;
};

function storableUrl(value) {
  const facts = realm.factsOf((value = hrefOf(value)));
  return facts?.isUrl ? realm.require("dom/js/stored-text.js").storableUrl(facts) : `${value}`;
}

function baseUrl(global) {
  const url = call("dom.bridge.get", global, "api_base_url");
  return url === PARTS.href ? part("href") : openUrl(url);
}

return {
  baseUrl,
  ...{ location, href: () => part("href"), origin: () => part("origin") },
  ...{ hrefs, hrefOf, openPart, openUrl, storableUrl, urlOf },
};
