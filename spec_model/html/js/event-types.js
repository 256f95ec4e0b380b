// The kinds of event that the model fires.

const { get, interfaces, is } = realm.require("dom/js/bridge.js");
const { any, boolean, enumeration, instance, nullable, object, optional, sequence } =
  realm.require("dom/js/conversions.js");
const { string, unsignedLong, usvString } = realm.require("dom/js/conversions.js");
const { Event, eventInterface } = realm.require("dom/js/events.js");

// Each browser has its own words and positions.
function errorInfo(error, key) {
  if (key === "filename") return realm.open("browser", "script");
  if (key !== "message") return realm.open("position", 1, { whole: true });
  const { headline } = realm.require("ecma262/engine/js/errors.js");
  const { name, message } = realm.primordials.isError(error) ? headline(error) : {};
  const text = name ? `${name}: ${message}` : Object(error) === error ? "exception" : String(error);
  return realm.open("message", `Uncaught ${text}`, { isLong: true });
}

const ErrorEvent = eventInterface(
  "ErrorEvent",
  Event,
  "error-events",
  {
    colno: unsignedLong,
    error: any,
    filename: optional(usvString, ""),
    lineno: unsignedLong,
    message: optional(string, ""),
  },
  (field, key) => (key === "error" ? field(key) : errorInfo(field("error"), key)),
);

eventInterface(
  "PromiseRejectionEvent",
  Event,
  "rejection-events",
  { promise: object, reason: any },
  (field, key) => field("rejection")[key],
);

const NO_PORTS = Object.freeze([]);
const port = (value) => instance(interfaces.MessagePort)(value);
// Each event has a copy of its own.
const deserialized = new WeakMap();
eventInterface(
  "MessageEvent",
  Event,
  "events",
  {
    data: optional(any, null),
    lastEventId: optional(string, ""),
    origin: optional(usvString, ""),
    ports: optional((value) => Object.freeze(sequence(port)(value)), NO_PORTS),
    source: nullable((value) => (value === realm.global ? value : port(value))),
  },
  (field, key, event) => {
    if (key === "source") return field(key);
    if (key === "origin" && !is(get(event, "target"), interfaces.MessagePort)) {
      return realm.require("html/js/location.js").origin();
    }
    if (key !== "data") return key === "ports" ? NO_PORTS : "";
    const { clone } = realm.require("html/js/structured-clone.js");
    if (!deserialized.has(event)) deserialized.set(event, clone(field(key)));
    return deserialized.get(event);
  },
);

const UIEvent = eventInterface("UIEvent", Event, null, {});
eventInterface("PointerEvent", eventInterface("MouseEvent", UIEvent, "dom", {}), "dom", {});
eventInterface("ProgressEvent", Event, "xhr", {});
eventInterface("PageTransitionEvent", Event, "page-load", { persisted: boolean });
const previousPriority = enumeration("user-blocking", "user-visible", "background");
eventInterface("TaskPriorityChangeEvent", Event, "scheduler", { previousPriority });

return { ErrorEvent };
