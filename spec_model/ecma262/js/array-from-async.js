// Array.fromAsync, from ECMA-262 (2026 edition). In a generator here, `yield value` means Await(value).

const { apply, construct, defineProperty } = realm.primordials;
const { IsConstructor } = realm.require("ecma262/js/promise.js");
const { EvaluateAsyncFunctionBody, seal } = realm.require("ecma262/js/async-function.js");
const iteration = realm.require("ecma262/js/async-iteration.js");
const { AsyncIteratorClose, CreateAsyncFromSyncIterator, GetIteratorFromMethod } = iteration;
const { GetMethod, requireObject } = iteration;
const { min, max, trunc } = Math;

function CreateDataPropertyOrThrow(object, key, value) {
  const field = { __proto__: null, value, writable: true, enumerable: true, configurable: true };
  if (!defineProperty(object, key, field)) throw new TypeError("The item cannot be added");
}

/** https://tc39.es/ecma262/#sec-array.fromasync */
function* fromAsyncClosure(items, mapper, thisArg) {
  const C = this;
  if (mapper !== undefined && typeof mapper !== "function") throw new TypeError("Not a function");
  const usingAsyncIterator = GetMethod(items, Symbol.asyncIterator);
  const usingSyncIterator = usingAsyncIterator ? undefined : GetMethod(items, Symbol.iterator);
  if (usingAsyncIterator || usingSyncIterator) {
    const A = IsConstructor(C) ? construct(C, []) : [];
    const record = usingAsyncIterator
      ? GetIteratorFromMethod(items, usingAsyncIterator)
      : CreateAsyncFromSyncIterator(GetIteratorFromMethod(items, usingSyncIterator));
    for (let k = 0; ; k++) {
      const nextResult = requireObject(yield apply(record.nextMethod, record.iterator, []));
      if (nextResult.done) {
        A.length = k;
        return A;
      }
      // An async iterator's values are not awaited, but a mapper's are.
      const nextValue = nextResult.value;
      try {
        const mappedValue = mapper ? yield apply(mapper, thisArg, [nextValue, k]) : nextValue;
        CreateDataPropertyOrThrow(A, k, mappedValue);
      } catch (error) {
        realm.caught(error);
        yield* AsyncIteratorClose(record, true);
        throw error;
      }
    }
  }
  const arrayLike = Object(items);
  const length = min(max(trunc(+arrayLike.length) || 0, 0), 2 ** 53 - 1);
  const A = construct(IsConstructor(C) ? C : Array, [length]);
  for (let k = 0; k < length; k++) {
    const kValue = yield arrayLike[k];
    CreateDataPropertyOrThrow(A, k, mapper ? yield apply(mapper, thisArg, [kValue, k]) : kValue);
  }
  A.length = length;
  return A;
}
seal(fromAsyncClosure);

const { fromAsync } = {
  fromAsync(items, mapper = undefined, thisArg = undefined) {
    realm.uses("Array.fromAsync");
    return EvaluateAsyncFunctionBody(fromAsyncClosure, this, [items, mapper, thisArg]);
  },
};
if (!realm.native) realm.define("fromAsync", fromAsync, Array);
