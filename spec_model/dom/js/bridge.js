// The JavaScript half of bridge.py: wrappers for platform objects, and calls into the algorithms.

const { global, primordials } = realm;
const { DOMException, apply, create, defineProperty, hasOwn, isArray, ownKeys } = primordials;
const { parse, stringify } = primordials;

const wrappers = { __proto__: null, 0: global };
const handles = new WeakMap().set(global, 0);
// The interface that each wrapper was made as, whatever a script does to its prototype.
const brands = new WeakMap();
// Filled by interfaces.js: the bindings' classes by name, and for each class its parent and the
// interface object that scripts get in its place.
const interfaces = { __proto__: null };
const parents = new WeakMap();
const interfaceObjects = new WeakMap();
// For an interface whose objects are not ordinary: makes a wrapper from one that is.
const wrapperMakers = { __proto__: null };

// Values that Python holds without looking into them.

class Box {
  constructor(value, id) {
    this.value = value;
    this.id = id;
  }
}
const box = (value) => new Box(value, undefined);

const callbackIds = new WeakMap();
let callbacks = 0;
function callback(value) {
  if (!callbackIds.has(value)) callbackIds.set(value, ++callbacks);
  return new Box(value, callbackIds.get(value));
}

function functionCallback(value) {
  if (typeof value !== "function") throw error("TypeError");
  return callback(value);
}

function error(name) {
  if (name === "TypeError") return realm.error(TypeError, "The operation failed");
  return realm.error(DOMException, "The operation failed", name);
}

// Messages.

function encode(value, boxes) {
  if (typeof value !== "object" || value === null) return stringify(value ?? null);
  if (handles.has(value)) return `{"object":${handles.get(value)}}`;
  if (value instanceof Box) {
    boxes[boxes.length] = value;
    return `{"box":${boxes.length - 4}${value.id ? `,"callback":${value.id}` : ""}}`;
  }
  const list = isArray(value);
  const keys = ownKeys(value);
  let text = "";
  for (let i = 0; i < keys.length - list; i++) {
    text += `${i ? "," : ""}${list ? "" : `"${keys[i]}":`}${encode(value[keys[i]], boxes)}`;
  }
  return list ? `[${text}]` : `{${text}}`;
}

const unbox = (object) => (hasOwn(object, "value") ? object.value : object);

function decode(text, boxes) {
  return parse(realm.storedText?.restore(text) ?? text, (key, item) => {
    if (typeof item !== "object" || item === null) return item;
    if (hasOwn(item, "box")) return unbox(boxes[item.box]);
    if (hasOwn(item, "error")) return error(item.error);
    if (!hasOwn(item, "object")) return item;
    if (item.object in wrappers) return wrappers[item.object];
    if (item.file) realm.require(item.file)?.interfaceCalled?.(item.interface);
    const wrapper = create(interfaceObjects.get(interfaces[item.interface]).prototype);
    return bind(wrapperMakers[item.interface]?.(wrapper) ?? wrapper, item);
  });
}

function bind(wrapper, item) {
  handles.set(wrapper, item.object);
  brands.set(wrapper, interfaces[item.interface]);
  if (is(wrapper, interfaces.Event)) defineProperty(wrapper, "isTrusted", isTrusted);
  return (wrappers[item.object] = wrapper);
}

// The one attribute that is an object's own property.
const isTrusted = {
  __proto__: null,
  enumerable: true,
  get() {
    return get(expect(this, interfaces.Event), "visible_is_trusted");
  },
};

function request(send, channel, name, args) {
  const message = ["", name, ""];
  message[2] = encode(args, message);
  message[0] = channel;
  // The boxes follow the channel, the name and the text.
  return apply(send, undefined, message);
}

function reply(answer) {
  if (typeof answer !== "string") return answer && unbox(answer);
  const message = decode(answer);
  if (hasOwn(message, "throw")) throw message.throw;
  return message.return;
}

// `call` is for an algorithm that calls no script, `run` for one that may.
const call = (name, ...args) => reply(request(realm.host, "bridge_call", name, args));
const run = (name, ...args) => reply(request(realm.steps, "bridge_steps", name, args));
const get = (target, attribute) => call("dom.bridge.get", target, attribute);
const put = (target, attribute, value) => void call("dom.bridge.put", target, attribute, value);

// Make the Python object behind a wrapper that a script is constructing.
function construct(wrapper, name, ...args) {
  const message = parse(request(realm.host, "bridge_call", name, args));
  if (hasOwn(message, "throw")) throw error(message.throw.error);
  bind(wrapper, message.return);
}

// The steps are those of https://webidl.spec.whatwg.org/#call-a-user-objects-operation
function callScript(text, ...boxes) {
  let { 0: target, 1: thisValue, 2: args, 3: operation } = decode(text, boxes);
  if (typeof target === "string") return callBinding(realm.require(target)[operation], args);
  // 10. An object that cannot be called has a method instead.
  if (operation && typeof target !== "function") {
    thisValue = target;
    target = target[operation];
  }
  // 12. Call it.
  const result = apply(target, thisValue ?? undefined, args);
  return typeof result === "boolean" ? result : { value: result };
}

function callBinding(binding, args) {
  const result = apply(binding, undefined, args);
  return typeof result === "string" ? result : { value: result };
}
realm.host("bridge_open", callScript);

// Interfaces.

function is(value, Interface) {
  let brand = value === global ? interfaces.EventTarget : brands.get(value);
  while (brand && brand !== Interface) brand = parents.get(brand);
  return !!brand;
}

function expect(value, Interface) {
  if (!is(value, Interface)) throw error("TypeError");
  return value;
}

// The window's methods cannot be called as another object's.
function expectWindow(thisValue) {
  if ((thisValue ?? global) !== global) throw error("TypeError");
}

// Define a global. Reading it shows that the program needs `feature`.
function expose(name, value, feature) {
  if (!realm.isWindow && !realm.send("_has_global", name)) return;
  const read = () => (realm.uses(feature), interfaceObjects.get(value) ?? value);
  realm.replaceable(name, read);
}

// A promise that an algorithm settles through its last two arguments.
function promiseFrom(start, convert) {
  const { promise, resolve, reject } = realm.require("ecma262/js/promise.js").newCapability();
  const attempt = (action) => (value) => {
    try {
      action(value);
    } catch (thrown) {
      reject(realm.caught(thrown));
    }
  };
  realm.uses("promises");
  const fulfil = convert ? attempt((value) => resolve(convert(value))) : resolve;
  attempt(() => start(callback(fulfil), callback(reject)))();
  return promise;
}

realm.isPlatformObject = (value) => value === global || brands.has(value);

// For `instanceof` with an interface that is not among the model's globals.
realm.hasInterface = (value, name) =>
  /^(SVG|Image$|Audio$|Option$)/.test(name) && is(value, interfaces.Element)
    ? realm.unsupported(name)
    : name in interfaces && is(value, interfaces[name]);

return {
  ...{ box, callback, functionCallback, call, run, get, put, construct, error },
  ...{ is, expect, expectWindow, expose, promiseFrom },
  ...{ interfaces, parents, interfaceObjects, brands, wrapperMakers },
};
