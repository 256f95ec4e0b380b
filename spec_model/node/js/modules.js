// The built-in modules that the model has.
(function (realm) {
  "use strict";
  const { partial } = realm.require("node/js/partial.js");

  const promises = () => load("timers/promises");
  const makers = {
    __proto__: null,
    process: () => realm.require("node/js/process.js"),
    fs: () => partial("fs", realm.require("node/js/fs.js")),
    timers: () =>
      partial("timers", {
        ...realm.require("node/js/timers.js"),
        get promises() {
          return promises();
        },
      }),
    "timers/promises": () =>
      partial("timers/promises", realm.require("node/js/timers-promises.js")),
  };
  const loaded = { __proto__: null };

  function load(specifier) {
    for (const name in makers) {
      if (specifier === name || specifier === `node:${name}`)
        return (loaded[name] ??= makers[name]());
    }
    realm.unsupported(`the module ${specifier}`);
  }
  return { load };
});
