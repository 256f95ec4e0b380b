// What a script calls once footprints.py has rewritten it, as do the model's own files.
//
// A task's footprint is the places that it touches (places.js). Its signature describes all else
// that it goes by, so that two tasks with one signature that change nothing do the very same.

const { primordials, runtime, global, factsOf } = realm;
const { apply, construct, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = primordials;
const { parse, stringify, sourceOf, uncurry } = primordials;
const places = realm.require("ecma262/engine/js/places.js");
const { state, newList, add, isObject, recordOf, list, touchProperty, touchIn } = places;
const indexOf = uncurry(String.prototype.indexOf);
const { isInteger } = Number;
const { is } = Object;
const LONGEST_SIGNATURE = 4000;
const HANDLE = "a frame's handle";

const deep = (value) => (state.task && list(value, true), value);

// Signatures.

let signature;
let depth = 0;
let jobHasBegun = false;

const symbols = { __proto__: null };
let symbolCount = 0;
function describe(value) {
  const facts = factsOf(value);
  if (facts?.isId) return "an id";
  if (isObject(value)) return `#${recordOf(value).id}`;
  if (typeof value === "symbol") return (symbols[value] ??= `@${++symbolCount}`);
  return typeof value === "string" ? stringify(value) : `${typeof value} ${is(value, -0) || value}`;
}

function sign(label, values) {
  if (signature === undefined || signature.length > LONGEST_SIGNATURE || !values) {
    return void (signature = undefined);
  }
  let text = `;${label}`;
  for (let i = 0; i < values.length; i++) text += `,${describe(values[i])}`;
  signature += text;
}

function valuesFrom(read) {
  try {
    return read ? read() : undefined;
  } catch {
    return undefined;
  }
}

// Variables. Each pair of arguments is a scope's token and two lists of its variables.

const lists = { __proto__: null };
const readVariable = (token, slot) => token.read(slot);
const variable = (token, slot) => places.placeOf(token, "variables", token, slot, readVariable);

function touchVariables(isScript, site, pairs) {
  for (let i = 0; i < pairs.length; i += 2) {
    const token = pairs[i];
    const text = pairs[i + 1];
    const seen = token ? (token.seen ??= { __proto__: null }) : seenGlobals;
    if (token?.born === state.task || seen[text] === state.task) continue;
    seen[text] = state.task;
    const { 0: used, 1: passedOn } = (lists[text] ??= parse(text));
    for (let j = 0; j < used.length; j++) {
      if (token) places.touch(variable(token, used[j]));
      else touchProperty(global, used[j], true);
    }
    if (!isScript || !token) continue;
    const values = newList();
    for (let j = 0; j < used.length + passedOn.length; j++) {
      add(values, places.valueAt(variable(token, used[j] ?? passedOn[j - used.length])));
    }
    sign(`${site} ${i}`, values);
  }
}
const seenGlobals = { __proto__: null };

// Functions.

// True between a call and the start of a function that takes its own notes.
let isDirect = false;

function enter(isScript, site, inputs, unpacks, ...pairs) {
  const wasDirect = isDirect;
  isDirect = false;
  if (!state.task) return true;
  if (unpacks && !wasDirect) places.deepen();
  if (!depth) jobHasBegun = true;
  if (isScript && jobHasBegun) {
    jobHasBegun = false;
    const values = valuesFrom(inputs);
    // A frame's timestamp is open, and can get no further unseen.
    if (factsOf(values?.[0])?.reading) values[0] = "a time";
    sign(site, values);
  }
  touchVariables(isScript, site, pairs);
  return wasDirect || (!depth && !isScript);
}

// The engine resumes a script's generators unseen, so all of them count whenever an iterator does.
const generators = newList();
let generatorsNotedIn = 0;
places.onIterator = () => {
  if (generatorsNotedIn === state.task) return;
  generatorsNotedIn = state.task;
  for (let i = 0; i < generators.length; i++) generators[i].resume?.();
};

// The activations that are suspended in the generator that is running.
let suspended;
function leave(activation, resume, value) {
  activation.resume = resume;
  if (activation.isGenerator) return deep(value);
  if (suspended && activation.within !== suspended)
    add((activation.within = suspended), activation);
  return value;
}

function resume(activation, spans, values, ...pairs) {
  sign(`${recordOf(activation).id} ${spans[0]}`, valuesFrom(values));
  touchVariables(true, spans[0], pairs);
  for (let i = 0; i < spans.length; i++) {
    const held = activation.held[spans[i]];
    for (const slot in held) held[slot]();
  }
}

function hold(activation, span, slot, how, value) {
  const again = how === "at" ? repeatLastTarget : () => (notes[how](value), places.onIterator());
  (activation.held[span] ??= { __proto__: null })[slot] = again;
  return value;
}

// Calls.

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

function deepAll(values, from = 0) {
  for (let i = from; i < values.length; i++) list(values[i], true);
}

function run(callee, thisValue, args, newTarget) {
  if (typeof callee !== "function") return apply(callee, thisValue, args);
  const record = recordOf(callee);
  if (record.hides || (typeof thisValue === "function" && recordOf(thisValue).hides > 1)) {
    state.trouble = "a proxy or a buffer";
  }
  if (record.forwards && !newTarget) return record.forwards(thisValue, args);
  const nature = natureOf(callee, record);
  if (state.task) {
    if (newTarget && isObject(newTarget)) touchProperty(newTarget, "prototype");
    if (record.touches) record.touches(thisValue, args);
    else if (nature !== TAKES_NOTES) deepAll(args);
    if (nature === BUILT_IN && !record.touches) {
      list(thisValue, true);
      if (record.sources) list(callee, true);
    }
  }
  isDirect = nature === TAKES_NOTES;
  depth++;
  try {
    const result = newTarget ? construct(callee, args, newTarget) : apply(callee, thisValue, args);
    if (nature === BUILT_IN) noteResult(result, callee, thisValue, args);
    return result;
  } finally {
    depth--;
    isDirect = false;
  }
}

// An iterator or a bound function keeps, out of sight, what it was made from.
const { bind, call } = Function.prototype;
function noteResult(result, callee, thisValue, args) {
  if (!isObject(result) || !(callee === bind || places.isNew(result))) return;
  if (callee !== bind && !places.isIterator(result)) return;
  const sources = (recordOf(notes.born(result)).sources = newList());
  add(sources, thisValue);
  for (let i = 0; i < args.length; i++) add(sources, args[i]);
}

function listOf(arrayLike, from = 0) {
  const items = newList();
  for (let i = from; i < arrayLike.length; i++) add(items, arrayLike[i]);
  return items;
}
const spread = (value) => (isObject(value) ? listOf(notes.list(value)) : (value ?? []));

// A getter's result goes straight to code that takes its own notes.
function directly(native, args) {
  isDirect = true;
  try {
    return apply(native, undefined, args);
  } finally {
    isDirect = false;
  }
}

const forward = (callee, steps) => (recordOf(callee).forwards = steps);
forward(call, (callee, args) => run(callee, args[0], listOf(args, 1)));
forward(Function.prototype.apply, (callee, args) => run(callee, args[0], spread(args[1])));
forward(apply, (_, args) => run(args[0], args[1], spread(args[2])));
forward(construct, (_, args) => run(args[0], undefined, spread(args[1]), args[2] ?? args[0]));
const { get } = Reflect;
forward(get, (_, args) => {
  if (!isObject(args[0])) return apply(get, undefined, args);
  args[1] = keyOf(args[1]);
  if (state.task) touchProperty(args[0], args[1]);
  return directly(get, args);
});
for (const name of ["next", "throw", "return"]) {
  const native = places.generator[name];
  forward(native, (object, args) => {
    if (!isObject(object)) return apply(native, object, args);
    const outer = suspended;
    suspended = recordOf(object).suspended ??= newList();
    if (state.task) {
      places.advance(object, true);
      if (suspended.length) sign(name, args);
      else places.onIterator();
      for (let i = 0; i < suspended.length; i++) suspended[i].resume();
    }
    jobHasBegun &&= !suspended.length;
    isDirect = true;
    depth++;
    try {
      return apply(native, object, args);
    } finally {
      depth--;
      suspended = outer;
      isDirect = false;
    }
  });
}

// What these make keeps its state where no note is taken. With 2, so do their own methods.
recordOf(global.ArrayBuffer).hides = recordOf(RegExp.prototype.compile).hides = 1;
recordOf(global.Proxy).hides = recordOf(global.DataView).hides = 2;
const TypedArray = getPrototypeOf(global.Uint8Array);
for (const name of ownKeys(global)) {
  const { value } = getOwnPropertyDescriptor(global, name);
  if (typeof value === "function" && getPrototypeOf(value) === TypedArray) {
    recordOf(value).hides = 2;
  }
}

// Any other built-in touches all that it can reach. These touch less.
function touching(owner, names, touches) {
  for (const name of names.split(" ")) recordOf(owner[name]).touches = touches;
}
const nothing = () => {};
const ownKey = (_, args) => {
  if (isObject(args[0])) touchProperty(args[0], keyOf(args[1]), true);
  if (isObject(args[2])) list(args[2]);
  state.links++;
};
const entry = (object, args) => {
  if (isObject(object)) places.touchEntry(object, args[0]);
  state.links++;
};
touching(Array.prototype, "push unshift includes indexOf", (array) => {
  list(array);
  state.links++;
});
touching(
  Array.prototype,
  "at entries every filter find findIndex forEach keys map pop reduce reverse shift slice some values",
  (array, args) => (list(array), deepAll(args)),
);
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
// The model gives a prototype only to what it has just made.
const { setPrototypeOf } = primordials;
primordials.setPrototypeOf = (object, prototype) => setPrototypeOf(object, prototype);
touching(primordials, "create getPrototypeOf isArray setPrototypeOf", nothing);
touching(Function.prototype, "bind", (callee) => list(callee));

// A file of the model's is loaded by whichever task first needs it, and belongs to none.
const { require, open } = realm;
realm.require = (name) => {
  const { task } = state;
  state.task = 0;
  try {
    return require(name);
  } finally {
    state.task = task;
  }
};
// How far apart two tasks' readings are depends on other tasks, so here nothing is known of it.
realm.open = (kind, value, more) => {
  const reading = more?.reading && { ...more.reading, clock: `${more.reading.clock} ${tasks}` };
  return open(kind, value, reading ? { ...more, reading } : more);
};
touching(
  realm,
  "caught enqueuePromiseJob error exact factsOf host isTruthy open require steer steps throwing uses",
  nothing,
);

// Properties.

function keyOf(key) {
  if (typeof key === "string" || typeof key === "symbol") return key;
  return isObject(key) ? ownKeys({ [deep(key)]: 0 })[0] : `${key}`;
}

let repeatLastTarget = nothing;
function at(object, key) {
  if (object == null) return ((notes.key = key), object);
  notes.key = key = keyOf(key);
  repeatLastTarget = () => {
    if (state.task && isObject(object)) touchProperty(object, key, true);
    state.links++;
  };
  repeatLastTarget();
  lastTarget = object;
  return object;
}
let lastTarget;

function touchPrivate(object, key, read) {
  if (state.task && key && isObject(object)) {
    touchIn(recordOf(object), "variables", object, key, read);
  }
}

// Sums of these are exact, and so the same in any order.
const isSmall = (value) => isInteger(value) && value < 2 ** 31 && value > -(2 ** 31);

function counterAt(token, slot) {
  if (!state.task || token?.born === state.task) return undefined;
  if (token) return { place: variable(token, slot), value: places.valueAt(variable(token, slot)) };
  const field = getOwnPropertyDescriptor(global, slot);
  if (field?.writable) return { place: places.ownPlace(global, slot), value: field.value };
  touchProperty(global, slot, true);
}

let tasks = 0;

const notes = {
  __proto__: null,
  // The receiver of the last `get`, and the key of the last `at`.
  self: undefined,
  key: undefined,
  // True in the rest of an optional chain that has met nothing.
  skips: false,
  ...{ enter, leave, resume, hold, deep, at },
  list: (value) => (state.task && list(value), value),
  extend(parent) {
    if (typeof parent === "function" && recordOf(parent).hides) state.trouble = "a buffer";
    return notes.list(parent);
  },
  out: (wasDirect, value) => (wasDirect ? value : deep(value)),
  scope: (read) => ({ __proto__: null, read, born: state.task }),
  activation: () => ({ __proto__: null, held: { __proto__: null } }),
  generator: (activation) => ((activation.isGenerator = true), add(generators, activation)),
  born(object) {
    if (state.task && places.isNew(object)) recordOf(object).born = state.task;
    return object;
  },
  get(object, key) {
    if (notes.skips) return undefined;
    if (object == null) return object[key];
    key = keyOf(key);
    if (state.task && isObject(object)) touchProperty(object, key);
    isDirect = true;
    const value = object[key];
    isDirect = false;
    notes.self = object;
    return value;
  },
  // For `+=` and its like, which convert the old value.
  change(object, key) {
    at(object, key);
    for (let owner = object; state.task && isObject(owner); owner = getPrototypeOf(owner)) {
      if (recordOf(owner).isClosed) break;
      deep(getOwnPropertyDescriptor(owner, notes.key)?.value);
    }
    return object;
  },
  deleted(result) {
    if (state.task && isObject(lastTarget)) places.mayReorder(lastTarget);
    return result;
  },
  has(key, object) {
    if (!isObject(object)) return key in object;
    key = keyOf(key);
    if (state.task) touchProperty(object, key);
    return runtime.has ? runtime.has(key, object) : key in object;
  },
  inherited(object, key) {
    for (let owner = object; state.task && isObject(owner); owner = getPrototypeOf(owner)) {
      if (recordOf(owner).isClosed) break;
      touchProperty(owner, key, owner === object);
    }
    return key;
  },
  getPrivate(object, key, read) {
    if (notes.skips) return undefined;
    touchPrivate(object, key, read);
    const value = read(object);
    notes.self = object;
    return value;
  },
  atPrivate(object, key, read, converts) {
    if (key && converts) deep(valuesFrom(() => read(object)));
    (repeatLastTarget = () => touchPrivate(object, key, read))();
    return object;
  },
  maybe: (value) => ((notes.skips ||= value == null), value),
  endChain: (value) => ((notes.skips = false), value),
  call: (callee, thisValue, ...args) => (notes.skips ? undefined : run(callee, thisValue, args)),
  make: (callee, ...args) => run(callee, undefined, args, callee),

  // A frame's handle counts the requests so far. As an open value it shows whether that matters.
  hide: (handle) => realm.open("id", handle, { label: HANDLE, cause: HANDLE }),
  reveal(handle) {
    const facts = factsOf(handle);
    if (facts?.isId && facts.label === HANDLE) return facts.value;
    if (!facts && handle >>> 0) realm.steer(HANDLE);
    return handle;
  },

  // See counters.py. `count` comes before the step, and one of the others has its operand.
  count(token, slot, hasLimit) {
    const counter = counterAt(token, slot);
    if (!counter) return;
    const { place, value } = counter;
    if (!isSmall(value)) places.touch(place);
    const isCounting = hasLimit && place.task === state.task && typeof place.how === "string";
    places.touch(place, isCounting ? place.how : hasLimit ? "count" : "add");
    place.isWritten ||= hasLimit && place.how === "add";
  },
  amount(token, slot, _, amount) {
    const counter = counterAt(token, slot);
    if (counter && !isSmall(amount)) places.touch(counter.place);
    return amount;
  },
  until(token, slot, direction, limit) {
    const counter = counterAt(token, slot);
    if (!counter) return limit;
    const { place, value } = counter;
    const way = isSmall(limit) && (limit - value) * direction > 0 && `${direction}to${limit}`;
    if (way && place.how === "count") place.how = way;
    places.touch(place, way || true);
    return limit;
  },
};
runtime.notes = notes;
recordOf(realm).isEngine = recordOf(realm.openValues ?? realm).isEngine = true;
recordOf(runtime).isClosed = recordOf(notes).isClosed = true;

return {
  begin(task) {
    state.task = task;
    tasks++;
    signature = "-";
    depth = 0;
  },
  // The task's footprint. It has no signature if it changed anything older than its parent.
  end(parent) {
    const touched = { reads: "", writes: "", commuting: "" };
    const hasChanged = places.settle(parent, (id, how) => {
      if (typeof how === "string") touched.commuting += ` ${id}:${how}`;
      else touched[how ? "reads" : "writes"] += ` ${id}`;
    });
    const { steps, trouble } = state;
    state.task = state.steps = 0;
    const { reads, writes, commuting } = touched;
    const known = (!hasChanged && signature) || "";
    return `${steps}\n${trouble}\n${reads}\n${writes}\n${commuting}\n${known}`;
  },
};
