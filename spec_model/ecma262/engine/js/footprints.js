// What a script calls once footprints.py has rewritten it, as do the model's own files.
//
// A task's footprint is the places that it touches (places.js), some through calls (calls.js).
// Its signature describes all else that it goes by, so that two tasks with one signature that
// change nothing do the very same.

const { primordials, runtime, global, factsOf } = realm;
const { apply, getOwnPropertyDescriptor, getPrototypeOf, is, parse, stringify } = primordials;
const places = realm.require("ecma262/engine/js/places.js");
const calls = realm.require("ecma262/engine/js/calls.js");
const { state, newList, add, isObject, recordOf, list, deep, touchProperty, touchIn } = places;
const { keyOf, run, HIDDEN } = calls;
const { isInteger } = Number;
const { max } = Math;
const { unscopables } = Symbol;
const LONGEST_SIGNATURE = 4000;
const HANDLE = "a frame's handle";

// Signatures.

let signature;
let jobHasBegun = false;

const symbols = { __proto__: null };
let symbolCount = 0;
function describe(value) {
  const facts = factsOf(value);
  if (facts?.isId && recordOf(value).born === max(state.parent, 0)) return "its parent's id";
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
// One that has no value yet throws, and that error needs no stack.
function readVariable(token, slot) {
  const { onCallSites } = realm;
  realm.onCallSites = () => {};
  try {
    return token.read(slot);
  } finally {
    realm.onCallSites = onCallSites;
  }
}
const variable = (token, slot) => places.placeOf(token, "variables", token, slot, readVariable);

// The place of each global that a script has declared with `let`, `const` or `class`.
const lexicals = { __proto__: null };

function touchGlobal(name) {
  if (lexicals[name]) places.touch(lexicals[name]);
  else touchProperty(global, name, true);
}

// Even a declaration that changes nothing may make another script's fail.
function touchDeclared(names) {
  for (let i = 0; state.task && i < names.length; i++) {
    touchGlobal(names[i]);
    places.touch(places.ownPlace(global, names[i])).isWritten = true;
  }
}

function declare(read, names) {
  const token = { __proto__: null, read, born: 0 };
  for (let i = 0; i < names.length; i++) {
    lexicals[names[i]] = variable(token, i);
    if (state.task) places.touch(lexicals[names[i]]).isWritten = true;
  }
}

// `objects` are those of the `with` statements around the code.
function touchObjects(site, names, objects) {
  sign(site, objects);
  for (let i = 0; i < objects.length; i++) {
    const hidden = notes.get(objects[i], unscopables);
    for (let j = 0; j < names.length; j++) {
      touchProperty(objects[i], names[j], true);
      if (isObject(hidden)) touchProperty(hidden, names[j]);
    }
  }
}

function touchGlobals(site, names) {
  const values = newList();
  for (let i = 0; i < names.length; i++) {
    touchGlobal(names[i]);
    if (lexicals[names[i]]) add(values, places.valueAt(lexicals[names[i]]));
  }
  if (values.length) sign(site, values);
}

function touchVariables(isScript, site, pairs) {
  for (let i = 0; i < pairs.length; i += 2) {
    const token = pairs[i];
    const text = pairs[i + 1];
    const seen = token ? (token.seen ??= { __proto__: null }) : seenGlobals;
    if (token?.born === state.task || seen[text] === state.task) continue;
    seen[text] = state.task;
    const { 0: used, 1: passedOn } = (lists[text] ??= parse(text));
    if (!token?.read) {
      if (token) touchObjects(site, used, token.objects);
      touchGlobals(site, used);
      continue;
    }
    for (let j = 0; j < used.length; j++) places.touch(variable(token, used[j]));
    if (!isScript) continue;
    const values = newList();
    for (let j = 0; j < used.length + passedOn.length; j++) {
      add(values, places.valueAt(variable(token, used[j] ?? passedOn[j - used.length])));
    }
    sign(`${site} ${i}`, values);
  }
}
const seenGlobals = { __proto__: null };

// Functions.

function enter(isScript, site, inputs, ...pairs) {
  const wasDirect = calls.isDirect;
  calls.isDirect = false;
  if (!state.task) return true;
  if (!calls.depth) jobHasBegun = true;
  if (isScript && jobHasBegun) {
    jobHasBegun = false;
    const values = valuesFrom(inputs);
    // A frame's timestamp is open, and can get no further unseen.
    if (factsOf(values?.[0])?.reading) values[0] = "a time";
    sign(site, values);
  }
  touchVariables(isScript, site, pairs);
  return wasDirect || (!calls.depth && !isScript);
}

// The engine goes on unseen with a script's generators, and with the iterators that a script has
// handed to it. So all of them count whenever an iterator does.
const generators = newList();
let generatorsNotedIn = 0;
places.onIterator = () => {
  if (generatorsNotedIn === state.task) return;
  generatorsNotedIn = state.task;
  for (let i = 0; i < generators.length; i++) generators[i].resume?.();
};

// A function returns this to a built-in.
function handOver(value) {
  if (isObject(value) && recordOf(value).sources) add(generators, { resume: () => deep(value) });
  return deep(value);
}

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

for (const name of ["next", "throw", "return"]) {
  const native = places.generator[name];
  calls.forward(native, (object, args) => {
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
    calls.isDirect = true;
    calls.depth++;
    try {
      return apply(native, object, args);
    } finally {
      calls.depth--;
      suspended = outer;
      calls.isDirect = false;
    }
  });
}

// A file of the model's is loaded by whichever task first needs it, and belongs to none.
const { require, prepare, open } = realm;
function inNoTask(steps, argument) {
  const { task } = state;
  state.task = 0;
  try {
    return steps(argument);
  } finally {
    state.task = task;
  }
}
realm.lazily = inNoTask;
realm.require = (name) => inNoTask(require, name);
realm.prepare = (plan) => {
  inNoTask(prepare, plan);
  signature = undefined;
  touchDeclared(plan[2]);
};
// How far apart two tasks' readings are depends on other tasks, so here nothing is known of it.
realm.open = (kind, value, more) => {
  const reading = more?.reading && { ...more.reading, clock: `${more.reading.clock} ${tasks}` };
  return notes.born(open(kind, value, reading ? { ...more, reading } : more));
};
realm.require("ecma262/engine/js/built-in-footprints.js");

// Properties.

let repeatLastTarget;
function at(object, key) {
  if (object == null) return ((notes.key = key), object);
  notes.key = key = keyOf(key);
  if (state.task && object === Error && key === "stackTraceLimit") state.trouble = HIDDEN;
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
  const place = token ? variable(token, slot) : lexicals[slot];
  if (place) return { place, value: places.valueAt(place) };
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
  ...{ enter, leave, resume, hold, list, deep, at, declare, touchDeclared },
  tag: (object, key) => at(deep(object), key),
  extend(parent) {
    if (typeof parent === "function" && recordOf(parent).hides) state.trouble = HIDDEN;
    return list(parent);
  },
  out(wasDirect, newTarget, value) {
    if (wasDirect) return value;
    if (newTarget && isObject(value)) state.trouble = "a parent class that returns an object";
    return handOver(value);
  },
  scope: (read) => ({ __proto__: null, read, born: state.task }),
  objects: () => ({ __proto__: null, objects: newList() }),
  within(token, object) {
    if (isObject(object)) add(token.objects, object);
    else state.trouble = "with statement";
    return object;
  },
  holder({ objects }, name) {
    for (let i = objects.length; i--;)
      if (name in objects[i] && !objects[i][unscopables]?.[name]) return objects[i];
  },
  activation: () => ({ __proto__: null, held: { __proto__: null } }),
  generator: (activation) => ((activation.isGenerator = true), add(generators, activation)),
  born(object) {
    if (state.task && isObject(object) && places.isNew(object)) recordOf(object).born = state.task;
    return object;
  },
  get(object, key) {
    if (notes.skips) return undefined;
    if (object == null) return object[key];
    key = keyOf(key);
    if (state.task && isObject(object)) touchProperty(object, key);
    calls.isDirect = true;
    const value = object[key];
    calls.isDirect = false;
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
    return runtime.has(key, object);
  },
  // `super` reads from the method's home, which cannot be had: `this` may have borrowed the method.
  inherited(key) {
    if (state.task) state.trouble = "super in a task";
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
  begin(task, parent) {
    state.task = task;
    state.parent = parent;
    tasks++;
    signature = "";
    calls.depth = 0;
  },
  // The task's footprint. It has no signature if it changed anything older than its parent.
  end() {
    const touched = { reads: "", writes: "", commuting: "" };
    const hasChanged = places.settle((id, how) => {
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
