// https://nodejs.org/docs/v24.19.0/api/process.html#a-note-on-process-io
// `write` of stdout and stderr. To a file, a pipe or a terminal it writes at once, and calls back in
// a tick.

const { host, factsOf } = realm;
const { uncurry, defineProperty } = realm.primordials;
const { partial, invalidArgument } = realm.require("node/js/partial.js");
const { print } = realm.require("ecma262/engine/js/console.js");
const slice = uncurry(String.prototype.slice);
const lastIndexOf = uncurry(String.prototype.lastIndexOf);

realm.uses("node-stdio");

// After so many characters a pipe may be full, and a write then has to wait.
const ROOM = 16_384;

// The text before its last line break, if it has one, and the rest.
function cut(text) {
  const facts = factsOf(text);
  const whole = facts ? realm.openValues.templateOf(text) : text;
  const part = (template) =>
    facts && template ? realm.openValues.derive(facts, template, { template }) : template;
  const at = lastIndexOf(whole, "\n");
  if (at < 0) return { rest: text };
  const end = whole[at - 1] === "\r" ? at - 1 : at;
  return { lines: part(slice(whole, 0, end)), rest: part(slice(whole, at + 1)) };
}

function make(name, fd, stream) {
  let written = 0;
  let waiting;

  // Node calls back for successive writes in one tick if they have the same callback, unless the
  // console has written in between.
  function callBack(callback) {
    if (written > ROOM) realm.steer("whether the output is a pipe that is full");
    if (waiting?.callback === callback) {
      realm.steer("whether two writes with one callback share a tick");
      return void waiting.count++;
    }
    const batch = (waiting = { callback, count: 1 });
    host("next_tick", () => {
      waiting = undefined;
      while (batch.count--) callback(null);
    });
  }

  function write(chunk, encoding, callback) {
    if (typeof encoding === "function") callback = encoding;
    else if (encoding && encoding !== "utf8" && encoding !== "utf-8") {
      realm.unsupported(`${name}.write with an encoding`);
    }
    if (factsOf(chunk)?.unknown) {
      const isFile = factsOf(chunk).label === "file";
      chunk = realm.exact(chunk);
      // A file's bytes are written as its text is.
      if (isFile && chunk) chunk = realm.open("file", "(the file's content)");
    }
    const value = factsOf(chunk)?.value ?? chunk;
    if (typeof value === "number") throw invalidArgument("The chunk must be a string");
    if (typeof value !== "string") realm.unsupported(`${name}.write of what is no string`);

    const { lines, rest } = cut(chunk);
    if (rest && stream === "err") realm.unsupported(`${name}.write of a part of a line`);
    if (lines !== undefined) print([lines], stream === "err" ? { stream } : undefined);
    if (rest) print([rest], { end: "" });
    written += value.length;
    if (typeof callback === "function") callBack(callback);
    return written > ROOM ? realm.open("process", true, { unknown: true }) : true;
  }

  const ofTerminal = () => realm.open("process", undefined, { unknown: true });
  const members = {
    fd,
    get isTTY() {
      return ofTerminal();
    },
    get columns() {
      return ofTerminal();
    },
  };
  // Node's console would call the replacement.
  const set = () => realm.unsupported(`replacing ${name}.write`);
  defineProperty(members, "write", { __proto__: null, get: () => write, set });
  return partial(name, members);
}

return { stdout: make("process.stdout", 1, "out"), stderr: make("process.stderr", 2, "err") };
