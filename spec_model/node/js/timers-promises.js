// https://nodejs.org/docs/v24.19.0/api/timers.html#timers-promises-api
// Each is a plain promise that a timer or an immediate resolves.

const { newCapability } = realm.require("ecma262/js/promise.js");
const { partial, invalidArgument } = realm.require("node/js/partial.js");
const { setTimeout: timeout, setImmediate: immediate } = realm.require("node/js/timers.js");

function promised(options = {}, delay, start) {
  realm.uses("promises");
  delay = realm.exact(delay);
  const { promise, resolve, reject } = newCapability();
  if (options?.signal !== undefined) realm.unsupported("a signal in timers/promises");
  const valid =
    (delay === undefined || typeof delay === "number") &&
    typeof options === "object" &&
    options !== null &&
    (options.ref === undefined || typeof options.ref === "boolean");
  if (!valid) reject(invalidArgument("The delay or the options have the wrong type"));
  else if (options.ref === false) start(resolve).unref();
  else start(resolve);
  return promise;
}

const setTimeout = (delay, value, options) =>
  promised(options, delay, (resolve) => timeout(resolve, delay, value));
const setImmediate = (value, options) =>
  promised(options, undefined, (resolve) => immediate(resolve, value));
const scheduler = partial("scheduler", {
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
});
return { setTimeout, setImmediate, scheduler };
