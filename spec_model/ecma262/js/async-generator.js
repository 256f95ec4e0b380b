// Async generators, from ECMA-262 (2025 edition), sections 15.5.5 and 27.6.
// In a generator here, `yield value` means Await(value).

const { apply, create, defineProperty, getPrototypeOf, setPrototypeOf } = realm.primordials;
const promises = realm.require("ecma262/js/promise.js");
const { Promise, NewPromiseCapability, PromiseResolve, PerformPromiseThen, isObject } = promises;
const { Operation, resume, seal, fixed, functionPrototype } = realm.require(
  "ecma262/js/async-function.js",
);
const { GetIterator, GetMethod, AsyncIteratorClose, requireObject } = realm.require(
  "ecma262/js/async-iteration.js",
);
const { caught, runtime } = realm;

const Completion = (type, value) => ({ type, value });
const runningGenerator = new Operation((context) => Completion("normal", context));
const suspend = new Operation(() => undefined);

// The script's `yield` runs one of the generators below in place of its body, which then goes on
// with the completion that it returns. The engine cannot compile `yield*` everywhere.
const delegating = (algorithm) => (value) =>
  new Operation((generator) => {
    const { body, end } = generator;
    generator.body = algorithm(value);
    generator.end = (type, result) => {
      generator.body = body;
      generator.end = end;
      return type === "throw" ? Completion(type, result) : result;
    };
    return Completion("normal", undefined);
  });

// An async generator object's slots, which are also its context. `queue` is a linked list.
class Slots extends class {
  constructor(object) {
    return object;
  }
} {
  #slots;
  constructor(object, slots) {
    super(object);
    this.#slots = slots;
  }
  static of = (value) => (isObject(value) && #slots in value ? value.#slots : undefined);
}

/** https://tc39.es/ecma262/2025/#sec-runtime-semantics-evaluateasyncgeneratorbody */
function EvaluateAsyncGeneratorBody(lowered, thisValue, argumentsList, functionObject) {
  realm.uses("async-generators");
  // 1. An exception from a parameter is thrown, not turned into a rejection.
  const body = apply(lowered, thisValue, argumentsList);
  // 2. A method does not know its own function object.
  const own = functionObject ? functionObject.prototype : create(AsyncGeneratorPrototype);
  const object = create(isObject(own) ? own : AsyncGeneratorPrototype);
  // 3-6.
  return new Slots(object, AsyncGeneratorStart(body));
}

/** https://tc39.es/ecma262/2025/#sec-asyncgeneratorstart */
function AsyncGeneratorStart(body) {
  const end = (type, value) => {
    // 4.g.
    generator.state = "draining-queue";
    // 4.h-j.
    AsyncGeneratorCompleteStep(generator, Completion(type, value), true);
    // 4.k.
    AsyncGeneratorDrainQueue(generator);
  };
  // 5-7.
  const generator = { body, end, state: "suspended-start", queue: undefined, last: undefined };
  return generator;
}

/** https://tc39.es/ecma262/2025/#sec-asyncgeneratorenqueue */
function AsyncGeneratorEnqueue(generator, completion, capability) {
  // 1.
  const request = { completion, capability, next: undefined };
  // 2.
  if (generator.queue) generator.last.next = request;
  else generator.queue = request;
  generator.last = request;
}

/** https://tc39.es/ecma262/2025/#sec-asyncgeneratorcompletestep */
function AsyncGeneratorCompleteStep(generator, { type, value }, done) {
  // 2-4.
  const { capability, next } = generator.queue;
  generator.queue = next;
  // 6.
  if (type === "throw") capability.reject(value);
  // 7.
  else capability.resolve({ value, done });
}

/** https://tc39.es/ecma262/2025/#sec-asyncgeneratorresume */
function AsyncGeneratorResume(generator, completion) {
  // 5.
  generator.state = "executing";
  // 6-7. AsyncGeneratorYield gets the whole completion, and unwraps it.
  resume(generator, "normal", completion);
}

/** https://tc39.es/ecma262/2025/#sec-asyncgeneratorunwrapyieldresumption */
function* AsyncGeneratorUnwrapYieldResumption(resumptionValue) {
  // 1.
  if (resumptionValue.type !== "return") return resumptionValue;
  try {
    // 2, 5.
    return Completion("return", yield resumptionValue.value);
  } catch (error) {
    // 3.
    return Completion("throw", caught(error));
  }
}

/** https://tc39.es/ecma262/2025/#sec-asyncgeneratoryield */
function* AsyncGeneratorYield(value) {
  // 1-3.
  const generator = yield runningGenerator;
  // 5, 9.
  AsyncGeneratorCompleteStep(generator, Completion("normal", value), false);
  // 10-11. With another request waiting, go on without suspending.
  if (generator.queue) {
    return yield* AsyncGeneratorUnwrapYieldResumption(generator.queue.completion);
  }
  // 12.
  generator.state = "suspended-yield";
  return yield* AsyncGeneratorUnwrapYieldResumption(yield suspend);
}

/** https://tc39.es/ecma262/2025/#sec-asyncgeneratorawaitreturn */
function AsyncGeneratorAwaitReturn(generator) {
  const finish = (type) => (value) => {
    AsyncGeneratorCompleteStep(generator, Completion(type, value), true);
    AsyncGeneratorDrainQueue(generator);
  };
  // 4-7.
  let promise;
  try {
    promise = PromiseResolve(Promise, generator.queue.completion.value);
  } catch (error) {
    // 8.
    return finish("throw")(caught(error));
  }
  // 11-15.
  PerformPromiseThen(promise, finish("normal"), finish("throw"));
}

/** https://tc39.es/ecma262/2025/#sec-asyncgeneratordrainqueue */
function AsyncGeneratorDrainQueue(generator) {
  // 3.
  while (generator.queue) {
    // 3.a-b.
    const { type, value } = generator.queue.completion;
    // 3.c.
    if (type === "return") return AsyncGeneratorAwaitReturn(generator);
    // 3.d.
    const completion = Completion(type, type === "normal" ? undefined : value);
    AsyncGeneratorCompleteStep(generator, completion, true);
  }
  // 4.
  generator.state = "completed";
}

/** `yield value`. https://tc39.es/ecma262/2025/#sec-yield */
function* Yield(value) {
  // 2. The value is awaited first.
  return yield* AsyncGeneratorYield(yield value);
}

/**
 * `yield* value`.
 * https://tc39.es/ecma262/2025/#sec-generator-function-definitions-runtime-semantics-evaluation
 */
function* YieldStar(value) {
  // 4-5.
  const iteratorRecord = GetIterator(value);
  const { iterator, nextMethod } = iteratorRecord;
  // 6.
  let received = Completion("normal", undefined);
  // 7. Cases a, b and c differ only in the method, and in what its absence means.
  for (;;) {
    const { type } = received;
    const method = type === "normal" ? nextMethod : GetMethod(iterator, type);
    // 7.b.iii.
    if (type === "throw" && method === undefined) {
      yield* AsyncIteratorClose(iteratorRecord, false);
      throw new TypeError("The iterator does not have a throw method");
    }
    // 7.c.iii.
    if (type === "return" && method === undefined) {
      return Completion("return", yield received.value);
    }
    // 7.a.i-iii.
    const innerResult = requireObject(yield apply(method, iterator, [received.value]));
    // 7.a.iv-v, 7.c.viii.
    if (innerResult.done) return Completion(type === "return" ? type : "normal", innerResult.value);
    // 7.a.vi. Unlike a plain yield, this value is not awaited.
    received = yield* AsyncGeneratorYield(innerResult.value);
  }
}

// Steps 1-4 of all three methods: a promise, which a wrong `this` rejects.
function request(object, steps) {
  const capability = NewPromiseCapability(Promise);
  const generator = Slots.of(object);
  if (generator) steps(generator, capability);
  else capability.reject(new TypeError("Not an async generator"));
  return capability.promise;
}

const methods = {
  /** https://tc39.es/ecma262/2025/#sec-asyncgenerator-prototype-next */
  next(value) {
    return request(this, (generator, capability) => {
      // 5.
      const { state } = generator;
      // 6.
      if (state === "completed") return capability.resolve({ value: undefined, done: true });
      // 7-8.
      const completion = Completion("normal", value);
      AsyncGeneratorEnqueue(generator, completion, capability);
      // 9.
      if (state === "suspended-start" || state === "suspended-yield") {
        AsyncGeneratorResume(generator, completion);
      }
    });
  },

  /** https://tc39.es/ecma262/2025/#sec-asyncgenerator-prototype-return */
  return(value) {
    return request(this, (generator, capability) => {
      // 5-6.
      const completion = Completion("return", value);
      AsyncGeneratorEnqueue(generator, completion, capability);
      // 7.
      const { state } = generator;
      if (state === "suspended-start" || state === "completed") {
        // 8.
        generator.state = "draining-queue";
        AsyncGeneratorAwaitReturn(generator);
      } else if (state === "suspended-yield") {
        // 9.
        AsyncGeneratorResume(generator, completion);
      }
    });
  },

  /** https://tc39.es/ecma262/2025/#sec-asyncgenerator-prototype-throw */
  throw(exception) {
    return request(this, (generator, capability) => {
      // 5-6.
      if (generator.state === "suspended-start") generator.state = "completed";
      // 7.
      if (generator.state === "completed") return capability.reject(exception);
      // 8-9.
      const completion = Completion("throw", realm.throwing(exception));
      AsyncGeneratorEnqueue(generator, completion, capability);
      // 10.
      if (generator.state === "suspended-yield") AsyncGeneratorResume(generator, completion);
    });
  },
};

const AsyncIteratorPrototype = {};
promises.defineAll(AsyncIteratorPrototype, {
  /** https://tc39.es/ecma262/2025/#sec-%asynciteratorprototype%-%symbol.asynciterator% */
  [Symbol.asyncIterator]() {
    return this;
  },
  [Symbol.asyncDispose]() {
    realm.unsupported("Symbol.asyncDispose");
  },
});
const AsyncGeneratorPrototype = create(AsyncIteratorPrototype);
const prototype = functionPrototype("AsyncGeneratorFunction", "async function*");
promises.defineAll(AsyncGeneratorPrototype, methods);
promises.defineTag(AsyncGeneratorPrototype, "AsyncGenerator");
fixed(AsyncGeneratorPrototype, "constructor", prototype);
fixed(prototype, "prototype", AsyncGeneratorPrototype);

seal(AsyncGeneratorUnwrapYieldResumption, AsyncGeneratorYield, Yield, YieldStar);
runtime.yield = delegating(Yield);
runtime.yieldStar = delegating(YieldStar);
runtime.generator = {
  start: EvaluateAsyncGeneratorBody,
  adopt(closure) {
    if (getPrototypeOf(closure) === prototype) return;
    setPrototypeOf(closure, prototype);
    const value = create(AsyncGeneratorPrototype);
    defineProperty(closure, "prototype", { __proto__: null, value, writable: true });
  },
};
