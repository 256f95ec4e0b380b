// https://console.spec.whatwg.org/
(function (realm) {
  "use strict";
  const { uncurry, stringify } = realm.primordials;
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
          ? i > 0 || args.length === 1 || !includes(value, "%")
          : type === "number"
            ? 1 / value !== -1 / 0
            : type === "boolean" || type === "undefined" || value === null;
      if (!simple) return undefined;
      text += i ? ` ${value}` : value;
    }
    return text;
  }

  function print(args, stream) {
    let text = plain(args);
    let fixed = -1;
    realm.printed = args;
    // Printing while formatting: a proxy's trap or an error's getter has run.
    if (realm.quiet) realm.send("unfixed", "what a console reads of an object");
    if (text === undefined) ({ text, fixed } = realm.require("ecma262/js/format.js").line(args));
    if (!includes(text, "\0")) realm.host("print", text, fixed, stream);
    else realm.host("_print_packed", stringify(wellFormed(text)), fixed, stream);
  }

  const console = {
    log: (...args) => print(args, "out"),
    info: (...args) => print(args, "out"),
    debug: (...args) => print(args, "out"),
    warn: (...args) => print(args, "err"),
    error: (...args) => print(args, "err"),
  };
  realm.define("console", console);
  return { console };
});
