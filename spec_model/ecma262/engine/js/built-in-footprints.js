// What is known of single built-ins. calls.js takes any other to touch all that it can reach.

const { primordials, global } = realm;
const { getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = primordials;
const places = realm.require("ecma262/engine/js/places.js");
const { state, isObject, recordOf, list, deep, touchProperty } = places;
const { keyOf, takesNotes, deepAll } = realm.require("ecma262/engine/js/calls.js");

// What these make keeps its state where no note is taken. With 2, so do their own methods.
const { ArrayBuffer, DisposableStack, Iterator } = global;
for (const each of [ArrayBuffer, DisposableStack, Iterator.prototype.flatMap, /./.compile]) {
  recordOf(each).hides = 1;
}
recordOf(global.Proxy).hides = recordOf(global.DataView).hides = 2;
const TypedArray = getPrototypeOf(global.Uint8Array);
for (const name of ownKeys(global)) {
  const { value } = getOwnPropertyDescriptor(global, name);
  if (typeof value === "function" && getPrototypeOf(value) === TypedArray) {
    recordOf(value).hides = 2;
  }
}

// These touch less.
function touching(owner, names, touches) {
  for (const name of names.split(" ")) recordOf(owner[name]).touches = touches;
}
const nothing = () => {};
const ownKey = (_, args) => {
  if (isObject(args[1])) deepAll(args);
  else if (isObject(args[0])) touchProperty(args[0], keyOf(args[1]), true);
  if (isObject(args[2])) list(args[2]);
  state.links++;
};
const entry = (object, args) => {
  if (isObject(object)) places.touchEntry(object, args[0]);
  state.links++;
};
touching(Array.prototype, "push unshift", (array) => {
  list(array);
  state.links++;
});
touching(Array.prototype, "includes indexOf", (array, args) => (list(array), deepAll(args, 1)));
touching(Array.prototype, "at entries keys pop reverse shift slice values", (array, args) => {
  list(array);
  deepAll(args);
});
touching(Array.prototype, "every filter find findIndex forEach map reduce some", (array, args) => {
  (takesNotes(args[0]) ? list : deep)(array);
  deepAll(args);
});
touching(Object, "entries keys values", (_, args) => list(args[0]));
touching(Reflect, "ownKeys", (_, args) => list(args[0]));
touching(primordials, "defineProperty getOwnPropertyDescriptor hasOwn", ownKey);
touching(Reflect, "has", (_, args) => ownKey(_, [args[0], args[1]]));
touching(Reflect, "set", (_, { 0: object, 1: key, 3: receiver }) => {
  ownKey(_, [object, key]);
  ownKey(_, [receiver, key]);
});
touching(realm, "define", (_, { 0: key, 2: object = global }) => ownKey(_, [object, key]));
for (const { prototype } of [Map, WeakMap]) touching(prototype, "get has set", entry);
for (const { prototype } of [Set, WeakSet]) touching(prototype, "add has", entry);
for (const { prototype } of [Map, WeakMap, Set, WeakSet]) {
  touching(prototype, "delete", (object, args) => {
    if (isObject(object)) (entry(object, args), places.mayReorder(object));
  });
}
for (const { prototype } of [Map, Set]) {
  touching(prototype, "clear", (object) => isObject(object) && places.mayReorder(list(object)));
}
// The model gives a prototype only to what it has just made.
const { setPrototypeOf } = primordials;
primordials.setPrototypeOf = (object, prototype) => setPrototypeOf(object, prototype);
touching(primordials, "getPrototypeOf isArray setPrototypeOf", nothing);
touching(primordials, "create", (_, args) => deep(args[1]));
touching(Function.prototype, "bind", (callee) => list(callee));

touching(
  realm,
  "caught enqueuePromiseJob error exact factsOf host isTruthy open require steer steps throwing uses",
  nothing,
);
