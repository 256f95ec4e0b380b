// The kinds of event that elements get. Of those that the model fires, some members are open.

const { error, expect, get, interfaces } = realm.require("dom/js/bridge.js");
const { boolean, instance, nullable, optional, string, unsignedLong } =
  realm.require("dom/js/conversions.js");
const { Event, eventInterface, legacyInitializer } = realm.require("dom/js/events.js");

const long = (value) => value | 0;
const short = (value) => (value << 16) >> 16;
const text = optional(string, "");
const target = nullable(instance(interfaces.EventTarget));
const view = nullable((value) => {
  if (value !== realm.global) throw error("TypeError");
  return value;
});
// Browsers disagree on whether a fraction stays.
const coordinate = (value = 0) => {
  if ((value = +value) !== long(value)) realm.unsupported("a coordinate that is not whole");
  return value;
};
const MODIFIERS = { altKey: boolean, ctrlKey: boolean, metaKey: boolean, shiftKey: boolean };
const { altKey, ctrlKey, metaKey, shiftKey } = MODIFIERS;

function ofAClick(field, key, event) {
  if (key in MODIFIERS) return false;
  if (key === "view") return realm.global;
  if (key === "relatedTarget") return null;
  const isFixed = !get(event, "is_trusted") || key === "button" || key === "buttons";
  return isFixed ? 0 : realm.open("browser", 1, { least: -Infinity, most: Infinity });
}

const UIEvent = eventInterface("UIEvent", Event, "dom", { detail: long, view }, ofAClick);
legacyInitializer(UIEvent, { view, detail: long });

eventInterface("FocusEvent", UIEvent, "dom", { relatedTarget: target });

const MouseEvent = eventInterface(
  "MouseEvent",
  UIEvent,
  "dom",
  {
    ...MODIFIERS,
    button: short,
    buttons: (value) => value & 0xffff,
    clientX: coordinate,
    clientY: coordinate,
    relatedTarget: target,
    screenX: coordinate,
    screenY: coordinate,
  },
  ofAClick,
);
legacyInitializer(MouseEvent, {
  ...{ view, detail: long, screenX: long, screenY: long, clientX: long, clientY: long },
  ...{ ctrlKey, altKey, shiftKey, metaKey, button: short, relatedTarget: target },
});
eventInterface("PointerEvent", MouseEvent, "dom", {});
const double = (value = 0) => {
  if (!Number.isFinite((value = +value))) throw error("TypeError");
  return value;
};
eventInterface("WheelEvent", MouseEvent, "dom", {
  deltaMode: unsignedLong,
  deltaX: double,
  deltaY: double,
  deltaZ: double,
});
eventInterface("CompositionEvent", UIEvent, "dom", { data: text });

const KeyboardEvent = eventInterface("KeyboardEvent", UIEvent, "dom", {
  ...MODIFIERS,
  charCode: unsignedLong,
  code: text,
  isComposing: boolean,
  key: text,
  keyCode: unsignedLong,
  location: unsignedLong,
  repeat: boolean,
  which: unsignedLong,
});
// Some browsers give the keyCode for it, whatever the script said.
const givenWhich = Object.getOwnPropertyDescriptor(KeyboardEvent.prototype, "which").get;
function which() {
  const given = realm.primordials.apply(givenWhich, this, []);
  return given === this.keyCode ? given : realm.open("browser", given, { whole: true });
}
realm.accessor("which", which, undefined, KeyboardEvent.prototype);
legacyInitializer(KeyboardEvent, {
  view,
  key: text,
  location: unsignedLong,
  ctrlKey,
  altKey,
  shiftKey,
  metaKey,
});

const submitter = nullable((value) => expect(value, interfaces.HTMLElement));
eventInterface("SubmitEvent", Event, "dom", { submitter });
eventInterface("ToggleEvent", Event, "dom", { newState: text, oldState: text });
