// What an ErrorEvent says of an error. Each browser has its own words and columns.

const { call } = realm.require("dom/js/bridge.js");
const { headline } = realm.require("ecma262/engine/js/errors.js");
const lines = realm.require("ecma262/engine/js/lines.js");
const { DOMException, isError } = realm.primordials;

function description(error) {
  const isNamed = isError(error) || error instanceof DOMException;
  const { name, message } = isNamed ? headline(error) : {};
  const isObject = Object(error) === error && !realm.factsOf(error);
  const text = name
    ? `${name}: ${message}`
    : isObject
      ? "exception"
      : String(realm.factsOf(error)?.value ?? error);
  const position = call("html.errors.position_of", realm.global, lines.of(error));
  // Some browsers go by where an error was made, and others by where it was thrown.
  position.isCertain &&= isError(error) && !lines.hasMoved(error);
  return { __proto__: null, ...position, text };
}

function member({ text, url, line, isCertain }, key) {
  if (key === "message") return realm.open("message", `Uncaught ${text}`, { isLong: true });
  if (key === "filename") return realm.require("html/js/location.js").openUrl(url);
  if (key === "lineno" && isCertain) return line;
  return realm.open("position", key === "lineno" ? line : 1, { whole: true });
}

// For an event that the model fired, which has either the error or a worker's description of it.
function errorInfo(field, key) {
  if (key === "error") return field("error");
  return member(
    field("description") ? realm.unpack(field("description")) : description(field("error")),
    key,
  );
}

return {
  errorInfo,
  describe: (error) => realm.pack(description(error)),
  throwSyntaxError(message, line) {
    throw realm.throwing(realm.error(SyntaxError, message), line ?? 0);
  },
};
