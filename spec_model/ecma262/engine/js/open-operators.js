// The operators of a script that tracks open values. tracking.py puts calls of these in their place.

const { apply, uncurry } = realm.primordials;
const { runtime } = realm;
const values = realm.require("ecma262/engine/js/open-values.js");
const { factsOf, derive, exact, primitiveOf, templateOf, isObject } = values;
const { excuses } = realm.require("ecma262/engine/js/watches.js");
const { min, max, abs } = Math;
const TURNS_FOR_A_BIT = 100;
const { isInteger } = Number;
const exec = uncurry(RegExp.prototype.exec);
const conversionOf = uncurry(WeakMap.prototype.get);
const dateToPrimitive = realm.primordials.Date.prototype[Symbol.toPrimitive];

// The engine takes only a primitive from `toString` or `valueOf`, so a built-in one steers.
// This map has, for each, the steps that give an open value instead.
const conversions = new WeakMap();

function convert(object, method, args = []) {
  const steps = isObject(method) && conversionOf(conversions, method);
  return steps ? steps(object) : apply(method, object, args);
}

/** https://tc39.es/ecma262/2025/#sec-toprimitive, where an open value counts as a primitive. */
function ToPrimitive(input, hint) {
  const isPrimitive = (value) => !isObject(value) || factsOf(value);
  if (isPrimitive(input)) return input;
  const exotic = input[Symbol.toPrimitive];
  if (exotic == null || exotic === dateToPrimitive) {
    const textFirst = hint === "string" || (hint === "default" && exotic != null);
    for (let i = 0; i < 2; i++) {
      const method = input[textFirst === (i === 0) ? "toString" : "valueOf"];
      const result = typeof method === "function" ? convert(input, method) : input;
      if (isPrimitive(result)) return result;
    }
  } else {
    const result = apply(exotic, input, [hint]);
    if (isPrimitive(result)) return result;
  }
  throw realm.error(TypeError, "Cannot convert an object to a primitive value");
}

const isText = (value) => typeof (factsOf(value)?.value ?? value) === "string";
const concrete = (value) => (factsOf(value) ? primitiveOf(factsOf(value)) : value);

// Text.

function isLong(value) {
  const facts = factsOf(value);
  return facts ? facts.isLong || !(facts.unknown || isText(value)) : value !== "";
}

// Both are primitives or open values.
function concatenate(a, b) {
  const from = factsOf(a) ?? factsOf(b);
  if (!from) return `${a}${b}`;
  const other = factsOf(a) ? b : a;
  return derive(from, `${concrete(a)}${concrete(b)}`, {
    template: templateOf(a) + templateOf(b),
    isMixed: from.isMixed || !(typeof other === "string" && exec(/^\d*$/, other)),
    shape: typeof from.value === "string" || from.unknown ? from.shape : "piece",
    numeric: other === "" && (typeof from.value === "string" ? from.numeric : from),
    isLong: isLong(a) || isLong(b),
  });
}

const text = (value) => concatenate("", ToPrimitive(value, "string"));

// A template literal is a chain of these. Each substitution is converted as it is evaluated.
runtime.text = (value) => (typeof value === "string" ? value : text(value));
runtime.template = (strings, ...parts) => {
  let result = strings[0];
  for (let i = 0; i < parts.length; i++) {
    result = concatenate(concatenate(result, parts[i]), strings[i + 1]);
  }
  return result;
};
runtime.convert = (object, name) => convert(object, object[name]);

// Numbers.

// What is known of a primitive or an open value as a number.
function boundsOf(value) {
  const facts = factsOf(value);
  if (facts)
    return facts.unknown ? {} : typeof facts.value === "string" ? facts.numeric || {} : facts;
  const number = typeof value === "symbol" ? NaN : Number(value);
  if (number !== number) return {};
  return { least: number, most: number, whole: isInteger(number), ticks: true };
}

const isBounded = (bounds) => bounds.least !== undefined;

function corners(a, b, operate) {
  const at = (x, y) => operate(x, y) || 0;
  const all = [at(a.least, b.least), at(a.least, b.most), at(a.most, b.least), at(a.most, b.most)];
  return { least: apply(min, undefined, all), most: apply(max, undefined, all) };
}

// A `reading` says that a number is `scale` times a clock's reading, plus `offset`. One
// that `isLoose` may be from some time before the script got it.
function moved({ reading }, { least, most }, scale, offset) {
  if (!reading || least !== most || !(scale > 0 || (scale < 0 && reading.from))) return undefined;
  return { ...reading, scale: reading.scale * scale, offset: reading.offset * scale + offset };
}

// Two readings of one clock are at least as far apart as the timers between them make them.
function elapsed({ reading: a }, { reading: b }) {
  if (!a?.clock || a.clock !== b?.clock || a.scale !== b.scale) return undefined;
  const { leastBetween } = realm.require("ecma262/engine/js/clock.js");
  const between = a.isLoose ? 0 : leastBetween(min(a.moment, b.moment), max(a.moment, b.moment));
  const apart = a.scale * between;
  const offset = a.offset - b.offset;
  if (a.moment === b.moment && !offset) return { least: 0, most: 0 };
  // The difference reads as a clock too, which starts at the earlier moment.
  const span = { from: min(a.moment, b.moment), to: max(a.moment, b.moment), offset };
  if (a.moment < b.moment) {
    return { least: -Infinity, most: offset - apart, reading: { ...span, scale: -a.scale } };
  }
  return { least: offset + apart, most: Infinity, reading: { ...span, scale: a.scale } };
}

// For each operator, the bounds of its result, given bounded operands.
const BOUNDS = {
  __proto__: null,
  add: (a, b) => ({
    least: a.least + b.least,
    most: a.most + b.most,
    reading: moved(a, b, 1, b.least) ?? moved(b, a, 1, a.least),
  }),
  subtract: (a, b) =>
    elapsed(a, b) ?? {
      least: a.least - b.most,
      most: a.most - b.least,
      reading: moved(a, b, 1, -b.least) ?? (b.reading?.from && moved(b, a, -1, a.least)),
    },
  multiply: (a, b) => ({
    ...corners(a, b, (x, y) => x * y),
    reading: moved(a, b, b.least, 0) ?? moved(b, a, a.least, 0),
  }),
  divide: (a, b) =>
    b.least > 0 || b.most < 0
      ? { ...corners(a, b, (x, y) => x / y), reading: moved(a, b, 1 / b.least, 0) }
      : undefined,
  remainder(a, b) {
    const size = max(abs(b.least), abs(b.most));
    const bounds = { least: a.least < 0 ? -size : 0, most: size, ticks: false };
    return b.least > 0 || b.most < 0 ? bounds : undefined;
  },
};

function calculate(name, operate, left, right) {
  const hint = name === "add" ? "default" : "number";
  const a = ToPrimitive(left, hint);
  if (hint === "number" && typeof a === "symbol") return operate(a, 0);
  const b = ToPrimitive(right, hint);
  const from = factsOf(a) ?? factsOf(b);
  if (!from) return operate(a, b);
  const mayBeText = (value) => isText(value) || factsOf(value)?.unknown;
  if (name === "add" && (mayBeText(a) || mayBeText(b))) return concatenate(a, b);
  const result = operate(concrete(a), concrete(b));
  const x = boundsOf(a);
  const y = boundsOf(b);
  let bounds = isBounded(x) && isBounded(y) ? BOUNDS[name]?.(x, y) : undefined;
  if (!(bounds?.least <= bounds?.most)) bounds = undefined;
  // Division of bigints drops the fraction.
  if (bounds && typeof result === "bigint" && name === "divide") {
    bounds = { least: bounds.least - 1, most: bounds.most + 1 };
  }
  const whole = typeof result === "bigint" || (x.whole && y.whole && name !== "divide");
  return derive(from, result, bounds && { whole, ticks: x.ticks && y.ticks, ...bounds });
}

function defineArithmetic(name, operate) {
  runtime[name] = (a, b) =>
    typeof a === "number" && typeof b === "number" ? operate(a, b) : calculate(name, operate, a, b);
}
defineArithmetic("add", (a, b) => a + b);
defineArithmetic("subtract", (a, b) => a - b);
defineArithmetic("multiply", (a, b) => a * b);
defineArithmetic("divide", (a, b) => a / b);
defineArithmetic("remainder", (a, b) => a % b);

// The 32-bit operators, which scripts use to drop a fraction.
function defineBitwise(name, operate) {
  runtime[name] = (a, b) => {
    const from = factsOf(a) ?? factsOf(b);
    if (!from || from.unknown) return operate(a, b);
    const result = operate(concrete(a), concrete(b));
    const { least, most } = factsOf(b) ? {} : boundsOf(a);
    const lowest = name === "unsignedShift" ? 0 : -(2 ** 31);
    const ends =
      typeof b === "number" && least >= lowest && most < 2 ** 31 && (name !== "or" || b === 0);
    const bounds = ends
      ? {
          least: min(operate(least, b), operate(most, b)),
          most: max(operate(least, b), operate(most, b)),
        }
      : { least: -(2 ** 31), most: 2 ** 32 };
    return derive(
      from,
      result,
      typeof result === "number" ? { ...bounds, whole: true } : undefined,
    );
  };
}
defineBitwise("or", (a, b) => a | b);
defineBitwise("shift", (a, b) => a >> b);
defineBitwise("unsignedShift", (a, b) => a >>> b);
runtime.invert = (value) =>
  typeof factsOf(value)?.value === "number" ? runtime.subtract(-1, runtime.or(value, 0)) : ~value;

runtime.power = (a, b) => {
  const result = calculate("power", (x, y) => x ** y, a, b);
  if (typeof result === "bigint") realm.send("_work", Number(b) * TURNS_FOR_A_BIT);
  return result;
};

// The unary plus, and `Number(value)`.
function toNumber(input, native = (value) => +value) {
  const value = ToPrimitive(input, "number");
  if (!factsOf(value)) return native(value);
  const { least, most, whole, ticks, reading } = boundsOf(value);
  return derive(factsOf(value), native(concrete(value)), { least, most, whole, ticks, reading });
}
runtime.plus = (value) => (typeof value === "number" ? value : toNumber(value));
runtime.minus = (value) => (factsOf(value) ? runtime.multiply(toNumber(value), -1) : -value);

// Conditions. One that the facts decide does not steer, nor does one that only ends a wait.

function depend(facts, other = undefined, test = undefined) {
  const onlyTicks = facts.ticks && (other?.ticks ?? !other);
  if (!(onlyTicks && excuses(facts, test))) realm.steer(facts.cause);
}

// The least and the most that a - b can be.
function difference(a, b) {
  const x = boundsOf(a);
  const y = boundsOf(b);
  const isNumber = (value) => !isText(value) && value != null;
  const known = isBounded(x) && isBounded(y) && isNumber(a) && isNumber(b);
  return known ? BOUNDS.subtract(x, y) : {};
}

function compare(operate, a, b, isDecided) {
  const x = factsOf(a);
  const y = factsOf(b);
  const apart = x || y ? difference(a, b) : undefined;
  if (apart && !isDecided(apart)) {
    // A test of the time between two readings: how much it asks for, and whether that has passed.
    const span = apart.reading?.from && isDecided !== differ ? apart.reading : undefined;
    const hasPassed = span && (Number(concrete(a)) - Number(concrete(b))) / span.scale >= 0;
    depend(x ?? y, x && y, span && { ...span, least: -span.offset / span.scale, hasPassed });
  }
  return operate(concrete(a), concrete(b));
}

function defineOrder(name, operate) {
  const isDecided = ({ least, most }) => least <= most && operate(least, 0) === operate(most, 0);
  runtime[name] = (a, b) =>
    typeof a === "number" && typeof b === "number"
      ? operate(a, b)
      : compare(operate, ToPrimitive(a, "number"), ToPrimitive(b, "number"), isDecided);
}
defineOrder("less", (a, b) => a < b);
defineOrder("atMost", (a, b) => a <= b);
defineOrder("greater", (a, b) => a > b);
defineOrder("atLeast", (a, b) => a >= b);

const differ = ({ least, most }) => least > 0 || most < 0;

function same(a, b) {
  const x = factsOf(a);
  const y = factsOf(b);
  if (!x && !y) return a === b;
  if (x?.unknown || y?.unknown) return exact(a) === exact(b);
  const areIds = x?.isId && y?.isId;
  const isItself = x === y && (isBounded(x) || typeof x.value === "string");
  if (areIds || isItself || typeof concrete(a) !== typeof concrete(b)) {
    return concrete(a) === concrete(b);
  }
  return compare((p, q) => p === q, a, b, differ);
}

function alike(a, b) {
  const x = factsOf(a);
  const y = factsOf(b);
  if (!x && !y) return a == b;
  const isSimple = a == null || b == null || typeof concrete(a) === typeof concrete(b);
  return isSimple && !x?.unknown && !y?.unknown ? same(a, b) : exact(a) == exact(b);
}

runtime.same = (a, b) => (typeof a === "number" && typeof b === "number" ? a === b : same(a, b));
runtime.notSame = (a, b) => !runtime.same(a, b);
runtime.alike = alike;
runtime.unlike = (a, b) => !alike(a, b);

// A value that is as truthy as this one is.
runtime.truth = (value) => {
  const facts = isObject(value) && factsOf(value);
  if (!facts) return value;
  if (facts.unknown) return exact(value);
  if (!facts.isLong && (typeof facts.value === "string" || !differ(facts))) depend(facts);
  return facts.value && value;
};
// Before a truth test that cannot be reached, as in `a.b.c ||= 1`.
runtime.unseenTruth = () => values.mayBeFalse && realm.steer(values.mayBeFalse.cause);
runtime.presence = (value) => (factsOf(value)?.unknown ? exact(value) : value);
runtime.exact = exact;
realm.isTruthy = (value) => !!runtime.truth(value);

runtime.typeOf = (value) => {
  const facts = factsOf(value);
  if (!facts) return typeof value;
  return facts.unknown && exact(value) === value ? "object" : typeof facts.value;
};
// For a name that may be undeclared.
runtime.typeOfName = (type, read) =>
  type === "object" || type === "function" ? runtime.typeOf(read()) : type;

return { conversions, text, concatenate, boundsOf, same, toNumber };
