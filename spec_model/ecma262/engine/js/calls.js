// Each call in a run with footprints comes through here. A function that has been rewritten takes
// its own notes. For any other, they are taken before it starts.

const { primordials } = realm;
const { apply, construct, getPrototypeOf, ownKeys, sourceOf, uncurry } = primordials;
const places = realm.require("ecma262/engine/js/places.js");
const { state, newList, add, isObject, recordOf, list, deep, touchProperty } = places;
const indexOf = uncurry(primordials.stringIndexOf);
const HIDDEN = "a proxy, a buffer or the like";

function keyOf(key) {
  if (typeof key === "string" || typeof key === "symbol") return key;
  return isObject(key) ? ownKeys({ [deep(key)]: 0 })[0] : `${key}`;
}

const TAKES_NOTES = 1;
const UNPACKS = 2;
const BUILT_IN = 3;
function natureOf(callee, record) {
  if (record.nature) return record.nature;
  if (record.trap) return natureOf(record.trap, recordOf(record.trap));
  const source = record.isClosed ? "" : sourceOf(callee);
  const takes = indexOf(source, "\f");
  const unpacks = indexOf(source, "\v");
  // A class's source starts with whichever method comes first.
  const isClass = indexOf(source, "class") === 0;
  if (takes < 0 || (isClass && getPrototypeOf(callee) !== Function.prototype)) {
    return (record.nature = unpacks < 0 || isClass ? BUILT_IN : UNPACKS);
  }
  return (record.nature = unpacks >= 0 && (isClass || unpacks < takes) ? UNPACKS : TAKES_NOTES);
}
const takesNotes = (value) =>
  typeof value === "function" && natureOf(value, recordOf(value)) === TAKES_NOTES;

function deepAll(values, from = 0) {
  for (let i = from; i < values.length; i++) deep(values[i]);
}

function run(callee, thisValue, args, newTarget) {
  if (typeof callee !== "function") return apply(callee, thisValue, args);
  const record = recordOf(callee);
  if (record.hides || (typeof thisValue === "function" && recordOf(thisValue).hides > 1)) {
    state.trouble = HIDDEN;
  }
  if (record.forwards && !newTarget) return record.forwards(thisValue, args);
  const nature = natureOf(callee, record);
  if (state.task) {
    if (newTarget && isObject(newTarget)) touchProperty(newTarget, "prototype");
    if (record.touches) record.touches(thisValue, args);
    else if (nature !== TAKES_NOTES) deepAll(args);
    if (nature === BUILT_IN && !record.touches) {
      deep(thisValue);
      if (record.sources) deep(callee);
    }
  }
  if (callee === bind) thisValue = takingNotes(thisValue);
  calls.isDirect = nature === TAKES_NOTES;
  calls.depth++;
  try {
    const result = newTarget ? construct(callee, args, newTarget) : apply(callee, thisValue, args);
    if (nature === BUILT_IN) noteResult(result, callee, thisValue, args);
    return result;
  } finally {
    calls.depth--;
    calls.isDirect = false;
  }
}

const { bind, call } = Function.prototype;

// A bound function may be called unseen, as a getter is.
const NOTING = {
  __proto__: null,
  apply: (callee, thisValue, args) => deep(run(callee, thisValue, args)),
  construct: (callee, args, made) =>
    run(callee, undefined, args, recordOf(made).target === callee ? callee : made),
};
function takingNotes(callee) {
  const isBuiltIn = typeof callee === "function" && !takesNotes(callee);
  return isBuiltIn ? new primordials.Proxy(callee, NOTING) : callee;
}

// An iterator or a bound function keeps, out of sight, what it was made from.
function noteResult(result, callee, thisValue, args) {
  if (!isObject(result) || !(callee === bind || places.isNew(result))) return;
  if (callee !== bind && !places.isIterator(result)) return;
  const sources = (recordOf(result).sources = newList());
  add(sources, thisValue);
  for (let i = 0; i < args.length; i++) add(sources, args[i]);
}

function listOf(arrayLike, from = 0) {
  const items = newList();
  for (let i = from, { length } = arrayLike; i < length; i++) add(items, arrayLike[i]);
  return items;
}
// The engine refuses arguments that are no list.
function runWith(callee, thisValue, args, newTarget) {
  if (!isObject(args)) return apply(callee, thisValue, args);
  return run(callee, thisValue, listOf(list(args)), newTarget);
}

// A getter's result goes straight to code that takes its own notes.
function directly(native, args) {
  calls.isDirect = true;
  try {
    return apply(native, undefined, args);
  } finally {
    calls.isDirect = false;
  }
}

const forward = (callee, steps) => (recordOf(callee).forwards = steps);
forward(call, (callee, args) => run(callee, args[0], listOf(args, 1)));
forward(Function.prototype.apply, (callee, args) => runWith(callee, args[0], args[1] ?? []));
forward(apply, (_, args) => runWith(args[0], args[1], args[2]));
forward(construct, (_, args) => {
  const newTarget = args.length > 2 ? args[2] : args[0];
  if (!isObject(newTarget)) return apply(construct, undefined, args);
  return runWith(args[0], undefined, args[1], newTarget);
});
const { get } = Reflect;
forward(get, (_, args) => {
  if (!isObject(args[0])) return apply(get, undefined, args);
  args[1] = keyOf(args[1]);
  if (state.task) touchProperty(args[0], args[1]);
  return directly(get, args);
});

const calls = {
  // True between a call and the start of a function that takes its own notes.
  isDirect: false,
  depth: 0,
  ...{ HIDDEN, keyOf, takesNotes, deepAll, run, forward },
};
return calls;
