// What an ES module's imports, import.meta and top-level await reach.

const { host } = realm;
const { Proxy } = realm.primordials;
const { partial } = realm.require("node/js/partial.js");
const { load } = realm.require("node/js/modules.js");
const paths = realm.require("node/js/paths.js");

const meta = partial("import.meta", {
  get filename() {
    return paths.filename();
  },
  get dirname() {
    return paths.dirname();
  },
});

function namespace(specifier) {
  const exports = load(specifier);
  const target = { __proto__: null };
  return new Proxy(target, {
    __proto__: null,
    get: (_, key) => (key === "default" ? exports : exports[key]),
    has: (_, key) => key === "default" || key in exports,
    ownKeys: () => realm.unsupported(`the list of the exports of ${specifier}`),
  });
}

function evaluated(promise) {
  host("module_state", true);
  realm.require("ecma262/js/promise.js").PerformPromiseThen(
    promise,
    () => host("module_state", false),
    (value) => host("module_state", false, { value }),
  );
}

return { namespace, meta: () => meta, evaluated };
