// The kinds of event that the model fires.

const { interfaces } = realm.require("dom/js/bridge.js");
const { any, boolean, enumeration, instance, nullable, object, optional, sequence } =
  realm.require("dom/js/conversions.js");
const { string, unsignedLong, usvString } = realm.require("dom/js/conversions.js");
const { Event, eventInterface, legacyInitializer } = realm.require("dom/js/events.js");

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
// In the order of initMessageEvent's arguments.
const MESSAGE = {
  data: optional(any, null),
  origin: optional(usvString, ""),
  lastEventId: optional(string, ""),
  source: nullable((value) => (value === realm.global ? value : port(value))),
  ports: optional((value) => Object.freeze(sequence(port)(value)), NO_PORTS),
};
const { data, lastEventId, origin, ports, source } = MESSAGE;
// Each event has a copy of its own, and one list of ports.
const contents = new WeakMap();
const MessageEvent = eventInterface(
  "MessageEvent",
  Event,
  "events",
  { data, lastEventId, origin, ports, source },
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
legacyInitializer(MessageEvent, MESSAGE);

eventInterface("ProgressEvent", Event, "xhr", {});
eventInterface("PageTransitionEvent", Event, "page-load", { persisted: boolean });
const previousPriority = enumeration("user-blocking", "user-visible", "background");
eventInterface("TaskPriorityChangeEvent", Event, "scheduler", { previousPriority });
