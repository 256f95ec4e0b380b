// Which pairs a sort compares, and in what order, is up to the engine. That steers unless the
// comparator has no effect and is consistent.

const { apply } = realm.primordials;
const ORDER = { cause: "the order in which a sort compares" };

function sort(method, array, args) {
  const compare = args.length ? args[0] : undefined;
  if (typeof compare !== "function") return apply(method, array, args);
  if (!realm.openValues) return (realm.open("sort"), apply(method, array, args));
  const { begin, end } = realm.require("ecma262/engine/js/watches.js");
  const watch = begin(ORDER);
  const checked = (a, b) => {
    const order = +compare(a, b);
    // While the watch lasts, the comparator has had no effect, so it can be asked again.
    if (realm.runtime.watch === watch) {
      const reverse = +compare(b, a);
      if (order > 0 !== reverse < 0 || order < 0 !== reverse > 0) realm.runtime.effect();
    }
    return order;
  };
  try {
    return apply(method, array, [checked]);
  } finally {
    end(watch);
  }
}

for (const name of ["sort", "toSorted"]) {
  const method = new Proxy(Array.prototype[name], { __proto__: null, apply: sort });
  realm.define(name, method, Array.prototype);
}
