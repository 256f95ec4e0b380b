// Makes a binding's class into what scripts see of an interface: its interface object and its
// prototype, each chained to its parent's. https://webidl.spec.whatwg.org/#js-interfaces

const { global, primordials } = realm;
const { apply, construct, defineProperty, getOwnPropertyDescriptor } = primordials;
const { getPrototypeOf, hasOwn, ownKeys, setPrototypeOf } = primordials;
const { get: reflectGet, set: reflectSet } = Reflect;
const { brands, call, error, expect, get, interfaceObjects, interfaces, is, parents } =
  realm.require("dom/js/bridge.js");

// A prototype that refuses the members that browsers have there and the model lacks.
function prototypeFor(Interface, supply) {
  const { name } = Interface;
  const lacking = { __proto__: null };
  const isLacking = (key) => realm.lazily(lookFor, key);
  function lookFor(key) {
    if (typeof key !== "string" || key in Object.prototype) return false;
    for (let each = Interface; each; each = parents.get(each)) {
      if (hasOwn(each.prototype, key)) return false;
    }
    return (lacking[key] ??= call("dom.members.browsers_have", name, key)) && !supply?.(key);
  }
  const check = (key) => (isLacking(key) ? realm.unsupported(`${name}.${key}`) : key);
  return new Proxy(Interface.prototype, {
    __proto__: null,
    get: (base, key, receiver) =>
      isLacking(key) && realm.openNetwork?.holdsAnswer(receiver)
        ? realm.openNetwork.anything()
        : reflectGet(base, check(key), receiver),
    set: (base, key, value, receiver) => reflectSet(base, check(key), value, receiver),
    has: (base, key) => check(key) in base,
    getOwnPropertyDescriptor: (base, key) => getOwnPropertyDescriptor(base, check(key)),
    ownKeys: () => realm.unsupported("a list of a platform object's members"),
  });
}

// A function's length is the number of arguments that it needs.
const COUNTED = {
  __proto__: null,
  apply(target, thisValue, args) {
    if (args.length < target.length) throw error("TypeError");
    return apply(target, thisValue, args);
  },
};
const operation = (steps) => (steps.length ? new Proxy(steps, COUNTED) : steps);

function copyMembers(from, to) {
  const keys = ownKeys(from);
  for (let i = 0; i < keys.length; i++) {
    if (keys[i] === "prototype" || keys[i] === "constructor") continue;
    const member = getOwnPropertyDescriptor(from, keys[i]);
    setPrototypeOf(member, null);
    const isOperation = typeof keys[i] === "string" && typeof member.value === "function";
    if (isOperation) member.value = operation(member.value);
    if (isOperation || from !== to) defineProperty(to, keys[i], member);
  }
}

const owners = new WeakMap();

// Make a class an interface, after its parent. `attributes` are read from Python:
// {name in scripts: name there}. `supply(key)` may define a member when it is first touched, and
// says whether it has.
function declare(Interface, attributes = {}, supply = undefined) {
  const { name, prototype } = Interface;
  let above = prototype;
  while (above && !owners.has(above)) above = getPrototypeOf(above);
  const Parent = owners.get(above);
  owners.set(prototype, Interface);
  parents.set(Interface, Parent);
  interfaces[name] = Interface;

  const object = function (...args) {
    if (!new.target || args.length < Interface.length) throw error("TypeError");
    return construct(Interface, args, new.target);
  };
  interfaceObjects.set(Interface, object);
  copyMembers(Interface, object);
  copyMembers(prototype, prototype);
  const value = prototypeFor(Interface, supply);
  defineProperty(object, "prototype", { __proto__: null, value, writable: false });
  realm.define("constructor", object, prototype);
  realm.define(Symbol.toStringTag, name, prototype);
  if (Parent) {
    setPrototypeOf(object, interfaceObjects.get(Parent));
    setPrototypeOf(prototype, interfaceObjects.get(Parent).prototype);
  }

  const keys = ownKeys(attributes);
  for (let i = 0; i < keys.length; i++) {
    const read = function () {
      return get(expect(this, Interface), attributes[keys[i]]);
    };
    realm.accessor(keys[i], read, getOwnPropertyDescriptor(prototype, keys[i])?.set, prototype);
  }
  return Interface;
}

// What an interface extends if it has neither a parent nor a constructor.
function NoConstructor() {
  throw error("TypeError");
}
NoConstructor.prototype = Object.prototype;

// An object of an interface that has no constructor and no Python object.
function create(Interface) {
  const object = primordials.create(interfaceObjects.get(Interface).prototype);
  brands.set(object, Interface);
  return object;
}

function constants(Interface, values) {
  const names = ownKeys(values);
  for (let i = 0; i < names.length; i++) {
    const constant = { __proto__: null, value: values[names[i]], enumerable: true };
    defineProperty(interfaceObjects.get(Interface), names[i], constant);
    defineProperty(Interface.prototype, names[i], constant);
  }
}

// Two chains are shorter here than in a browser, which has a class for the window and for each kind
// of SVG element. Only asking one of these for its prototype shows that.
function noteLookAtThePrototype(object) {
  if (realm.isPrinting) return;
  if (object === global) realm.steer("the prototype of the window");
  else if (is(object, interfaces.SVGElement)) {
    realm.steer("the exact class of a node");
  }
}

function watch(owner, key, part, note) {
  const member = getOwnPropertyDescriptor(owner, key);
  if (!member?.[part]) return;
  member[part] = new Proxy(member[part], {
    __proto__: null,
    apply: (target, self, args) => (note(self, args[0]), apply(target, self, args)),
  });
  defineProperty(owner, key, member);
}
watch(Object, "getPrototypeOf", "value", (_, object) => noteLookAtThePrototype(object));
watch(Reflect, "getPrototypeOf", "value", (_, object) => noteLookAtThePrototype(object));
watch(Object.prototype, "__proto__", "get", noteLookAtThePrototype);
watch(Object.prototype, "isPrototypeOf", "value", (prototype, object) => {
  const EventTarget = interfaceObjects.get(interfaces.EventTarget);
  if (object === global && prototype === EventTarget?.prototype) noteLookAtThePrototype(object);
});

return { NoConstructor, declare, create, constants, operation };
