// Open values: those that no standard fixes, such as a clock reading or a timer's id.
//
// In a run that tracks them, each is a proxy that stands for a primitive. It has the value that
// this run goes by, and facts that hold for every value that it could have had. Storing it or
// passing it on is free. Arithmetic and formatting give another open value (open-operators.js,
// open-built-ins.js), and printing gives a placeholder. Whatever else touches it reaches one of the
// traps below, and so it *steers*: from there on, another value might give another log.

const { apply } = realm.primordials;
const { runtime } = realm;
const { toPrimitive, toStringTag, iterator } = Symbol;
const { get: reflectGet } = Reflect;

// Past this many, tracking would take longer than the program, and they all steer.
const MOST = 50_000;

// - `label` names the placeholder, and `cause` the value.
// - A number lies from `least` to `most`, and may be `whole`. Without bounds it may be NaN.
// - Text has a `shape` (see placeholders.py), or a `template` with several parts. It `isMixed` if
//   it is more than one placeholder, `isLong` if it cannot be empty, and `numeric` has its bounds
//   as a number. A URL surely ends with its `tail`, and if it `isUrl`, it can be loaded.
// - `unknown`: not even its type is fixed.
// - `ticks`: it follows the clock and nothing else, so a loop that waits on it only takes time.
const CLOCK = { label: "time", cause: "a clock reading", ticks: true };
const KINDS = {
  __proto__: null,
  time: { ...CLOCK, least: 0, most: Infinity },
  date: { ...CLOCK, least: 0, most: Infinity, whole: true, shape: "date" },
  zone: { label: "time", cause: "the local time zone", shape: "date" },
  id: { label: "id", cause: "a timer's id", least: 1, most: 2 ** 53, whole: true, isId: true },
  random: { label: "random", cause: "a random number", least: 0, most: 1 - 2 ** -53 },
  digits: { label: "number", cause: "the last digits of a Math function" },
  locale: { label: "text", cause: "the locale" },
  message: { label: "message", cause: "the wording of an error" },
  position: { label: "position", cause: "where an error is said to be", least: 0, most: 2 ** 53 },
  stack: { label: "stack", cause: "an error's stack", shape: "stack" },
  source: { label: "source", cause: "the source text of a function", shape: "lines" },
  browser: { label: "value", cause: "a property of the browser or its page" },
  answer: { label: "answer", cause: "what the user answers", unknown: true },
  style: { label: "style", cause: "what CSS makes of a value" },
  process: { label: "value", cause: "a property of the process" },
  path: { label: "path", cause: "the script's own path" },
  file: { label: "file", cause: "what a file holds, or whether it exists", shape: "lines" },
  response: { label: "response", cause: "what the network answers", shape: "lines" },
};

const { Returning } = realm.require("ecma262/engine/js/lines.js");
class Open extends Returning {
  #facts;
  constructor(proxy, facts) {
    super(proxy);
    this.#facts = facts;
  }
  static factsOf = (value) => (isObject(value) && #facts in value ? value.#facts : undefined);
}
const { factsOf } = Open;

function isObject(value) {
  return typeof value === "object" ? value !== null : typeof value === "function";
}

let made = 0;
function make(facts) {
  const { value, unknown } = facts;
  if (!unknown) {
    if (typeof value !== "string" && facts.least === facts.most && facts.least !== undefined) {
      return value;
    }
    if (!(runtime.watch && facts.ticks) && ++made > MOST) return (realm.steer(facts.cause), value);
    if (typeof value !== "string" && !(facts.least > 0 || facts.most < 0)) self.mayBeFalse = facts;
  }
  const target = unknown ? () => {} : {};
  realm.define("facts", facts, target);
  return new Open(new Proxy(target, traps), facts);
}

function open(kind, value, more = undefined) {
  if (realm.inBinding()) return value;
  return make({ __proto__: null, ...KINDS[kind], value, ...more });
}

// A value that depends on an open one. Only a number or a string can stay open.
function derive(from, value, more = undefined) {
  const type = typeof value;
  if (type !== "number" && type !== "bigint" && type !== "string") {
    return (realm.steer(from.cause), value);
  }
  return make({ __proto__: null, label: from.label, cause: from.cause, value, ...more });
}

// The value that this run goes by, for a use that depends on it.
function exact(value) {
  const facts = factsOf(value);
  if (!facts) return value;
  realm.steer(facts.cause);
  return facts.value === NO_VALUE ? value : facts.value;
}

// As `exact`, for where only a primitive will do.
const NO_VALUE = Symbol();
const primitiveOf = (facts) => (facts.value === NO_VALUE ? "" : facts.value);

// Text with a placeholder for each open part, as placeholders.py reads it.
function templateOf(value) {
  const facts = factsOf(value);
  if (!facts) return `${value}`;
  if (facts.template !== undefined) return facts.template;
  if (facts.unknown || typeof facts.value === "string") {
    return placeholder(facts, facts.shape ?? "text");
  }
  return placeholder(facts, facts.whole ? "0" : "number");
}

function placeholder({ label, least = "", most = "" }, shape) {
  return `${runtime.mark}${label};${shape};${least};${most}${runtime.mark}`;
}

// A method of a number or a string gives a result that is as open as its receiver.
function callMethod(facts, method, name, args) {
  const { value, least, most } = facts;
  for (let i = 0; i < args.length; i++) {
    if (isObject(args[i])) return (realm.steer(facts.cause), apply(method, value, args));
  }
  const result = apply(method, value, args);
  if (name === "valueOf" || (name === "toString" && result === value)) return make(facts);
  if (name === "toString" && !args.length) {
    const template = templateOf(make(facts));
    return derive(facts, result, { template, shape: "piece", numeric: facts, isLong: true });
  }
  if (name === "toFixed" && least !== undefined) {
    const round = (bound) => apply(method, bound, args);
    if (round(least) === round(most)) return result;
    const bounds = { label: facts.label, least: +round(least), most: +round(most) };
    const template = placeholder(bounds, `${args[0] | 0}`);
    return derive(facts, result, { template, shape: "piece", numeric: bounds, isLong: true });
  }
  if (facts.tail && name === "split" && args[0] === "/" && args.length === 1) {
    return partsOfAPath(facts, result);
  }
  if (facts.tail && (name === "endsWith" || name === "includes") && args.length === 1) {
    const isInTheTail =
      name === "endsWith"
        ? `${args[0]}`.length <= facts.tail.length
        : apply(method, facts.tail, args);
    if (isInTheTail) return result;
  }
  // What is known of the fixed parts of a text would be lost.
  if (facts.isMixed) return (realm.steer(facts.cause), result);
  if (typeof value !== "string") {
    return derive(facts, result, { shape: name === "toString" ? "text" : "piece" });
  }
  const shape = facts.shape === "date" || facts.shape === "iso" ? "piece" : facts.shape;
  if (name === "split" && args[0] !== "") return partsOf(facts, result, shape);
  return derive(facts, result, { shape });
}

// Any text has a first part, and only an ISO date is sure to have the others.
function partsOf(facts, parts, shape) {
  for (let i = 0; i < parts.length; i++) parts[i] = derive(facts, parts[i], { shape });
  if (facts.shape === "iso") return parts;
  const get = (_, key) => (key !== "0" && realm.steer(facts.cause), parts[key]);
  const listKeys = () => (realm.steer(facts.cause), realm.primordials.ownKeys(parts));
  return new Proxy(parts, { __proto__: null, get, ownKeys: listKeys });
}

// Only the last parts are known, and not how many come before them.
function partsOfAPath(facts, parts) {
  const known = facts.tail.split("/").length - 1;
  let taken = 0;
  const fromTheEnd = (count) => (count > 0 && count + taken <= known) || realm.steer(facts.cause);
  const methods = {
    __proto__: null,
    pop: () => (fromTheEnd(1), taken++, parts.pop()),
    at: (index) => (fromTheEnd(-index), parts.at(index)),
  };
  const get = (_, key) => methods[key] ?? (realm.steer(facts.cause), parts[key]);
  const listKeys = () => (realm.steer(facts.cause), realm.primordials.ownKeys(parts));
  return new Proxy(parts, { __proto__: null, get, ownKeys: listKeys });
}

function memberOfUnknown(facts, key) {
  realm.steer(facts.cause);
  if (facts.value == null) return facts.value[key];
  if (key === iterator) return function* () {};
  return typeof key === "symbol" ? undefined : make({ ...facts, value: NO_VALUE });
}

const traps = {
  __proto__: null,
  get({ facts }, key) {
    if (key === toPrimitive) return () => (realm.steer(facts.cause), primitiveOf(facts));
    // Resolving a promise looks for this.
    if (key === "then") return undefined;
    if (facts.unknown) return memberOfUnknown(facts, key);
    const { value } = facts;
    if (key === toStringTag) return value.constructor.name;
    const member = reflectGet(Object(value), key);
    if (typeof member === "function" && key !== "constructor") {
      return (...args) => callMethod(facts, member, key, args);
    }
    const isPart = typeof value === "string" && typeof key === "string" && +key >= 0;
    return isPart || (key === "length" && member >= 0) ? derive(facts, member) : member;
  },
  apply({ facts }) {
    realm.steer(facts.cause);
    return facts.value === NO_VALUE ? make(facts) : facts.value();
  },
  // For `instanceof`, of which a primitive is none.
  getPrototypeOf: ({ facts }) => (facts.unknown && realm.steer(facts.cause), null),
};
const others = ["has", "ownKeys", "getOwnPropertyDescriptor", "deleteProperty", "defineProperty"];
for (let i = 0; i < others.length; i++) {
  const forward = Reflect[others[i]];
  traps[others[i]] = ({ facts }, key, field) => {
    realm.steer(facts.cause);
    return forward({ ...Object(primitiveOf(facts)) }, key, field);
  };
}
const { has } = traps;
traps.has = (target, key) => key !== "then" && has(target, key);
traps.set = ({ facts }) => (realm.steer(facts.cause), true);

realm.open = open;
realm.exact = exact;
realm.factsOf = factsOf;

const self = {
  ...{ factsOf, make, derive, exact, primitiveOf, templateOf, placeholder, isObject },
  // Any value at all, such as the JSON of a response that nobody has fixed.
  anything: (kind) => open(kind, NO_VALUE, { unknown: true }),
  // The last open value that was made and that is not certain to be truthy.
  mayBeFalse: undefined,
};
return (realm.openValues = self);
