// Built-ins whose result depends on the engine or the locale. Calling one is reported as unfixed.
(function (realm) {
  "use strict";
  const { apply } = realm.primordials;
  const { stackOf } = realm.require("ecma262/js/errors.js");

  function report(owner, name, cause) {
    const original = owner[name];
    const reporting = (target, thisValue, args) => {
      realm.unfixed(cause);
      return apply(target, thisValue, args);
    };
    realm.define(name, new Proxy(original, { __proto__: null, apply: reporting }), owner);
  }

  report(Number.prototype, "toLocaleString", "the locale");
  report(Array.prototype, "toLocaleString", "the locale");
  report(String.prototype, "localeCompare", "the locale");
  report(String.prototype, "toLocaleLowerCase", "the locale");
  report(String.prototype, "toLocaleUpperCase", "the locale");

  realm.define(
    "captureStackTrace",
    function captureStackTrace(object) {
      const get = () => stackOf(object);
      realm.accessor("stack", get, (value) => realm.define("stack", value, object), object);
    },
    Error,
  );
});
