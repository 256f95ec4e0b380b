// How a script's values become Web IDL's: https://webidl.spec.whatwg.org/#js-type-mapping
// A conversion is a function of one value, which throws a TypeError if the value does not fit.

const { apply, ownKeys, uncurry } = realm.primordials;
const { error, expect } = realm.require("dom/js/bridge.js");
const includes = uncurry(Array.prototype.includes);
const toWellFormed = uncurry(String.prototype.toWellFormed);

const isObject = (value) => Object(value) === value && !realm.factsOf(value);

function fitting(value, fits) {
  if (!fits) throw error("TypeError");
  return value;
}

const any = (value) => value;
const boolean = (value) => realm.isTruthy(value);
const unsignedLong = (value) => value >>> 0;
const string = (value) => `${value}`;
const usvString = (value) => toWellFormed(`${value}`);
const object = (value) => fitting(value, isObject(value));

function byteString(value) {
  const text = `${value}`;
  return fitting(text, !/[^\0-\xff]/.test(text));
}

// [EnforceRange] unsigned long long.
function enforceRange(value) {
  const number = Math.trunc(+value);
  return fitting(number, number >= 0 && number <= Number.MAX_SAFE_INTEGER);
}

const instance = (Interface) => (value) => expect(value, Interface);
const nullable = (convert) => (value) => (value == null ? null : convert(value));
const optional = (convert, fallback) => (value) =>
  value === undefined ? fallback : convert(value);

const enumeration =
  (...values) =>
  (value) => {
    const text = `${value}`;
    return fitting(text, includes(values, text));
  };

// Only an object will do, so a string is no sequence. Its iterator is never closed.
const sequence = (convert) => (value) => {
  const method = object(value)[Symbol.iterator];
  const iterator = apply(fitting(method, typeof method === "function"), value, []);
  const { next } = object(iterator);
  const list = [];
  for (let step; !(step = object(apply(next, iterator, []))).done;) {
    list[list.length] = convert(step.value);
  }
  return list;
};

// A union or an overload takes an iterable object as its sequence.
const sequenceOr = (convert, otherwise) => (value) => {
  const method = isObject(value) ? value[Symbol.iterator] : undefined;
  if (method == null) return otherwise(value);
  return sequence(convert)({ [Symbol.iterator]: () => apply(method, value, []) });
};

// `members` has a conversion for each key, in the order of reading: the inherited ones first,
// and otherwise alphabetically. A member that comes out undefined is left out.
const dictionary = (members) => (value) => {
  fitting(value, value == null || isObject(value));
  const result = { __proto__: null };
  const keys = ownKeys(members);
  for (let i = 0; i < keys.length; i++) {
    const member = members[keys[i]](value?.[keys[i]]);
    if (member !== undefined) result[keys[i]] = member;
  }
  return result;
};

return {
  ...{ isObject, any, boolean, unsignedLong, enforceRange, string, usvString, byteString },
  ...{ object, instance, nullable, optional, enumeration, sequence, sequenceOr, dictionary },
};
