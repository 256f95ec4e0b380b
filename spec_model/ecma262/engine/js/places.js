// The places that a task has touched: variables, properties, and the entries of collections.
//
// Touching a place keeps its value. When the task ends, a place whose value differs has been
// written, and any other only read. So nothing needs to know which built-ins write.

const { create, getOwnPropertyDescriptor, getPrototypeOf, hasOwn, isArray, ownKeys, uncurry } =
  realm.primordials;
const { is } = realm.primordials;
const { isExtensible } = Object;
const recordIn = uncurry(WeakMap.prototype.get);
const setRecord = uncurry(WeakMap.prototype.set);
const getFrom = uncurry(Map.prototype.get);
const setIn = uncurry(Map.prototype.set);
const timeOf = uncurry(realm.primordials.Date.prototype.getTime);
const { factsOf } = realm;

const ABSENT = Symbol();
const MOST_STEPS = 300_000;

const state = {
  // The number of the task whose notes are being taken, or 0.
  task: 0,
  // That of the task that scheduled it, or -1 for the script.
  parent: -1,
  steps: 0,
  // Why the notes cannot be trusted, if anything has happened that they cannot follow.
  trouble: "",
  // Goes up when an object may have got a new reference.
  links: 0,
};
const newList = () => ({ __proto__: null, length: 0 });
const add = (list, item) => void (list[list.length++] = item);
let touched = newList();
let listed = newList();
// What `list` has been asked to go deep into.
let roots = newList();
let ids = 0;

// Objects.

const records = new WeakMap();
const isObject = (value) =>
  typeof value === "object" ? value !== null : typeof value === "function";

function recordOf(object) {
  let record = recordIn(records, object);
  if (!record) {
    record = { __proto__: null, id: ++ids, born: 0, isClosed: !!factsOf(object) };
    setRecord(records, object, record);
  }
  return record;
}

// A proxy of the model's takes its own notes, in the traps that it has.
realm.primordials.Proxy = function (target, traps) {
  const proxy = new Proxy(target, traps);
  recordOf(proxy).isClosed = true;
  recordOf(proxy).target = target;
  recordOf(proxy).trap = traps.apply;
  return proxy;
};

// The engine reads these unasked, so no task but the first may change them.
const iterators = [[], "", new Map(), new Set()].map((each) => each[Symbol.iterator]());
const generator = getPrototypeOf(function* () {}).prototype;
const iterator = getPrototypeOf(generator);
const names = "Object Array Function String Number Boolean BigInt Symbol RegExp Error Date";
const intrinsics = `${names} Map Set WeakMap WeakSet`
  .split(" ")
  .map((name) => realm.primordials[name].prototype);
for (const each of [
  ...intrinsics,
  ...iterators.map(getPrototypeOf),
  generator,
  iterator,
  Array,
  RegExp,
]) {
  recordOf(each).isIntrinsic = true;
}
// These iterators go through something else, and are no use without their `sources`.
for (const each of [...iterators, iterators[0].drop(0), Iterator.from({ next() {} })]) {
  recordOf(getPrototypeOf(each)).hasSources = true;
}

// For each kind of object with entries: how to read one, and how to go through all.
function collection(prototype, hasValues) {
  const has = uncurry(prototype.has);
  const get = hasValues ? uncurry(prototype.get) : () => true;
  const entry = (object, key) => (has(object, key) ? get(object, key) : ABSENT);
  const forEach = prototype.forEach && uncurry(prototype.forEach);
  recordOf(prototype).kind = { __proto__: null, entry, forEach, isWeak: !forEach };
}
collection(Map.prototype, true);
collection(Set.prototype, false);
collection(WeakMap.prototype, true);
collection(WeakSet.prototype, false);
const DATE = (recordOf(realm.primordials.Date.prototype).kind = create(null));
const ITERATOR = (recordOf(iterator).kind = create(null));
const ORDINARY = create(null);

function kindOf(object, record) {
  if (record.kind) return record.kind;
  const prototype = record.isClosed ? null : getPrototypeOf(object);
  return (record.kind = prototype ? kindOf(prototype, recordOf(prototype)) : ORDINARY);
}

// Places.

// `read(owner, key)` gives the value of a place. A `table` keeps apart the keys of two kinds.
function placeOf(record, table, owner, key, read) {
  const places = (record[table] ??= new Map());
  let place = getFrom(places, key);
  if (!place) {
    place = { __proto__: null, id: ++ids, task: 0, record, owner, key, read, table };
    setIn(places, key, place);
  }
  return place;
}

function valueAt({ owner, key, read }) {
  try {
    return read(owner, key);
  } catch {
    return ABSENT; // A variable before its declaration, or the wrong kind of object.
  }
}

function step() {
  if (++state.steps > MOST_STEPS) state.trouble = "so much data";
}

// `how` is true for a read. Anything else names a class of writes that commute with each other.
function touch(place, how = true) {
  if (place.task !== state.task) {
    place.task = state.task;
    place.how = how;
    place.isWritten = false;
    place.old = valueAt(place);
    add(touched, place);
  } else if (place.how !== how) {
    place.isWritten = true;
  }
  step();
  return place;
}

function touchIn(record, table, owner, key, read) {
  if (record.born !== state.task) touch(placeOf(record, table, owner, key, read));
}

const nothing = () => undefined;
const propertyOf = (object, key) => getOwnPropertyDescriptor(object, key) ?? ABSENT;
// How many keys an object has, and in what order.
const sizeOf = (object, record) => placeOf(record, "other", object, "size", nothing);
const orderOf = (object, record) => placeOf(record, "other", object, "order", nothing);
// Whatever cannot be read: an iterator's position, or the entries of a weak collection.
const hiddenIn = (object, record) => placeOf(record, "other", object, "hidden", nothing);
const isIndex = (key) => typeof key === "string" && `${key >>> 0}` === key;

// All that a lookup of `key` depends on.
function touchProperty(object, key, mayChange) {
  for (let owner = object; owner !== null; owner = getPrototypeOf(owner)) {
    const record = recordOf(owner);
    if (record.target && mayChange) touchProperty(record.target, key, true);
    if (record.isClosed || (record.isIntrinsic && !(mayChange && owner === object))) return;
    if (record.born !== state.task) {
      const isSize = key === "length" ? isArray(owner) : key === "size" && owner === object;
      if (isSize) touch(sizeOf(owner, record));
      const isLength = isSize && key === "length";
      if (mayChange && (key === "__proto__" || isLength)) list(owner);
      else if (!isLength) touchIn(record, "properties", owner, key, propertyOf);
      // An array stays longer even if the item goes again.
      const lengthens = mayChange && isArray(owner) && isIndex(key) && key >= owner.length;
      if (lengthens) touch(sizeOf(owner, record), "grow");
    }
    if (hasOwn(owner, key)) return;
  }
}

function touchEntry(object, key) {
  const record = recordOf(object);
  const { entry, isWeak } = kindOf(object, record);
  if (entry) touchIn(record, "entries", object, key, entry);
  if (isWeak) touch(hiddenIn(object, record));
}

// A key is about to go, and may come back in another position.
function mayReorder(object) {
  const record = recordOf(object);
  if (record.born !== state.task) touch(orderOf(object, record), "append");
}

// Calls `visit(table, key, value)` for each own property and entry.
function contents(object, record, visit) {
  const keys = ownKeys(object);
  for (let i = 0; i < keys.length; i++) {
    if (keys[i] === "length" && isArray(object)) continue;
    visit("properties", keys[i], getOwnPropertyDescriptor(object, keys[i]).value);
  }
  try {
    kindOf(object, record).forEach?.(object, (value, key) => visit("entries", key, value));
  } catch {
    // It only inherits from a collection.
  }
}

function memberOf(object, record, table, key) {
  const read = table === "entries" ? kindOf(object, record).entry : propertyOf;
  return placeOf(record, table, object, key, read);
}

// What no key stands for. Any change here is a write to the object's size and order.
function shapeOf(object) {
  const record = recordOf(object);
  const shape = newList();
  add(shape, isExtensible(object));
  add(shape, getPrototypeOf(object));
  add(shape, isArray(object) && object.length);
  contents(object, record, (_, key) => add(shape, key));
  return shape;
}

// How far `list` goes: an object's own keys, all that it leads to, or all but its methods.
const SHALLOW = 0;
const DEEP = 1;
const INHERITED = 2;

// Note an object as a whole.
function list(value, reach = SHALLOW) {
  if (!state.task || !isObject(value) || state.trouble) return value;
  const record = recordOf(value);
  if (record.target) list(record.target);
  if (record.isClosed || record.isEngine) return value;
  const stamp = `${state.task} ${reach && state.links}`;
  if (record.stamps?.[reach] === stamp) return value;
  (record.stamps ??= create(null))[reach] = stamp;
  const kind = kindOf(value, record);
  const isOld = record.born !== state.task;
  if (isOld && record.listedIn !== state.task) {
    record.listedIn = state.task;
    touch(sizeOf(value, record));
    touch(orderOf(value, record));
    contents(value, record, (table, key) => {
      touch(memberOf(value, record, table, key)).listedIn = state.task;
    });
    add(listed, { __proto__: null, object: value, record, shape: shapeOf(value) });
    if (kind === DATE) touchIn(record, "other", value, "time", timeOf);
    if (kind === ITERATOR || (kind.isWeak && !record.isIntrinsic)) advance(value);
  }
  if (kind === ITERATOR) self.onIterator();
  if (reach) {
    contents(value, record, (_, key, item) => {
      step();
      if (key === "prototype" && (reach === INHERITED || typeof value === "function")) return;
      if (reach === DEEP || typeof item !== "function") list(item, DEEP);
      list(key, DEEP);
    });
  }
  const prototype = getPrototypeOf(value);
  const { sources } = record;
  if (!sources && prototype && recordOf(prototype).hasSources) state.trouble = "a stray iterator";
  // With more than one source, it may have a callback that looks into the items.
  for (let i = 0; i < sources?.length; i++) list(sources[i], sources.length > 1 ? DEEP : reach);
  if (prototype && !recordOf(prototype).isIntrinsic) list(prototype, reach && INHERITED);
  return value;
}

// Note it and all that it leads to.
function deep(value) {
  if (!state.task || !isObject(value)) return value;
  const record = recordOf(value);
  if (record.rootIn !== state.task) add(roots, value);
  record.rootIn = state.task;
  return list(value, DEEP);
}

// What is hidden cannot be compared, so any use is a write.
function advance(object, isDescribed = false) {
  const record = recordOf(object);
  if (record.born === state.task) return;
  const place = touch(hiddenIn(object, record));
  place.isWritten = true;
  place.isDescribed = isDescribed;
}

// The end of a task.

const FIELDS = ["value", "get", "set", "writable", "enumerable", "configurable"];
function isSame(table, old, now) {
  if (table !== "properties" || old === ABSENT || now === ABSENT) return is(old, now);
  for (let i = 0; i < FIELDS.length; i++) if (!is(old[FIELDS[i]], now[FIELDS[i]])) return false;
  return true;
}

function compareShape({ object, record, shape }) {
  const now = shapeOf(object);
  if (now[0] !== shape[0] || now[1] !== shape[1]) {
    state.trouble = "an object that is frozen, or given a prototype, after its own task";
  }
  let isChanged = now.length !== shape.length;
  for (let i = 2; i < now.length; i++) isChanged ||= !is(now[i], shape[i]);
  if (!isChanged) return;
  sizeOf(object, record).isWritten = orderOf(object, record).isWritten = true;
  contents(object, record, (table, key) => {
    const place = memberOf(object, record, table, key);
    // If it was touched at all, that may have been after a built-in had added it.
    if (place.listedIn !== state.task) touch(place).isWritten = true;
  });
}

// Whether an id has given way to one that this task got.
function isNextId(table, old, now) {
  if (table === "properties") return isNextId("", old.value, now.value);
  return !!factsOf(old)?.isId && !!factsOf(now)?.isId && recordOf(now).born === state.task;
}

// Calls `report(id, how)` for each place, where `how` is true for a read and false for a write.
// Gives whether anything has changed that was there before the task's parent. What a task changes of
// its parent's does not count, unless its own child goes by that.
function settle(report) {
  let hasChanged = false;
  // A loop or a built-in may have gone on to what was added meanwhile.
  state.links++;
  for (let i = 0; i < roots.length; i++) list(roots[i], DEEP);
  for (let i = 0; i < listed.length; i++) compareShape(listed[i]);
  for (let i = 0; i < touched.length; i++) {
    const place = touched[i];
    const { record, table, owner, key, old } = place;
    const now = valueAt(place);
    if (isSame(table, old, now)) continue;
    place.isWritten ||= place.how === true;
    place.isDescribed = isNextId(table, old, now);
    if (table === "variables" || table === "other" || (old !== ABSENT && now !== ABSENT)) continue;
    touch(sizeOf(owner, record), "grow");
    touch(orderOf(owner, record), table === "properties" && isIndex(key) ? "grow" : "append");
  }
  for (let i = 0; i < touched.length; i++) {
    const { id, how, isWritten, isDescribed, record } = touched[i];
    report(id, !isWritten && how);
    hasChanged ||= touched[i].changedIn === state.parent;
    // Whether anything looks at a sum is for the search to see.
    if ((how === true || how === "add") && !isWritten) continue;
    if (record.isIntrinsic) state.trouble = "a built-in prototype that a task changes";
    hasChanged ||= !isDescribed && record.born !== state.parent;
    if (!isDescribed) touched[i].changedIn = state.task;
    touched[i].isDescribed = false;
  }
  touched = newList();
  listed = newList();
  roots = newList();
  return hasChanged;
}

const self = {
  ...{ state, newList, add, isObject, recordOf, placeOf, valueAt, touch, touchIn },
  ...{ touchProperty, touchEntry, mayReorder, list, deep, advance, settle, generator },
  ownPlace: (object, key) => placeOf(recordOf(object), "properties", object, key, propertyOf),
  isIterator: (object) => kindOf(object, recordOf(object)) === ITERATOR,
  isNew: (object) => !recordIn(records, object),
  onIterator: nothing,
};
return self;
