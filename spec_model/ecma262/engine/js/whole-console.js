// Gives the model's console the methods of console-methods.js.

const { apply, ownKeys } = realm.primordials;
const { console, print } = realm.require("ecma262/engine/js/console.js");
const BASIC = { __proto__: null, log: true, info: true, debug: true, warn: true, error: true };

const isPlain = ({ indent, stream, style }) => !(indent || stream || style);
// Only the console sees this time, so it is a placeholder from the start.
function stopwatch() {
  const { nextMoment, leastBetween } = realm.require("ecma262/engine/js/clock.js");
  const { mark } = realm.runtime;
  const start = nextMoment();
  return () => `${mark}time;duration;${leastBetween(start, nextMoment())};${mark}`;
}
const methods = realm.require("ecma262/engine/js/console-methods.js")(
  (args, how) => print(args, isPlain(how) ? undefined : how),
  stopwatch,
);

for (const name of ownKeys(methods)) {
  const method = (...args) => {
    realm.uses("console");
    if (name === "assert") args[0] = realm.isTruthy(args[0]);
    return apply(methods[name], undefined, args);
  };
  console[name] = BASIC[name] ? methods[name] : method;
}
