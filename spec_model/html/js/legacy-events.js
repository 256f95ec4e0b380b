// document.createEvent: https://dom.spec.whatwg.org/#dom-document-createevent

const { error, interfaceObjects, interfaces } = realm.require("dom/js/bridge.js");
const { Event, eventInterface, uninitialized } = realm.require("dom/js/events.js");
realm.require("html/js/event-types.js");
realm.require("html/js/ui-events.js");

const { CustomEvent, FocusEvent, KeyboardEvent, MessageEvent, MouseEvent, UIEvent } = interfaces;
const KINDS = {
  __proto__: null,
  events: Event,
  htmlevents: Event,
  svgevents: Event,
  mouseevents: MouseEvent,
  uievents: UIEvent,
};

// Of these, the model has only what they inherit.
const bare = (Parent, ...names) =>
  names.map((name) => eventInterface(`${name}Event`, Parent, null, {}));
for (const Interface of [
  ...[
    interfaces.CompositionEvent,
    Event,
    CustomEvent,
    FocusEvent,
    KeyboardEvent,
    MessageEvent,
    MouseEvent,
    UIEvent,
  ],
  ...bare(Event, "BeforeUnload", "DeviceMotion", "DeviceOrientation", "HashChange", "Storage"),
  ...bare(UIEvent, "Text"),
  ...bare(MouseEvent, "Drag"),
]) {
  KINDS[Interface.name.toLowerCase()] = Interface;
}

function createEvent(name) {
  const Interface = KINDS[name.toLowerCase()];
  // Each browser has some more, and some only on a device with that kind of input.
  if (!Interface) realm.steer(`whether createEvent takes "${name}"`);
  if (!Interface) throw error("NotSupportedError");
  const event = new (interfaceObjects.get(Interface))("");
  uninitialized.add(event);
  return event;
}

return { createEvent };
