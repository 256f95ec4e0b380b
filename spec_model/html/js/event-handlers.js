// Bindings for on-handlers. The algorithms are in event_handlers.py.

const { global } = realm;
const { apply, evaluate } = realm.primordials;
const { call, callback, expect, expectWindow, interfaces, is, run } =
  realm.require("dom/js/bridge.js");
const { isObject } = realm.require("dom/js/conversions.js");

// What the script set, for each function that the algorithm calls in its place.
const originals = new WeakMap();

function adapted(value, target, type) {
  let handler = typeof value === "function" ? value : () => {};
  if (
    type === "error" &&
    call(`${ALGORITHMS}.determine_the_target_of_an_event_handler`, target, type) === global
  ) {
    const onError = handler;
    handler = (event) => {
      if (!is(event, interfaces.ErrorEvent)) return apply(onError, global, [event]);
      const args = [event.message, event.filename, event.lineno, event.colno, event.error];
      return apply(onError, global, args);
    };
  }
  originals.set(handler, value);
  return handler;
}
const ALGORITHMS = "html.event_handlers";

// Define the on-handlers of an interface or of the global. `afterSetting` gets the target.
function defineHandlers(Owner, types, afterSetting = undefined) {
  const targetOf = (thisValue) =>
    Owner === global ? (expectWindow(thisValue), global) : expect(thisValue, Owner);
  for (let i = 0; i < types.length; i++) {
    const type = types[i];
    const read = function () {
      const handler = run(`${ALGORITHMS}.get_an_event_handler`, targetOf(this), type);
      return handler && originals.get(handler);
    };
    const write = function (value) {
      const target = targetOf(this);
      const held = isObject(value) ? callback(adapted(value, target, type)) : null;
      call(`${ALGORITHMS}.set_an_event_handler`, target, type, held);
      afterSetting?.(target);
    };
    realm.accessor(`on${type}`, read, write, Owner === global ? undefined : Owner.prototype);
  }
}

// Elements and the document have too many to define beforehand.
function supplyHandler(Interface, key) {
  const isHandler = key.startsWith("on") && call("html.handler_names.is_a_handler", key.slice(2));
  if (isHandler) defineHandlers(Interface, [key.slice(2)]);
  return isHandler;
}

// An attribute's text, lowered as a function that gives the handler for the scopes in `this`.
function compile(code, plan, scopes, target, type) {
  realm.prepare(realm.unpack(plan));
  const named = { a: scopes[0], b: scopes[1], c: scopes[2] };
  return adapted(apply(evaluate(code), named, []), target, type);
}

return { defineHandlers, supplyHandler, compile };
