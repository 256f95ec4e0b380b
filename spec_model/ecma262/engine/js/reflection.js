// For a script that holds the global object as a value. Asking whether it has a global is touching
// that global, and no list of its properties is the one that a browser would give.

const { global, runtime } = realm;
const { apply, getOwnPropertyDescriptor } = realm.primordials;
const { touches } = realm.require("ecma262/engine/js/guards.js");

function touch(object, key) {
  if (object !== global || typeof key !== "string" || !touches[key]) return;
  if (getOwnPropertyDescriptor(realm.holderOf(key), key)?.get === touches[key]) touches[key]();
}

function list(object) {
  if (object === global) realm.unsupported("a list of the global object's properties");
  return object;
}

function watch(owner, names, check) {
  const handler = {
    __proto__: null,
    apply: (target, thisValue, args) => (check(thisValue, args), apply(target, thisValue, args)),
  };
  for (let i = 0; i < names.length; i++) {
    if (names[i] in owner) owner[names[i]] = new Proxy(owner[names[i]], handler);
  }
}

const one = ["has", "hasOwn", "getOwnPropertyDescriptor"];
const all = ["keys", "values", "entries", "ownKeys", "getOwnPropertyNames"];
watch(Object, one, (_, args) => touch(args[0], args[1]));
watch(Reflect, one, (_, args) => touch(args[0], args[1]));
watch(Object, all, (_, args) => list(args[0]));
watch(Reflect, all, (_, args) => list(args[0]));
watch(Object, ["getOwnPropertyDescriptors"], (_, args) => list(args[0]));
watch(Object.prototype, ["hasOwnProperty", "propertyIsEnumerable"], (object, args) =>
  touch(object, args[0]),
);

const lookAtPrototype = (_, args) => args[0] === global && realm.steer("the global's prototype");
watch(Object, ["getPrototypeOf"], lookAtPrototype);
watch(Reflect, ["getPrototypeOf"], lookAtPrototype);
const link = getOwnPropertyDescriptor(Object.prototype, "__proto__");
watch(link, ["get"], (object) => lookAtPrototype(undefined, [object]));
realm.accessor("__proto__", link.get, link.set, Object.prototype);

runtime.has = (key, object) => (touch(object, key), key in object);
runtime.list = list;
