// `for await` and async iterators, from ECMA-262 (2025 edition), sections 7.4, 14.7.5 and 27.1.6.
// In a generator here, `yield value` means Await(value).

const { apply } = realm.primordials;
const { Promise, NewPromiseCapability, PromiseResolve, PerformPromiseThen, isObject } =
  realm.require("ecma262/js/promise.js");
const { seal } = realm.require("ecma262/js/async-function.js");
const { caught } = realm;

function requireObject(result) {
  if (!isObject(result)) throw new TypeError("An iterator or its result is not an object");
  return result;
}

/** https://tc39.es/ecma262/2025/#sec-getmethod */
function GetMethod(V, P) {
  // 1-2.
  const func = V[P] ?? undefined;
  // 3.
  if (func !== undefined && typeof func !== "function") throw new TypeError("Not a function");
  // 4.
  return func;
}

/** https://tc39.es/ecma262/2025/#sec-getiteratorfrommethod */
function GetIteratorFromMethod(obj, method) {
  // 1-2.
  const iterator = requireObject(apply(method, obj, []));
  // 3.
  return { iterator, nextMethod: iterator.next };
}

/** With kind async. https://tc39.es/ecma262/2025/#sec-getiterator */
function GetIterator(obj) {
  realm.uses("async-generators");
  // 1.a.
  const method = GetMethod(obj, Symbol.asyncIterator);
  // 4.
  if (method !== undefined) return GetIteratorFromMethod(obj, method);
  // 1.b.i-ii.
  const syncMethod = GetMethod(obj, Symbol.iterator);
  if (syncMethod === undefined) throw new TypeError("The value is not async iterable");
  // 1.b.iii-iv.
  return CreateAsyncFromSyncIterator(GetIteratorFromMethod(obj, syncMethod));
}

/** https://tc39.es/ecma262/2025/#sec-iteratorclose */
function IteratorClose({ iterator }, threw) {
  try {
    // 3-4.
    const method = GetMethod(iterator, "return");
    // 6-7.
    if (method !== undefined) requireObject(apply(method, iterator, []));
  } catch (error) {
    // 5. An earlier exception wins.
    caught(error);
    if (!threw) throw error;
  }
}

/** https://tc39.es/ecma262/2025/#sec-asynciteratorclose */
function* AsyncIteratorClose({ iterator }, threw) {
  try {
    // 3-4.
    const method = GetMethod(iterator, "return");
    // 4.d, 6-7.
    if (method !== undefined) requireObject(yield apply(method, iterator, []));
  } catch (error) {
    // 5. An earlier exception wins.
    caught(error);
    if (!threw) throw error;
  }
}

/** https://tc39.es/ecma262/2025/#sec-createasyncfromsynciterator */
function CreateAsyncFromSyncIterator(syncIteratorRecord) {
  const syncIterator = syncIteratorRecord.iterator;
  // Each method returns a promise, which any exception rejects.
  const method =
    (steps) =>
    (...args) => {
      const capability = NewPromiseCapability(Promise);
      try {
        steps(capability, args);
      } catch (error) {
        capability.reject(caught(error));
      }
      return capability.promise;
    };
  const iterator = {
    // https://tc39.es/ecma262/2025/#sec-%asyncfromsynciteratorprototype%.next
    next: method((capability, args) => {
      const result = requireObject(apply(syncIteratorRecord.nextMethod, syncIterator, args));
      AsyncFromSyncIteratorContinuation(result, capability, syncIteratorRecord, true);
    }),
    // https://tc39.es/ecma262/2025/#sec-%asyncfromsynciteratorprototype%.return
    return: method((capability, args) => {
      const leave = GetMethod(syncIterator, "return");
      if (leave === undefined) {
        return capability.resolve({ value: args.length ? args[0] : undefined, done: true });
      }
      const result = requireObject(apply(leave, syncIterator, args));
      AsyncFromSyncIteratorContinuation(result, capability, syncIteratorRecord, false);
    }),
    // https://tc39.es/ecma262/2025/#sec-%asyncfromsynciteratorprototype%.throw
    throw: method((capability, args) => {
      const raise = GetMethod(syncIterator, "throw");
      if (raise === undefined) {
        IteratorClose(syncIteratorRecord, false);
        throw new TypeError("The iterator does not have a throw method");
      }
      const result = requireObject(apply(raise, syncIterator, args));
      AsyncFromSyncIteratorContinuation(result, capability, syncIteratorRecord, true);
    }),
  };
  // 3-5.
  return { iterator, nextMethod: iterator.next };
}

/** https://tc39.es/ecma262/2025/#sec-asyncfromsynciteratorcontinuation */
function AsyncFromSyncIteratorContinuation(result, capability, record, closeOnRejection) {
  // 2-3.
  const done = !!result.done;
  // 4-5.
  const value = result.value;
  const closeIterator = (error) => {
    IteratorClose(record, true);
    throw realm.throwing(error);
  };
  // 6.
  let valueWrapper;
  try {
    valueWrapper = PromiseResolve(Promise, value);
  } catch (error) {
    // 7-8.
    caught(error);
    if (!done && closeOnRejection) closeIterator(error);
    throw error;
  }
  // 9-10.
  const onFulfilled = (v) => ({ value: v, done });
  // 12-13.
  const onRejected = done || !closeOnRejection ? undefined : closeIterator;
  // 14.
  PerformPromiseThen(valueWrapper, onFulfilled, onRejected, capability);
}

// One run of a `for await` statement. Lowered code wraps an ordinary `for…of` over this object,
// which binds one value each time round, in a loop that calls `advance`. So the engine still does
// the binding, and `break`, `continue` and labels mean what they meant.
// https://tc39.es/ecma262/2025/#sec-runtime-semantics-forin-div-ofbodyevaluation-lhs-stmt-iterator-lhskind-labelset
class ForAwait {
  iteratorRecord;
  result;
  leftEarly = false;
  threw = false;

  start(iterable) {
    this.iteratorRecord = GetIterator(iterable);
    return this;
  }

  *advance() {
    if (this.leftEarly) return false;
    const { iterator, nextMethod } = this.iteratorRecord;
    // 6.a-c.
    const nextResult = requireObject(yield apply(nextMethod, iterator, []));
    // 6.d-e.
    if (nextResult.done) return false;
    // 6.f.
    this.result = { done: false, value: nextResult.value };
    return true;
  }

  *close() {
    // 6.i, 6.l.
    if (this.leftEarly) yield* AsyncIteratorClose(this.iteratorRecord, this.threw);
  }

  [Symbol.iterator]() {
    return this;
  }

  next() {
    const result = this.result ?? { done: true, value: undefined };
    this.result = undefined;
    return result;
  }

  return() {
    this.leftEarly = true;
    return this;
  }
}

seal(AsyncIteratorClose, ForAwait.prototype.advance, ForAwait.prototype.close);
realm.runtime.forAwait = () => new ForAwait();

return {
  ...{ GetIterator, GetIteratorFromMethod, GetMethod, CreateAsyncFromSyncIterator },
  ...{ AsyncIteratorClose, requireObject },
};
