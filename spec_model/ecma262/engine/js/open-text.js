// Built-ins whose result depends on the engine or the locale. Each gives an open value.

const { apply } = realm.primordials;
const { stackOf } = realm.require("ecma262/engine/js/errors.js");

function open(owner, name, facts = undefined) {
  const steps = (target, thisValue, args) =>
    realm.open("locale", apply(target, thisValue, args), facts);
  realm.define(name, new Proxy(owner[name], { __proto__: null, apply: steps }), owner);
}

open(Number.prototype, "toLocaleString", { shape: "piece" });
open(Array.prototype, "toLocaleString");
open(String.prototype, "localeCompare");
open(String.prototype, "toLocaleLowerCase");
open(String.prototype, "toLocaleUpperCase");

realm.define(
  "captureStackTrace",
  function captureStackTrace(object) {
    const get = () => stackOf(object);
    realm.accessor("stack", get, (value) => realm.define("stack", value, object), object);
  },
  Error,
);
