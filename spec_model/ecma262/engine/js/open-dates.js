// A Date that was made from an open value gives open values.

const { apply, ownKeys, uncurry } = realm.primordials;
const { prototype } = realm.primordials.Date;
const { factsOf, make, derive, exact } = realm.require("ecma262/engine/js/open-values.js");
const { replace, replaceConversion } = realm.require("ecma262/engine/js/open-built-ins.js");
const get = uncurry(WeakMap.prototype.get);
const set = uncurry(WeakMap.prototype.set);
const forget = uncurry(WeakMap.prototype.delete);

const MOST = {
  Month: 11,
  Date: 31,
  Day: 6,
  Hours: 23,
  Minutes: 59,
  Seconds: 59,
  Milliseconds: 999,
};
const slice = uncurry(String.prototype.slice);
const unitOf = (getter) => slice(getter, getter[3] === "U" ? "getUTC".length : "get".length);

const times = new WeakMap();
const timeOf = (date) => (Object(date) === date ? get(times, date) : undefined);

function dateOf(time, create) {
  const facts = factsOf(time) ?? timeOf(time);
  if (typeof facts?.value !== "number") return create(exact(time));
  const date = create(facts.value);
  set(times, date, { ...facts, value: facts.value - (facts.value % 1) });
  return date;
}

function read(date, native, args = []) {
  const result = apply(native, date, args);
  const time = timeOf(date);
  if (!time) return result;
  const value = factsOf(result)?.value ?? result;
  if (typeof value === "string")
    return derive(time, value, {
      shape: native.name === "toISOString" ? "iso" : "date",
      isLong: true,
    });
  if (native.name === "getTime" || native.name === "valueOf") return make({ ...time, whole: true });
  const least = native.name === "getTimezoneOffset" ? -Infinity : 0;
  return derive(time, value, {
    least,
    most: MOST[unitOf(native.name)] ?? Infinity,
    whole: true,
    ticks: time.ticks,
  });
}

function write(native, date, args) {
  const time = timeOf(date);
  if (time) realm.steer(time.cause);
  if (time) forget(times, date);
  return apply(native, date, args);
}

const { toISOString, toString } = prototype;
const names = ownKeys(prototype);
for (let i = 0; i < names.length; i++) {
  const name = names[i];
  if (typeof name !== "string" || name === "constructor") continue;
  if (name === "toString" || name === "valueOf") replaceConversion(prototype, name, read);
  else if (name[0] === "s") replace(prototype, name, write);
  else if (name !== "toJSON") replace(prototype, name, (native, date, a) => read(date, native, a));
}
replace(prototype, "toJSON", (native, date, args) =>
  timeOf(date) ? read(date, toISOString) : apply(native, date, args),
);

return (realm.openDates = {
  dateOf,
  timeOf,
  toText() {
    return read(this, toString);
  },
});
