// The built-in modules that the model has.

const { partial } = realm.require("node/js/partial.js");

const withPromises = (name, members) =>
  partial(name, {
    ...members,
    get promises() {
      return load(`${name}/promises`);
    },
  });
const extra = (make) => () => (realm.uses("node-modules"), make());
const makers = {
  __proto__: null,
  events: extra(() => realm.require("node/js/events.js")),
  fs: () => withPromises("fs", realm.require("node/js/fs.js").fs),
  "fs/promises": extra(() => partial("fs/promises", realm.require("node/js/fs.js").promises)),
  path: extra(() => partial("path", realm.require("node/js/path.js"))),
  perf_hooks: extra(() => partial("perf_hooks", realm.require("ecma262/engine/js/performance.js"))),
  process: () => realm.require("node/js/process.js"),
  timers: () => withPromises("timers", realm.require("node/js/timers.js")),
  "timers/promises": () => partial("timers/promises", realm.require("node/js/timers-promises.js")),
  util: extra(() => partial("util", realm.require("node/js/util.js"))),
};
const loaded = { __proto__: null };

function nameOf(specifier) {
  for (const name in makers) if (specifier === name || specifier === `node:${name}`) return name;
}

function load(specifier) {
  specifier = realm.exact(specifier);
  const name = nameOf(specifier);
  if (name === undefined) realm.unsupported(`the module ${specifier}`);
  return (loaded[name] ??= makers[name]());
}
return { load, nameOf };
