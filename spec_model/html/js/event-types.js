// The kinds of event that the model fires.

const { interfaces } = realm.require("dom/js/bridge.js");
const { any, boolean, enumeration, instance, nullable, object, optional, sequence } =
  realm.require("dom/js/conversions.js");
const { string, unsignedLong, usvString } = realm.require("dom/js/conversions.js");
const { Event, eventInterface } = realm.require("dom/js/events.js");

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
  (field, key) => realm.require("html/js/error-info.js").errorInfo(field, key),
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
// Each event has a copy of its own, and one list of ports.
const contents = new WeakMap();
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
    if (key === "origin" && field("has_origin")) {
      return realm.require("html/js/location.js").origin();
    }
    if (key !== "data" && key !== "ports") return "";
    if (!contents.has(event)) {
      const { deserialize } = realm.require("html/js/structured-clone.js");
      const ports = Object.freeze(field("ports"));
      contents.set(event, {
        ports,
        data: deserialize(field("serialized"), ports, field("is_own")),
      });
    }
    return contents.get(event)[key];
  },
);

const UIEvent = eventInterface("UIEvent", Event, null, {});
eventInterface("PointerEvent", eventInterface("MouseEvent", UIEvent, "dom", {}), "dom", {});
eventInterface("ProgressEvent", Event, "xhr", {});
eventInterface("PageTransitionEvent", Event, "page-load", { persisted: boolean });
const previousPriority = enumeration("user-blocking", "user-visible", "background");
eventInterface("TaskPriorityChangeEvent", Event, "scheduler", { previousPriority });
