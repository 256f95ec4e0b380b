// Promise.all and its kin, from ECMA-262 (2025 edition), section 27.2.4.
//
// A `for…of` loop here runs over the script's own iterable. It steps and closes the iterator
// exactly as the standard's loops do.

const { apply, defineProperty, getOwnPropertyDescriptor, ownKeys } = realm.primordials;
const { NewPromiseCapability, CreateBuiltinFunction, isObject } =
  realm.require("ecma262/js/promise.js");

// Never by assignment, which would run a setter on Array.prototype.
function put(list, index, value) {
  const field = { __proto__: null, value, writable: true, enumerable: true, configurable: true };
  defineProperty(list, index, field);
}

/** The steps that all four share. https://tc39.es/ecma262/2025/#sec-promise.all */
function combinator(perform) {
  return (C, iterable) => {
    // 2.
    const capability = NewPromiseCapability(C);
    try {
      // 3.
      const promiseResolve = GetPromiseResolve(C);
      // 5-7.
      perform(iterable, capability, (next) => apply(promiseResolve, C, [next]));
    } catch (error) {
      // 4, 6, 8.
      const { reject } = capability;
      reject(realm.caught(error));
    }
    // 9.
    return capability.promise;
  };
}

/** https://tc39.es/ecma262/2025/#sec-getpromiseresolve */
function GetPromiseResolve(promiseConstructor) {
  // 1.
  const promiseResolve = promiseConstructor.resolve;
  // 2.
  if (typeof promiseResolve !== "function") throw new TypeError("resolve is not a function");
  // 3.
  return promiseResolve;
}

// A list with a place for each input, and the count of places still to fill. The count starts
// at 1, which the end of the iteration takes away, so that `finish` cannot come early.
function collector(finish) {
  const list = [];
  let remainingElementsCount = 1;
  const countDown = (last = finish) => (--remainingElementsCount === 0 ? last(list) : undefined);
  return {
    countDown,
    // https://tc39.es/ecma262/2025/#sec-promise.all-resolve-element-functions
    newElementFunction() {
      const index = list.length;
      let alreadyCalled = false;
      put(list, index, undefined);
      remainingElementsCount++;
      return CreateBuiltinFunction((x) => {
        if (alreadyCalled) return undefined;
        alreadyCalled = true;
        put(list, index, x);
        return countDown();
      });
    },
  };
}

/** https://tc39.es/ecma262/2025/#sec-performpromiseall */
function PerformPromiseAll(iterable, { resolve, reject }, promiseResolve) {
  // 1-3.
  const values = collector(resolve);
  // 4.a.
  for (const next of iterable) {
    // 4.d.
    const nextPromise = promiseResolve(next);
    // 4.c, 4.e-m.
    const onFulfilled = values.newElementFunction();
    // 4.n.
    nextPromise.then(onFulfilled, reject);
  }
  // 4.b.
  values.countDown();
}

/** https://tc39.es/ecma262/2025/#sec-performpromiseallsettled */
function PerformPromiseAllSettled(iterable, { resolve }, promiseResolve) {
  // 1-3.
  const values = collector(resolve);
  // 4.a.
  for (const next of iterable) {
    // 4.d.
    const nextPromise = promiseResolve(next);
    // 4.c, 4.e-v. The two functions share one alreadyCalled.
    const settle = values.newElementFunction();
    // 4.w.
    nextPromise.then(
      (value) => settle({ status: "fulfilled", value }),
      (reason) => settle({ status: "rejected", reason }),
    );
  }
  // 4.b.
  values.countDown();
}

/** https://tc39.es/ecma262/2025/#sec-performpromiseany */
function PerformPromiseAny(iterable, { resolve, reject }, promiseResolve) {
  // 1-3.
  const errors = collector((list) => reject(aggregate(list)));
  // 4.a.
  for (const next of iterable) {
    // 4.d.
    const nextPromise = promiseResolve(next);
    // 4.c, 4.e-m.
    const onRejected = errors.newElementFunction();
    // 4.n.
    nextPromise.then(resolve, onRejected);
  }
  // 4.b.
  errors.countDown((list) => {
    throw aggregate(list);
  });
}

function aggregate(errors) {
  const none = { [Symbol.iterator]: () => ({ next: () => ({ done: true }) }) };
  const error = new AggregateError(none, "All promises were rejected");
  realm.define("errors", errors, error);
  return error;
}

/** https://tc39.es/ecma262/2025/#sec-performpromiserace */
function PerformPromiseRace(iterable, { resolve, reject }, promiseResolve) {
  // 1.a-b.
  for (const next of iterable) {
    // 1.c-d.
    promiseResolve(next).then(resolve, reject);
  }
}

/** https://tc39.es/proposal-await-dictionary/#sec-performpromiseallkeyed */
const keyed = (perform) => (promises, capability, promiseResolve) => {
  if (!isObject(promises)) throw new TypeError("The promises must be in an object");
  const allKeys = ownKeys(promises);
  const keys = [];
  let index = 0;
  function next() {
    while (index < allKeys.length) {
      const key = allKeys[index++];
      if (!getOwnPropertyDescriptor(promises, key)?.enumerable) continue;
      put(keys, keys.length, key);
      return { done: false, value: promises[key] };
    }
    return { done: true };
  }
  const { resolve, reject } = capability;
  function resolveWithObject(values) {
    const result = { __proto__: null };
    for (let i = 0; i < keys.length; i++) put(result, keys[i], values[i]);
    return resolve(result);
  }
  const iterable = { [Symbol.iterator]: () => ({ __proto__: null, next }) };
  perform(iterable, { resolve: resolveWithObject, reject }, promiseResolve);
};

return {
  allKeyed: combinator(keyed(PerformPromiseAll)),
  allSettledKeyed: combinator(keyed(PerformPromiseAllSettled)),
  all: combinator(PerformPromiseAll),
  allSettled: combinator(PerformPromiseAllSettled),
  any: combinator(PerformPromiseAny),
  race: combinator(PerformPromiseRace),
};
