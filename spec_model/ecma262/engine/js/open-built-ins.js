// Built-ins in a run that tracks open values. Most need nothing: they convert their arguments, and
// that steers. These are the ones that do arithmetic or formatting, and so keep a value open, and
// the ones that could tell an open value from a primitive without converting it.

const { apply, defineProperty, isArray, uncurry } = realm.primordials;
const { runtime } = realm;
const values = realm.require("ecma262/engine/js/open-values.js");
const { factsOf, derive, exact, primitiveOf, templateOf } = values;
const operators = realm.require("ecma262/engine/js/open-operators.js");
const { conversions, text, concatenate, boundsOf, same } = operators;
const setInWeakMap = uncurry(WeakMap.prototype.set);

// `steps(native, thisValue, args)` takes the place of a method.
function replace(owner, name, steps) {
  const native = owner[name];
  const { [name]: method } = {
    [name](...args) {
      return steps(native, this, args);
    },
  };
  defineProperty(method, "length", { __proto__: null, value: native.length });
  owner[name] = method;
  return method;
}

function replaceConversion(owner, name, steps) {
  const native = owner[name];
  const method = replace(owner, name, (_, thisValue) => exact(steps(thisValue, native)));
  setInWeakMap(conversions, method, (thisValue) => steps(thisValue, native));
}

// Only those built-ins are replaced that the script names, unless it may run code that names more.
const words = realm.send("_words");
const includes = uncurry(String.prototype.includes);
const mentions = (name) => words === "" || includes(words, ` ${name} `);

// A script would notice a second look at one of its own proxies.
if (mentions("Proxy")) realm.require("ecma262/engine/js/proxies.js");
const canLookInto = (value) => values.isObject(value) && !factsOf(value) && !realm.isProxy?.(value);
const hasOpenItems = (value) => canLookInto(value) && isArray(value) && firstOpen(value);

function firstOpen(list) {
  for (let i = 0; i < list.length; i++) if (factsOf(list[i])) return factsOf(list[i]);
}

function mapped(list, change) {
  const result = { __proto__: null, length: list.length };
  for (let i = 0; i < list.length; i++) result[i] = change(list[i]);
  return result;
}
const concrete = (value) => (factsOf(value) ? primitiveOf(factsOf(value)) : value);

// Arithmetic.

// One whose result never falls as an argument rises, so that bounds go to bounds.
const monotone = (whole) => (native, _, args) => {
  const from = firstOpen(args);
  if (!from) return apply(native, undefined, args);
  const at = (end) =>
    apply(
      native,
      undefined,
      mapped(args, (arg) => boundsOf(arg)[end]),
    );
  const all = (fact) =>
    apply(
      Math.min,
      undefined,
      mapped(args, (arg) => +!!boundsOf(arg)[fact]),
    );
  const bounds = { least: at("least"), most: at("most"), ticks: !!all("ticks") };
  bounds.whole = whole || (native.name !== "sqrt" && !!all("whole"));
  const result = apply(native, undefined, mapped(args, concrete));
  return derive(from, result, bounds.least <= bounds.most ? bounds : undefined);
};

function anyNumber(native, _, args) {
  const from = firstOpen(args);
  if (!from) return apply(native, undefined, args);
  const whole = native.name === "parseInt";
  return derive(from, apply(native, undefined, mapped(args, concrete)), { whole });
}

// Formatting.

function join(native, array, args) {
  if (!hasOpenItems(array)) return apply(native, array, args);
  const separator = args[0] === undefined ? "," : text(args[0]);
  let result = "";
  for (let i = 0; i < array.length; i++) {
    result = concatenate(i ? concatenate(result, separator) : result, text(array[i] ?? ""));
  }
  return result;
}

// A number goes in as a string, whose quotes are then taken off.
const UNQUOTE = new RegExp(`"\\${runtime.mark}#([^"]*)"`, "g");
const replaceText = uncurry(RegExp.prototype[Symbol.replace]);
function stringify(native, _, { 0: value, 1: replacer, 2: space }) {
  if (isArray(replacer)) return native(value, replacer, space);
  const found = { __proto__: null, length: 0 };
  const slot = (item) => {
    const facts = factsOf(item);
    if (facts) found[found.length] = item;
    return facts ? `${runtime.mark}#${found.length++}` : item;
  };
  const visit = function (key, item) {
    return slot(typeof replacer === "function" ? apply(replacer, this, [key, item]) : item);
  };
  const json = factsOf(value) ? native(slot(value)) : native(value, visit, space);
  if (!found.length) return json;
  const filled = (spell) => replaceText(UNQUOTE, json, (_, index) => spell(found[index]));
  const template = filled((item) =>
    typeof concrete(item) === "string" && !factsOf(item).unknown
      ? native(templateOf(item))
      : templateOf(item),
  );
  const result = filled((item) => native(concrete(item)));
  return derive(factsOf(found[0]), result, { template, isMixed: true, isLong: true });
}

// Text of which nothing is known may be any JSON.
const parse = (native, _, args) =>
  factsOf(args[0])?.label === "response" || factsOf(args[0])?.label === "file"
    ? (exact(args[0]), values.anything(factsOf(args[0]).label))
    : apply(native, undefined, args);

// What does not convert its arguments.

const onExactValues = (native, thisValue, args) => apply(native, thisValue, mapped(args, exact));

// A method that takes only a true primitive as its receiver.
const onReceiver = (native, thisValue, args) =>
  factsOf(thisValue)
    ? apply(thisValue[native.name], thisValue, args)
    : apply(native, thisValue, args);

const onType = (native, _, { 0: value }) => {
  const facts = factsOf(value);
  const isKnown = facts && facts.least !== undefined && (facts.whole || !/Int/.test(native.name));
  return native(isKnown ? facts.value : exact(value));
};

function search(native, array, args) {
  const wanted = args[0];
  const mayMatch = factsOf(wanted) || typeof wanted === "number" || typeof wanted === "string";
  if (!mayMatch || !(factsOf(wanted) || hasOpenItems(array))) {
    return apply(native, array, args);
  }
  if (!canLookInto(array)) return onExactValues(native, array, args);
  const matches = mapped(array, (item) => same(item, wanted));
  args[0] = true;
  return apply(native, matches, args);
}

// The engine tests the truth of what the callback gives.
function withTest(native, array, { 0: test, 1: thisArgument }) {
  if (typeof test !== "function") return apply(native, array, [test]);
  const tested = (...args) => runtime.truth(apply(test, thisArgument, args));
  return apply(native, array, [tested]);
}

// A key steers. But ids differ from each other, so they can be keys where no number is one.
const keyedBy = new WeakMap();
const keysOf = uncurry(WeakMap.prototype.get);
function withKey(native, collection, args) {
  const facts = factsOf(args[0]);
  const kind = facts?.isId ? "id" : typeof args[0] === "number" ? "number" : undefined;
  if (kind && values.isObject(collection)) {
    const earlier = keysOf(keyedBy, collection);
    if (!earlier) setInWeakMap(keyedBy, collection, kind);
    else if (earlier !== kind) realm.steer("a timer's id");
  }
  if (facts && !facts.isId) args[0] = exact(args[0]);
  return apply(native, collection, args);
}

const METHODS = [
  [Math, "floor ceil round trunc", monotone(true)],
  [Math, "min max sqrt fround", monotone(false)],
  [Math, "abs sign", anyNumber],
  [realm.global, "parseInt parseFloat", anyNumber],
  [Array.prototype, "join", join],
  [JSON, "stringify", stringify],
  [JSON, "parse", parse],
  [
    Number.prototype,
    "toExponential toFixed toLocaleString toPrecision toString valueOf",
    onReceiver,
  ],
  [String.prototype, "toString valueOf", onReceiver],
  [Number, "isFinite isNaN isInteger isSafeInteger", onType],
  [Object, "is getPrototypeOf isFrozen isSealed isExtensible", onExactValues],
  [Array.prototype, "includes indexOf lastIndexOf", search],
  [Array.prototype, "every filter find findIndex findLast findLastIndex some", withTest],
  [Map.prototype, "get has set delete", withKey, "Map"],
  [Set.prototype, "add has delete", withKey, "Set"],
];

// No script has run yet, so this loop is safe.
for (const [owner, names, steps, needed] of METHODS) {
  for (const name of names.split(" ")) if (mentions(needed ?? name)) replace(owner, name, steps);
}

// These three are called under any name, as in `list.map(String)`.
const casts = {
  Boolean: realm.isTruthy,
  Number: (value) => operators.toNumber(value, Number),
  String: text,
};
for (const name in casts) {
  if (!mentions(name)) continue;
  const cast = new Proxy(realm.global[name], {
    __proto__: null,
    apply: (native, _, args) =>
      values.isObject(args[0]) ? casts[name](args[0]) : apply(native, undefined, args),
    construct: (native, args, target) =>
      realm.primordials.construct(native, mapped(args, exact), target),
  });
  realm.global[name] = cast.prototype.constructor = cast;
}

replaceConversion(Function.prototype, "toString", realm.textOfFunction);
replaceConversion(Error.prototype, "toString", (error, native) => {
  if (realm.inBinding() || !values.isObject(error)) return apply(native, error, []);
  const { name, message } = error;
  if (!factsOf(message)) return apply(native, { name, message }, []);
  return concatenate(`${name ?? "Error"}: `, message);
});
replaceConversion(Array.prototype, "toString", (array, native) =>
  hasOpenItems(array) ? join(undefined, array, []) : apply(native, array, []),
);

return { replace, replaceConversion, mentions, canLookInto };
