// https://nodejs.org/docs/v24.19.0/api/fs.html
// No file is touched. What one holds is an open value, and so is whether an operation succeeds,
// unless it reads the script.

const { host, factsOf } = realm;
const startsWith = realm.primordials.uncurry(String.prototype.startsWith);
const { validateFunction, invalidArgument } = realm.require("node/js/partial.js");
const paths = realm.require("node/js/paths.js");
const CONTENT = "(the file's content)";
const OUTCOME = "whether a file can be read or written";
const ENCODING = /^(?:utf-?8|utf-?16le|ucs-?2|ascii|latin1|binary|base64|base64url|hex)$/i;

function anything() {
  realm.send("opened", "anything");
  return realm.openValues?.anything("file");
}

function contentOf(isText, isSure) {
  if (!isText) return anything();
  return realm.open("file", CONTENT, isSure ? { isLong: true } : { unknown: true });
}

// The arguments of each before its options, whether it changes files, and what it gives.
const OPERATIONS = {
  __proto__: null,
  readFile: { takes: ["path"], result: contentOf },
  readdir: { takes: ["path"], result: anything },
  stat: { takes: ["path"], result: anything },
  writeFile: { takes: ["path", "data"], changes: true },
  appendFile: { takes: ["path", "data"], changes: true },
  copyFile: { takes: ["path", "path"], changes: true },
  rename: { takes: ["path", "path"], changes: true },
  unlink: { takes: ["path"], changes: true },
};

function checkArgument(name, kind, argument) {
  const facts = factsOf(argument);
  if (facts?.unknown) realm.steer(facts.cause);
  if (kind === "data" && facts?.label === "file") return;
  const value = facts ? facts.value : argument;
  if (value == null) throw invalidArgument(`The ${kind} must be a string`);
  if (typeof value !== "string") realm.unsupported(`fs.${name} with a ${kind} that is no string`);
  if (kind === "path" && OPERATIONS[name].changes) {
    if (paths.isOwn(argument)) realm.unsupported(`fs.${name} on the script itself`);
    if (startsWith(value, "/dev/")) realm.unsupported(`fs.${name} on a device`);
  }
}

// Checks the arguments. `isSure` says that the operation cannot fail.
function prepare(name, args) {
  const { takes, result } = OPERATIONS[name];
  for (let i = 0; i < takes.length; i++) checkArgument(name, takes[i], args[i]);
  const options = realm.exact(args[takes.length]);
  if (options?.signal) realm.unsupported(`fs.${name} with a signal`);
  const encoding = realm.exact(typeof options === "string" ? options : options?.encoding);
  if (encoding && !ENCODING.test(encoding)) realm.unsupported(`the encoding ${encoding}`);
  const isSure = name === "readFile" && paths.isOwn(args[0]) && (options?.flag ?? "r") === "r";
  const label = name === "readFile" ? "file read" : `fs.${name}`;
  return {
    isSure,
    result: result && (() => result(!!encoding, isSure)),
    start: (done) => host("read_file", done, isSure, label),
  };
}

const withCallback =
  (name) =>
  (...args) => {
    const count = OPERATIONS[name].takes.length;
    const callback = validateFunction(args[count + 1] || args[count]);
    const { isSure, result, start } = prepare(name, args);
    start(() => {
      const error = isSure ? null : realm.open("file", null, { unknown: true });
      if (result) callback(error, result());
      else callback(error);
    });
  };

const blocking =
  (name) =>
  (...args) => {
    const { isSure, result } = prepare(name, args);
    if (!isSure) realm.steer(OUTCOME);
    return result?.();
  };

const promised =
  (name) =>
  (...args) => {
    realm.uses("promises");
    const { promise, resolve, reject } = realm.require("ecma262/js/promise.js").newCapability();
    const line = realm.require("ecma262/engine/js/lines.js").current();
    try {
      const { isSure, result, start } = prepare(name, args);
      start(() => {
        // Even if nobody looks at the promise, since a rejection would end the process.
        if (!isSure) realm.steer(OUTCOME, line);
        // Node's own awaits come first. Only jobs that an exception left behind could count them.
        if (host("has_jobs")) realm.steer("how many microtasks fs/promises takes", line);
        resolve(result?.());
      });
    } catch (error) {
      // This too passes through Node's own awaits.
      realm.steer("how many microtasks fs/promises takes", line);
      reject(realm.caught(error));
    }
    return promise;
  };

const fs = { existsSync: (path) => paths.isOwn(path) || (realm.steer(OUTCOME), true) };
const promises = {};
for (const name in OPERATIONS) {
  fs[name] = withCallback(name);
  fs[`${name}Sync`] = blocking(name);
  promises[name] = promised(name);
}
return { fs, promises };
