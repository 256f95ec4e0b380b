// URLSearchParams, for reading a query. It is how a worker is often told what to do.

const { brands, call, expect, expose } = realm.require("dom/js/bridge.js");
const { isObject, usvString } = realm.require("dom/js/conversions.js");
const { create, declare } = realm.require("dom/js/interfaces.js");

// For each, a function that gives its query.
const queries = new WeakMap();
const pairsOf = (params) =>
  call("html.urls.pairs_in", usvString(queries.get(expect(params, URLSearchParams))()));
const valuesOf = (params, name) =>
  pairsOf(params)
    .filter((pair) => pair[0] === name)
    .map((pair) => pair[1]);

class URLSearchParams {
  constructor(init = "") {
    if (isObject(init)) realm.unsupported("URLSearchParams from an object");
    queries.set(this, () => init);
    brands.set(this, URLSearchParams);
  }
  get(name) {
    return valuesOf(this, usvString(name))[0] ?? null;
  }
  getAll(name) {
    return valuesOf(this, usvString(name));
  }
  has(name, value = undefined) {
    return valuesOf(this, usvString(name)).some(
      (each) => value === undefined || each === usvString(value),
    );
  }
  [Symbol.iterator]() {
    return pairsOf(this).values();
  }
  toString() {
    realm.unsupported("URLSearchParams.toString");
  }
}
expose("URLSearchParams", declare(URLSearchParams), "platform-globals");

function of(query) {
  const params = create(URLSearchParams);
  queries.set(params, query);
  return params;
}

return { of };
