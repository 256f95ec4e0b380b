// https://nodejs.org/docs/v24.19.0/api/process.html#processhrtimetime, and `uptime`.

const { factsOf } = realm;
const { isArray, BigInt, Number, RangeError } = realm.primordials;
const { invalidArgument, coded } = realm.require("node/js/partial.js");
const clock = realm.require("ecma262/engine/js/clock.js");
const { floor } = Math;

// Neither clock starts with the script.
const HEAD_START = 20;

// A reading of the clock of that name, which has `scale` units to the millisecond.
function read(name, scale, convert, whole) {
  const time = clock.reading("time", (now) => convert((HEAD_START + now) * scale));
  const facts = factsOf(time);
  if (!facts) return time;
  const reading = { ...facts.reading, clock: name, scale };
  return realm.open("time", facts.value, { whole, reading });
}

const concrete = (value) => factsOf(value)?.value ?? value;

function hrtime(start) {
  if (start !== undefined && !isArray(start)) throw invalidArgument("The time must be an array");
  if (start && start.length !== 2) {
    throw coded(RangeError, "ERR_OUT_OF_RANGE", "The time must have two parts");
  }
  const now = read("hrtime", 1e6, Number, true);
  const moment = factsOf(now)?.reading.moment;
  let total = concrete(now);
  let known = { moment };
  if (start) {
    total -= concrete(start[0]) * 1e9 + concrete(start[1]);
    const since = factsOf(start[0])?.moment;
    known = { least: since ? floor(clock.leastBetween(since, moment) / 1000) : -Infinity };
  }
  const seconds = floor(total / 1e9);
  return [
    realm.open("time", seconds, { whole: true, ...known }),
    realm.open("time", total - seconds * 1e9, { whole: true, most: 1e9 - 1 }),
  ];
}
hrtime.bigint = () => read("hrtime", 1e6, BigInt, true);

return { hrtime, uptime: () => read("uptime", 1e-3, Number, false) };
