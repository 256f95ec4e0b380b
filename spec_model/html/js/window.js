// The global object's own names, and two that cost nothing until a script reads them.

const { global } = realm;

function replaceable(name, feature, read) {
  realm.replaceable(name, () => (realm.uses(feature), read()));
}

// A worker's cannot be replaced.
if (realm.isWindow) replaceable("self", "window", () => global);
else realm.accessor("self", () => global, undefined);
replaceable("DOMException", "events", () => realm.primordials.DOMException);
if (!realm.isWindow) return;

realm.accessor("window", () => (realm.uses("window"), global), undefined);

// What `this.name` finds in a method that was passed to a timer. It holds only strings.
let name;
realm.accessor(
  "name",
  () => name ?? (realm.uses("dom"), ""),
  (value) => {
    if (typeof value !== "string") realm.uses("dom");
    name = `${value}`;
  },
);

replaceable("event", "window-events", () => {
  return realm.require("dom/js/bridge.js").get(global, "current_event") ?? undefined;
});
