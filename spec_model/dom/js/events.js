// Bindings for EventTarget, Event and CustomEvent. The algorithms are in events.py.

const { global } = realm;
const bridge = realm.require("dom/js/bridge.js");
const { call, callback, construct, error, expect, get, interfaceObjects, is, put } = bridge;
const { any, boolean, dictionary, isObject, nullable, object, optional } =
  realm.require("dom/js/conversions.js");
const { constants, declare, operation } = realm.require("dom/js/interfaces.js");

const ordinaryHasInstance = realm.primordials.uncurry(Function.prototype[Symbol.hasInstance]);
const targetOf = (thisValue) => expect(thisValue ?? global, EventTarget);

const listenerCallback = nullable((value) => callback(object(value)));
const listenerOptions = dictionary({
  capture: boolean,
  once: boolean,
  passive: optional(boolean),
  signal: optional((signal) => expect(signal, bridge.interfaces.AbortSignal)),
});

class EventTarget {
  constructor() {
    construct(this, "dom.events.EventTarget", global);
  }

  addEventListener(type, listener, options = undefined) {
    const target = targetOf(this);
    type = `${type}`;
    listener = listenerCallback(listener);
    const { capture, once, passive, signal } = listenerOptions(
      isObject(options) ? options : { __proto__: null, capture: options },
    );
    call("html.listeners.note_listener", target, type, capture);
    call("dom.events.add_event_listener", target, type, listener, capture, passive, once, signal);
  }

  removeEventListener(type, listener, options = undefined) {
    const target = targetOf(this);
    type = `${type}`;
    listener = listenerCallback(listener);
    const capture = boolean(isObject(options) ? options.capture : options);
    call("dom.events.remove_event_listener", target, type, listener, capture);
  }

  dispatchEvent(event) {
    const target = targetOf(this);
    if (target === global) realm.uses("window-events");
    if (uninitialized.has(expect(event, Event))) throw error("InvalidStateError");
    return bridge.run("dom.events.dispatch_event", target, event);
  }

  // The global object inherits from this class's prototype, and scripts get a proxy for that.
  static [Symbol.hasInstance](value) {
    if (value === global) return this === interfaceObjects.get(EventTarget);
    return ordinaryHasInstance(this, value);
  }
}
declare(EventTarget);
realm.primordials.setPrototypeOf(realm.globalPrototype, EventTarget.prototype);

// An interface that extends EventTarget and makes its own Python object, or has no constructor.
function Target() {
  return Object.create(new.target.prototype);
}
Target.prototype = EventTarget.prototype;
class Unconstructible extends Target {
  constructor() {
    throw error("TypeError");
  }
}

// The values that a script gave to an event's constructor.
const ownFields = new WeakMap();
// Events from document.createEvent, until initEvent is called.
const uninitialized = new WeakSet();

function initialize(event, type, bubbles, cancelable) {
  type = `${type}`;
  uninitialized.delete(event);
  return call("dom.events.init_event", event, type, boolean(bubbles), boolean(cancelable));
}

const eventInit = dictionary({ bubbles: boolean, cancelable: boolean, composed: boolean });

const timeStamps = new WeakMap();

class Event {
  constructor(type, init = undefined) {
    type = `${type}`;
    const { bubbles, cancelable, composed } = eventInit(init);
    construct(this, "dom.events.Event", type, "Event", null, bubbles, cancelable, composed);
  }

  get timeStamp() {
    realm.uses("clock");
    if (!timeStamps.has(this)) timeStamps.set(this, realm.open("time", realm.host("read_clock")));
    return timeStamps.get(this);
  }

  set cancelBubble(value) {
    if (value) put(expect(this, Event), "stop_propagation_flag", true);
  }

  get returnValue() {
    return !get(expect(this, Event), "canceled_flag");
  }

  set returnValue(value) {
    if (!value) call("dom.events.set_the_canceled_flag", expect(this, Event));
  }

  initEvent(type, bubbles = false, cancelable = false) {
    initialize(expect(this, Event), type, bubbles, cancelable);
  }

  composedPath() {
    return get(expect(this, Event), "path");
  }

  stopPropagation() {
    put(expect(this, Event), "stop_propagation_flag", true);
  }

  stopImmediatePropagation() {
    put(expect(this, Event), "stop_propagation_flag", true);
    put(this, "stop_immediate_propagation_flag", true);
  }

  preventDefault() {
    call("dom.events.set_the_canceled_flag", expect(this, Event));
  }
}
declare(Event, {
  type: "type",
  target: "target",
  currentTarget: "current_target",
  eventPhase: "event_phase",
  bubbles: "bubbles",
  cancelable: "cancelable",
  composed: "composed",
  defaultPrevented: "canceled_flag",
  cancelBubble: "stop_propagation_flag",
  srcElement: "target",
});
constants(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

// An interface that adds attributes to Event. `members` are those of its init dictionary, and
// `fired(field, name, event)` gives an attribute of an event that the model fired.
function eventInterface(name, Parent, feature, members, fired = (field, key) => field(key)) {
  const Interface = class extends Parent {
    constructor(type, init = undefined) {
      super(type, init);
      ownFields.set(this, {
        __proto__: null,
        ...ownFields.get(this),
        ...dictionary(members)(init),
        isConstructed: true,
      });
      bridge.brands.set(this, Interface);
      put(this, "interface", name);
    }
  };
  realm.define("name", name, Interface);
  for (const key of Object.keys(members)) {
    const read = function () {
      const own = ownFields.get(expect(this, Interface));
      if (own && (key in own || own.isConstructed)) return own[key];
      return fired((field) => call("dom.bridge.event_field", this, field), key, this);
    };
    realm.accessor(key, read, undefined, Interface.prototype);
  }
  declare(Interface);
  if (feature) bridge.expose(name, Interface, feature);
  return Interface;
}

bridge.expose("EventTarget", EventTarget, "events");
bridge.expose("Event", Event, "events");
const CustomEvent = eventInterface("CustomEvent", Event, "events", {
  detail: optional(any, null),
});
legacyInitializer(CustomEvent, { detail: optional(any, null) });

// A method such as initCustomEvent. `members` converts its arguments after the first three.
function legacyInitializer(Interface, members) {
  function steps(type, bubbles = false, cancelable = false, ...rest) {
    const fields = { __proto__: null, ...ownFields.get(expect(this, Interface)) };
    const keys = Object.keys(members);
    for (let i = 0; i < keys.length; i++) fields[keys[i]] = members[keys[i]](rest[i]);
    if (initialize(this, type, bubbles, cancelable)) ownFields.set(this, fields);
  }
  realm.define("name", `init${Interface.name}`, steps);
  realm.define(steps.name, operation(steps), Interface.prototype);
}

return {
  ...{ EventTarget, Event, Target, Unconstructible },
  ...{ eventInterface, legacyInitializer, uninitialized },
};
