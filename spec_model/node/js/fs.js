// https://nodejs.org/docs/v24.19.0/api/fs.html#fsreadfilepath-options-callback
// No file is read. The callback gets no error and a stand-in, which is unfixed once it is touched.
(function (realm) {
  "use strict";
  const { host } = realm;
  const { Proxy, Reflect, Symbol } = realm.primordials;
  const { validateFunction, invalidArgument } = realm.require("node/js/partial.js");
  const paths = realm.require("node/js/paths.js");
  const CONTENT = "(the file's content)";
  const touch = () => realm.unfixed("the content of a file");

  function standIn(isText) {
    const traps = {
      __proto__: null,
      get(_, key) {
        // Resolving a promise looks for `then`, which neither a string nor a Buffer has.
        if (key === "then") return undefined;
        touch();
        if (key === Symbol.toPrimitive) return () => CONTENT;
        if (!isText && key !== "toString" && key !== "length" && typeof key === "string") {
          realm.unsupported(`a Buffer's ${key}`);
        }
        const value = CONTENT[key];
        return typeof value === "function" ? value.bind(CONTENT) : value;
      },
    };
    for (const trap in { has: 0, ownKeys: 0, getPrototypeOf: 0, getOwnPropertyDescriptor: 0 }) {
      traps[trap] = (target, key) => (touch(), Reflect[trap](target, key));
    }
    return new Proxy({}, traps);
  }

  function readFile(path, options, callback) {
    callback ||= options;
    validateFunction(callback);
    if (path == null) throw invalidArgument("The path must be a string");
    if (typeof path !== "string") realm.unsupported("fs.readFile with a path that is no string");
    if (options?.signal || options?.flag) realm.unsupported("fs.readFile with a signal or a flag");
    const isText = typeof options === "string" || !!options?.encoding;
    const exists = paths.isOwn(path);
    const done = () => {
      if (!exists && callback.length) realm.unfixed("whether a file exists");
      if (isText && callback.length > 1 && host("looks_closely")) touch();
      callback(null, standIn(isText));
    };
    host("read_file", done, exists);
  }

  return { readFile };
});
