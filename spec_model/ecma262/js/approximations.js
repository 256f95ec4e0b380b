// Where the standard leaves the engine free: the last digits of most Math functions, and which
// pairs a sort compares.
(function (realm) {
  "use strict";
  const { apply, ownKeys, uncurry } = realm.primordials;
  const exec = uncurry(RegExp.prototype.exec);

  function replace(owner, name, steps) {
    realm.define(name, new Proxy(owner[name], { __proto__: null, apply: steps }), owner);
  }

  const names = ownKeys(Math);
  for (let i = 0; i < names.length; i++) {
    if (typeof names[i] !== "string" || !exec(/sin|cos|tan|exp|log|pow|cbrt|hypot/, names[i])) {
      continue;
    }
    replace(Math, names[i], (method, thisValue, args) => {
      const result = apply(method, thisValue, args);
      if (result % 1) realm.unfixed("the last digits of a Math function");
      return result;
    });
  }

  // Only a comparator that merely compares, and does so consistently, sorts alike everywhere.
  function sort(method, array, args) {
    const compare = args.length ? args[0] : undefined;
    if (typeof compare !== "function") return apply(method, array, args);
    const watched = (a, b) => {
      const printed = realm.printed;
      const order = compare(a, b);
      if (typeof order !== "number" || realm.printed !== printed) {
        realm.unfixed("the order in which a sort compares");
      }
      return order;
    };
    return apply(method, array, [watched]);
  }
  replace(Array.prototype, "sort", sort);
  replace(Array.prototype, "toSorted", sort);
});
