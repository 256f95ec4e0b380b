// The page's address, which is open. A script can read it, and cannot navigate.

// The parts of DOCUMENT_URL in urls.py.
const PARTS = {
  __proto__: null,
  ...{ href: "http://localhost/", origin: "http://localhost", protocol: "http:" },
  ...{ host: "localhost", hostname: "localhost", port: "", pathname: "/", search: "", hash: "" },
};
const opened = { __proto__: null };
const part = (key) => (opened[key] ??= realm.open("browser", PARTS[key]));
const refuse = (base, key) => realm.unsupported(`location.${String(key)}`);
const location = new Proxy(
  {},
  {
    get: (base, key) => (key in PARTS ? part(key) : refuse(base, key)),
    set: refuse,
    has: refuse,
    ownKeys: () => realm.unsupported("the keys of location"),
  },
);
realm.accessor(
  "location",
  () => (realm.uses("dom"), location),
  () => realm.unsupported("navigation"),
);

return { origin: () => part("origin") };
