// The places that a task has touched: variables, properties, and the entries of collections.
//
// Touching a place keeps its value. When the task ends, a place whose value differs has been
// written, and any other only read. So nothing needs to know which built-ins write.

const { create, getOwnPropertyDescriptor, getPrototypeOf, hasOwn, isArray, ownKeys, uncurry } =
  realm.primordials;
const { is, isExtensible } = Object;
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

// A proxy of the model's takes its own notes, in its traps.
realm.primordials.Proxy = function (target, traps) {
  const proxy = new Proxy(target, traps);
  recordOf(proxy).isClosed = true;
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
for (const each of [...intrinsics, ...iterators.map(getPrototypeOf), generator, iterator]) {
  recordOf(each).isIntrinsic = true;
}

// For each kind of object with entries: how to read one, and how to go through all.
function collection(prototype, hasValues) {
  const has = uncurry(prototype.has);
  const get = hasValues ? uncurry(prototype.get) : () => true;
  const entry = (object, key) => (has(object, key) ? get(object, key) : ABSENT);
  recordOf(prototype).kind = { entry, forEach: prototype.forEach && uncurry(prototype.forEach) };
}
collection(Map.prototype, true);
collection(Set.prototype, false);
collection(WeakMap.prototype, true);
collection(WeakSet.prototype, false);
const DATE = (recordOf(realm.primordials.Date.prototype).kind = {});
const ITERATOR = (recordOf(iterator).kind = {});
const ORDINARY = {};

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
  if (++state.steps > MOST_STEPS) state.trouble = "so much data";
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

function touchOwn(object, record, key) {
  touchIn(record, "properties", object, key, propertyOf);
}

// All that a lookup of `key` depends on.
function touchProperty(object, key, mayChange) {
  for (let owner = object; owner !== null; owner = getPrototypeOf(owner)) {
    const record = recordOf(owner);
    if (record.isClosed || (record.isIntrinsic && !(mayChange && owner === object))) return;
    if (record.born !== state.task) {
      const isSize = key === "length" ? isArray(owner) : key === "size" && owner === object;
      if (isSize) touch(sizeOf(owner, record));
      if (mayChange && (key === "__proto__" || (isSize && key === "length"))) list(owner);
      else if (!(isSize && key === "length")) touchOwn(owner, record, key);
    }
    if (hasOwn(owner, key)) return;
  }
}

function touchEntry(object, key) {
  const record = recordOf(object);
  const { entry } = kindOf(object, record);
  if (entry) touchIn(record, "entries", object, key, entry);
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

// Note an object as a whole and, if `isDeep`, all that it leads to.
function list(value, isDeep = false) {
  if (!isObject(value) || state.trouble) return;
  const record = recordOf(value);
  if (record.isClosed || record.isEngine) return;
  const stamp = `${state.task} ${isDeep && state.links}`;
  if (record.stamps?.[+isDeep] === stamp) return;
  (record.stamps ??= create(null))[+isDeep] = stamp;
  const kind = kindOf(value, record);
  const isOld = record.born !== state.task;
  if (isOld && record.listedIn !== state.task) {
    record.listedIn = state.task;
    touch(sizeOf(value, record));
    touch(orderOf(value, record));
    add(listed, { __proto__: null, object: value, record, shape: shapeOf(value) });
    if (kind === DATE) touchIn(record, "other", value, "time", timeOf);
    if (kind === ITERATOR) advance(value);
  }
  if (!isDeep) add(shallow, value);
  if (kind === ITERATOR) self.onIterator();
  if (isOld || isDeep) {
    contents(value, record, (table, key, item) => {
      touchIn(record, table, value, key, table === "entries" ? kind.entry : propertyOf);
      if (!isDeep || (key === "prototype" && typeof value === "function")) return;
      list(item, true);
      list(key, true);
    });
  }
  for (let i = 0; i < (record.sources?.length ?? 0); i++) list(record.sources[i], isDeep);
  const prototype = getPrototypeOf(value);
  if (prototype && !recordOf(prototype).isIntrinsic) list(prototype);
}

// For a function that a built-in calls, and that looks into its arguments.
let shallow = newList();
function deepen() {
  const values = shallow;
  shallow = newList();
  for (let i = 0; i < values.length; i++) list(values[i], true);
  shallow = newList();
}

// An iterator's position cannot be read, so any use is a write.
function advance(object, isDescribed = false) {
  const record = recordOf(object);
  if (record.born === state.task) return;
  const place = touch(placeOf(record, "other", object, "position", nothing));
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
  const { entry } = kindOf(object, record);
  contents(object, record, (table, key) => {
    const place = placeOf(record, table, object, key, table === "entries" ? entry : propertyOf);
    if (place.task !== state.task) touch(place).isWritten = true;
  });
}

const isId = (table, value) => factsOf(table === "properties" ? value.value : value)?.isId;
const isIndex = (key) => typeof key === "string" && `${key >>> 0}` === key;

// Calls `report(id, how)` for each place, where `how` is true for a read and false for a write.
// Gives whether anything has changed that was there before the task `parent`.
function settle(parent, report) {
  let hasChanged = false;
  for (let i = 0; i < listed.length; i++) compareShape(listed[i]);
  for (let i = 0; i < touched.length; i++) {
    const place = touched[i];
    const { record, table, owner, key, old } = place;
    const now = valueAt(place);
    if (isSame(table, old, now)) continue;
    place.isWritten ||= place.how === true;
    place.isDescribed = isId(table, old) && isId(table, now);
    if (table === "variables" || table === "other" || (old !== ABSENT && now !== ABSENT)) continue;
    touch(sizeOf(owner, record), "grow");
    touch(orderOf(owner, record), table === "properties" && isIndex(key) ? "grow" : "append");
  }
  for (let i = 0; i < touched.length; i++) {
    const { id, how, isWritten, isDescribed, record } = touched[i];
    report(id, !isWritten && how);
    // Whether anything looks at a sum is for the search to see.
    if ((how === true || how === "add") && !isWritten) continue;
    if (record.isIntrinsic) state.trouble = "a built-in prototype that a task changes";
    hasChanged ||= !isDescribed && record.born !== parent;
    touched[i].isDescribed = false;
  }
  touched = newList();
  listed = newList();
  shallow = newList();
  return hasChanged;
}

const self = {
  ...{ state, newList, add, isObject, recordOf, placeOf, valueAt, touch, touchIn, touchOwn },
  ...{ touchProperty, touchEntry, mayReorder, list, deepen, advance, settle, generator },
  ownPlace: (object, key) => placeOf(recordOf(object), "properties", object, key, propertyOf),
  isIterator: (object) => kindOf(object, recordOf(object)) === ITERATOR,
  isNew: (object) => !recordIn(records, object),
  onIterator: nothing,
};
return self;
