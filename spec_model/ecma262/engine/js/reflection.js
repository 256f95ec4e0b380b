// For a realm whose scripts hold the global object as a value. Asking whether it has a global is
// touching that global, and no list of its properties is the one that a browser would give.

const { global, runtime } = realm;
const { apply, defineProperty, getOwnPropertyDescriptor, hasOwn, ownKeys } = realm.primordials;
const { touches } = realm.require("ecma262/engine/js/guards.js");

const getterOf = (key) => getOwnPropertyDescriptor(realm.holderOf(key), key)?.get;

function touch(object, key) {
  if (object !== global || typeof key !== "string" || !touches[key]) return;
  if (getterOf(key) === touches[key]) touches[key]();
}

// A function that the model gives through a getter is a plain property for whoever looks closely.
function describe(object, key) {
  touch(object, key);
  if (object !== global || typeof key !== "string" || (key[0] === "o" && key[1] === "n")) return;
  const get = getterOf(key);
  if (!get || get !== realm.defined[key]) return;
  const value = get();
  if (typeof value === "function") realm.define(key, value, realm.holderOf(key));
}

function describeAll(object, fields) {
  const keys = object === global && Object(fields) === fields ? ownKeys(fields) : [];
  for (let i = 0; i < keys.length; i++) describe(object, keys[i]);
}

function list(object) {
  if (object === global) realm.refuseToList();
  return object;
}

const lookAtPrototype = (object) => object === global && realm.steer("the global's prototype");

// `check` gets the arguments, which for a method of every object begin with that object.
function watch(owner, names, check, part = "value") {
  const isMethod = owner === Object.prototype;
  const handler = {
    __proto__: null,
    apply(target, thisValue, args) {
      check(isMethod ? thisValue : args[0], args[isMethod ? 0 : 1]);
      return apply(target, thisValue, args);
    },
  };
  for (let i = 0; i < names.length; i++) {
    const field = getOwnPropertyDescriptor(owner, names[i]);
    if (!field || !hasOwn(field, part) || typeof field[part] !== "function") continue;
    const watched = { __proto__: null, [part]: new Proxy(field[part], handler) };
    if (!defineProperty(owner, names[i], watched)) {
      realm.unsupported("the global object as a value once the built-ins are frozen");
    }
  }
}

const listing = ["keys", "values", "entries", "ownKeys", "getOwnPropertyNames"];
for (let i = 0, owners = [Object, Reflect]; i < owners.length; i++) {
  watch(owners[i], ["has", "hasOwn"], touch);
  watch(owners[i], ["getOwnPropertyDescriptor", "defineProperty"], describe);
  watch(owners[i], listing, list);
  watch(owners[i], ["getPrototypeOf", "setPrototypeOf"], lookAtPrototype);
}
watch(Object, ["defineProperties"], describeAll);
watch(Object, ["getOwnPropertyDescriptors", "getOwnPropertySymbols"], list);
watch(Object.prototype, ["hasOwnProperty", "propertyIsEnumerable"], touch);
watch(Object.prototype, ["__proto__"], lookAtPrototype, "get");

runtime.has = (key, object) => (touch(object, key), key in object);
runtime.list = list;
