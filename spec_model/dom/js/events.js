// Bindings for EventTarget, Event and CustomEvent. The algorithms are in events.py.
(function (realm) {
  "use strict";
  const { global } = realm;
  const bridge = realm.require("dom/js/bridge.js");
  const { call, callback, construct, declare, error, expect, get, is, put } = bridge;

  const isObject = (value) => Object(value) === value;
  const ordinaryHasInstance = realm.primordials.uncurry(Function.prototype[Symbol.hasInstance]);
  const targetOf = (thisValue) => expect(thisValue ?? global, EventTarget);

  // The events that the model fires at the window and the document, by the feature that they need.
  const FEATURES = {
    __proto__: null,
    error: "error-events",
    unhandledrejection: "rejection-events",
    rejectionhandled: "rejection-events",
    readystatechange: "page-load",
    DOMContentLoaded: "page-load",
    load: "page-load",
    pageshow: "page-load",
  };

  function noteListener(target, type) {
    const isNode = is(target, bridge.interfaces.Node);
    realm.uses(target === global ? "window-events" : "events");
    if (target !== global && !isNode) return;
    if (type in FEATURES) realm.uses(FEATURES[type]);
    call("html.user_interaction.refuse_unmodelled_event", global, type);
  }

  function listenerCallback(value) {
    if (value === null || value === undefined) return null;
    if (!isObject(value)) throw error("TypeError");
    return callback(value);
  }

  class EventTarget {
    constructor() {
      construct(this, "dom.events.EventTarget", global);
    }

    addEventListener(type, listener, options = undefined) {
      const target = targetOf(this);
      if (arguments.length < 2) throw error("TypeError");
      type = `${type}`;
      listener = listenerCallback(listener);
      const { capture, once, passive, signal } = isObject(options) ? options : { capture: options };
      if (signal !== undefined) expect(signal, realm.require("dom/js/abort.js").AbortSignal);
      noteListener(target, type);
      const flags = [!!capture, !!passive, !!once];
      call("dom.events.add_event_listener", target, type, listener, ...flags, signal);
    }

    removeEventListener(type, listener, options = undefined) {
      if (arguments.length < 2) throw error("TypeError");
      const capture = !!(isObject(options) ? options.capture : options);
      const target = targetOf(this);
      call(
        "dom.events.remove_event_listener",
        target,
        `${type}`,
        listenerCallback(listener),
        capture,
      );
    }

    dispatchEvent(event) {
      const target = targetOf(this);
      if (target === global) realm.uses("window-events");
      if (uninitialized.has(expect(event, Event))) throw error("InvalidStateError");
      return bridge.run("dom.events.dispatch_event", target, event);
    }

    // The global object keeps the engine's own prototype, or no name would ever be undeclared.
    static [Symbol.hasInstance](value) {
      return value === global ? this === EventTarget : ordinaryHasInstance(this, value);
    }
  }
  declare(EventTarget);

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

  const REQUIRED = Symbol();
  // The values that a script gave to an event's constructor.
  const ownFields = new WeakMap();
  // Events from document.createEvent, until initEvent is called.
  const uninitialized = new WeakSet();

  function initialize(event, count, type, bubbles, cancelable) {
    if (count === 0) throw error("TypeError");
    uninitialized.delete(event);
    return call("dom.events.init_event", event, `${type}`, !!bubbles, !!cancelable);
  }

  class Event {
    constructor(type, init = undefined) {
      if (arguments.length === 0 || (init != null && !isObject(init))) throw error("TypeError");
      const { bubbles, cancelable, composed } = init ?? {};
      const { MouseEvent } = bridge.interfaces;
      const kind = MouseEvent && this instanceof MouseEvent ? "MouseEvent" : "Event";
      construct(
        this,
        "dom.events.Event",
        `${type}`,
        kind,
        null,
        !!bubbles,
        !!cancelable,
        !!composed,
      );
    }

    get timeStamp() {
      realm.unfixed("a clock reading");
      return realm.require("ecma262/js/clock.js").read();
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
      initialize(expect(this, Event), arguments.length, type, bubbles, cancelable);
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
  bridge.constants(Event, ["NONE", "CAPTURING_PHASE", "AT_TARGET", "BUBBLING_PHASE"]);

  // A member of an event's init dictionary has the type of its default.
  function converted(value, fallback) {
    if (value === undefined) return fallback;
    if (typeof fallback === "string") return `${value}`;
    if (typeof fallback === "number") return value >>> 0;
    return typeof fallback === "boolean" ? !!value : value;
  }

  // An interface that adds attributes to Event. `defaults` are those of its constructor, and
  // `fired(field, name, event)` gives an attribute of an event that the model fired.
  function eventInterface(name, Parent, feature, defaults, fired = (field, key) => field(key)) {
    const keys = Object.keys(defaults);
    const Interface = class extends Parent {
      constructor(type, init = undefined) {
        if (arguments.length === 0) throw error("TypeError");
        super(type, init);
        const fields = ownFields.get(this) ?? { __proto__: null };
        for (let i = 0; i < keys.length; i++) {
          fields[keys[i]] = converted(init?.[keys[i]], defaults[keys[i]]);
          if (fields[keys[i]] === REQUIRED) throw error("TypeError");
        }
        bridge.brands.set(this, Interface);
        ownFields.set(this, fields);
      }
    };
    realm.define("name", name, Interface);
    for (const key of keys) {
      const read = function () {
        if (ownFields.has(expect(this, Interface))) return ownFields.get(this)[key];
        return fired((field) => call("dom.bridge.event_field", this, field), key, this);
      };
      realm.accessor(key, read, undefined, Interface.prototype);
    }
    bridge.expose(name, declare(Interface), feature);
    return Interface;
  }

  // Define on-handlers. `adapt(handler, type)` gives the function that the algorithm calls.
  const handlers = new WeakMap();
  function defineHandlers(object, types, adapt = (handler) => handler) {
    const Owner = object === global ? null : object.constructor;
    const targetOf = (thisValue) =>
      Owner ? expect(thisValue, Owner) : (bridge.expectWindow(thisValue), global);
    for (const type of types) {
      const read = function () {
        return handlers.get(targetOf(this))?.[type] ?? null;
      };
      const write = function (value) {
        const target = targetOf(this);
        if (!handlers.has(target)) handlers.set(target, { __proto__: null });
        handlers.get(target)[type] = isObject(value) ? value : null;
        noteListener(target, type);
        const handler = adapt(typeof value === "function" ? value : () => {}, type, target);
        const held = isObject(value) ? callback(handler) : null;
        call("html.event_handlers.set_an_event_handler", target, type, held);
      };
      realm.accessor(`on${type}`, read, write, object);
    }
  }

  bridge.expose("EventTarget", EventTarget, "events");
  bridge.expose("Event", Event, "events");
  const CustomEvent = eventInterface("CustomEvent", Event, "events", { detail: null });
  function initCustomEvent(type, bubbles = false, cancelable = false, detail = null) {
    if (initialize(expect(this, CustomEvent), arguments.length, type, bubbles, cancelable)) {
      ownFields.get(this).detail = detail;
    }
  }
  realm.define("initCustomEvent", initCustomEvent, CustomEvent.prototype);

  function createEvent(name) {
    const kinds = { __proto__: null, event: Event, events: Event, htmlevents: Event };
    kinds.customevent = CustomEvent;
    const Interface = kinds[name.toLowerCase()] ?? realm.unsupported(`createEvent("${name}")`);
    const event = new Interface("");
    uninitialized.add(event);
    return event;
  }

  return {
    ...{ EventTarget, Event, Target, Unconstructible, REQUIRED },
    ...{ eventInterface, defineHandlers, createEvent },
  };
});
