// The model's console, with the one method that most scripts need. whole-console.js adds the rest.
// The host gets a line that every console prints alike as text, and any other as printed.js has it.

const { uncurry } = realm.primordials;
const includes = uncurry(String.prototype.includes);
const wellFormed = uncurry(String.prototype.toWellFormed);

// The line, if it is only simple values joined by spaces.
function plain(args) {
  let text = "";
  for (let i = 0; i < args.length; i++) {
    const value = args[i];
    const type = typeof value;
    const simple =
      type === "string"
        ? i > 0
          ? typeof args[0] === "string"
          : args.length === 1 || !includes(value, "%")
        : type === "number"
          ? 1 / value !== -1 / 0
          : type === "boolean" || type === "undefined" || value === null;
    if (!simple) return undefined;
    text += i ? ` ${value}` : value;
  }
  return text;
}

function print(args, how) {
  // A proxy's trap or an error's getter has run.
  if (realm.isPrinting) realm.steer("what a console reads of an object");
  // Chromium prints nothing for no arguments.
  how ??= args.length ? undefined : { stream: "blank" };
  const text = how ? undefined : plain(args);
  if (text !== undefined && !includes(text, "\0")) return void realm.host("print", text);
  realm.isPrinting = true;
  let entry;
  try {
    entry = realm.require("ecma262/engine/js/printed.js").describe(args, how ?? {});
  } finally {
    realm.isPrinting = false;
  }
  realm.host("print_entry", wellFormed(entry));
}

const console = { log: (...args) => print(args) };
realm.define("console", console);
return { console, print };
