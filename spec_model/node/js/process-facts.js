// What `process` tells of the machine and of how it was started. All of it is open, but for this:
// the script has no arguments.

const { Proxy } = realm.primordials;
const { partial } = realm.require("node/js/partial.js");
const paths = realm.require("node/js/paths.js");

const text = (value) => realm.open("process", value, { isLong: true });
const count = (value) => realm.open("process", value, { least: 1, most: 2 ** 53, whole: true });

// A variable that the script has not set or deleted may hold anything, or nothing.
function environment() {
  const known = { __proto__: null };
  const cause = "an environment variable";
  const get = (_, key) => {
    if (key in known) return known[key];
    if (typeof key === "symbol" || key in Object.prototype) return {}[key];
    return realm.open("process", undefined, { unknown: true, cause });
  };
  const has = (_, key) => (key in known || realm.steer(cause), known[key] !== undefined);
  return new Proxy(known, {
    __proto__: null,
    get,
    has,
    set(_, key, value) {
      known[key] = realm.runtime.text?.(value) ?? `${value}`;
      return true;
    },
    deleteProperty: (_, key) => ((known[key] = undefined), true),
    getOwnPropertyDescriptor: (_, key) =>
      has(_, key) ? realm.primordials.getOwnPropertyDescriptor(known, key) : undefined,
    ownKeys: () => realm.unsupported("the list of the members of process.env"),
  });
}

function memoryUsage() {
  const bytes = () => count(2 ** 22);
  return {
    ...{ rss: bytes(), heapTotal: bytes(), heapUsed: bytes() },
    ...{ external: bytes(), arrayBuffers: bytes() },
  };
}
memoryUsage.rss = () => count(2 ** 22);

const { execPath } = paths;
// Each is made when it is first asked for.
return {
  argv: () => [execPath(), paths.filename()],
  execPath,
  env: environment,
  cwd: () => paths.cwd,
  memoryUsage: () => memoryUsage,
  pid: () => count(1000),
  ppid: () => count(999),
  title: () => text("node"),
  platform: () => text("linux"),
  arch: () => text("x64"),
  version: () => text("v24.19.0"),
  versions: () => partial("process.versions", { node: text("24.19.0"), v8: text("13.6") }),
};
