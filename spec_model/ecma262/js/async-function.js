// Await and async functions, from ECMA-262 (2025 edition), section 27.7.
//
// The body of an async function is lowered to a generator, which stands for its execution context.
// There, and in the model's own generators, `yield value` means Await(value).

const { apply, create, defineProperty, getPrototypeOf, setPrototypeOf } = realm.primordials;
const { Promise, NewPromiseCapability, PromiseResolve, PerformPromiseThen, isObject, defineTag } =
  realm.require("ecma262/js/promise.js");
const { caught, runtime } = realm;

const { next, throw: raise, return: leave } = getPrototypeOf(function* () {}).prototype;
const resumers = { normal: next, throw: raise, return: leave };

// Yielded by the model's generators to act on the running context instead of awaiting. It gives
// the completion with which to go on, or nothing to stay suspended.
class Operation {
  #perform;
  constructor(perform) {
    this.#perform = perform;
  }
  static of = (value) => (isObject(value) && #perform in value ? value.#perform : undefined);
}

// Run a context, {body, end}, until it is suspended or has ended. Like an Operation, `end` may
// give a completion with which to go on.
function resume(context, type, value) {
  for (;;) {
    let step, next;
    try {
      step = apply(resumers[type], context.body, [value]);
    } catch (error) {
      next = context.end("throw", caught(error));
    }
    if (step) next = step.done ? context.end("normal", step.value) : yielded(context, step.value);
    if (!next) return;
    ({ type, value } = next);
  }
}

// Await runs once the body has left the engine's stack, so a trace is told where it was.
const tracer = realm.tracing ? realm.require("ecma262/engine/js/tracing.js") : undefined;
runtime.awaiting = tracer ? (value) => (tracer.hold(), value) : runtime.id;
runtime.resumed = tracer ? tracer.resumed : runtime.id;

function yielded(context, value) {
  const perform = Operation.of(value);
  if (perform) return perform(context);
  tracer?.awaits(context);
  try {
    Await(context, value);
  } catch (error) {
    return { type: "throw", value: caught(error) };
  } finally {
    tracer?.release();
  }
}

/** https://tc39.es/ecma262/2025/#await */
function Await(asyncContext, value) {
  // 2. A plain promise is awaited as it is, so resuming takes one job.
  const promise = PromiseResolve(Promise, value);
  // 3-4.
  const onFulfilled = (v) => void resume(asyncContext, "normal", v);
  // 5-6.
  const onRejected = (reason) => void resume(asyncContext, "throw", realm.throwing(reason));
  // 7. The promise's `then` is not looked up.
  PerformPromiseThen(promise, onFulfilled, onRejected);
  // 8-12. The context stays suspended until one of the two is called.
}

/** https://tc39.es/ecma262/2025/#sec-runtime-semantics-evaluateasyncfunctionbody */
function EvaluateAsyncFunctionBody(lowered, thisValue, argumentsList) {
  realm.uses("async");
  // 1.
  const { promise, resolve, reject } = NewPromiseCapability(Promise);
  // 2. Calling a generator function binds its parameters, and runs nothing else.
  let body;
  try {
    body = apply(lowered, thisValue, argumentsList);
  } catch (error) {
    // 3.
    reject(caught(error));
    return promise;
  }
  // 4.
  AsyncBlockStart(resolve, reject, body);
  // 5.
  return promise;
}

/** https://tc39.es/ecma262/2025/#sec-asyncblockstart */
function AsyncBlockStart(resolve, reject, body) {
  // 2.f-h. A returned promise is not awaited: it resolves this one, which takes longer.
  const end = (type, value) => void (type === "throw" ? reject(value) : resolve(value));
  // 4-5. Synchronously, up to the first await.
  resume({ body, end }, "normal", undefined);
}

// The function objects that scripts see.

const fixed = (object, name, value) =>
  defineProperty(object, name, { __proto__: null, value, writable: false, configurable: true });

// %AsyncFunction.prototype% or its like, with its constructor.
function functionPrototype(name, keywords) {
  const { Function } = realm.primordials;
  const prototype = create(Function.prototype);
  const constructor = function (...texts) {
    return realm
      .require("ecma262/engine/js/dynamic-code.js")
      .createFunction(keywords, texts, new.target);
  };
  setPrototypeOf(constructor, realm.Function ?? Function);
  fixed(constructor, "name", name);
  fixed(constructor, "length", 1);
  defineProperty(constructor, "prototype", {
    __proto__: null,
    value: prototype,
    writable: false,
  });
  fixed(prototype, "constructor", constructor);
  defineTag(prototype, name);
  return prototype;
}

// A kind is how its functions are made ready (`adopt`) and called (`start`).
const prototype = functionPrototype("AsyncFunction", "async function");
runtime.plain = {
  adopt: (closure) => setPrototypeOf(closure, prototype),
  start: EvaluateAsyncFunctionBody,
};

// An async function or arrow. `name` is null where it comes from a computed key.
runtime.async = (kind, name, lowered, lexicalThis) => {
  const { closure } = {
    closure(...args) {
      return kind.start(lowered, lexicalThis ? thisOf(lexicalThis) : this, args, closure);
    },
  };
  fixed(closure, "length", lowered.length);
  if (name !== null) fixed(closure, "name", name);
  else realm.accessor("name", () => (realm.steer("a computed name"), ""), undefined, closure);
  tracer?.names(lowered, name ?? "");
  kind.adopt(closure);
  return closure;
};

function thisOf(lexicalThis) {
  try {
    return lexicalThis();
  } catch (error) {
    caught(error);
    realm.unsupported("an async arrow function with `this` that is called before super()");
  }
}

runtime.method = function startMethod(kind, name, lowered, thisValue, argumentsList) {
  tracer?.names(lowered, name);
  return kind.start(lowered, thisValue, argumentsList);
};

// The prototype of the home object of a lowered body that uses `super`.
runtime.super = (get, set) =>
  new Proxy(create(null), {
    __proto__: null,
    get: (_, key) => get(key),
    set: (_, key, value) => (set(key, value), true),
  });

// The model's generators delegate to each other through methods that no script can patch.
const sealed = { __proto__: null, next, throw: raise, return: leave };
sealed[Symbol.iterator] = function () {
  return this;
};
const seal = (...generatorFunctions) => {
  for (let i = 0; i < generatorFunctions.length; i++) generatorFunctions[i].prototype = sealed;
};

return {
  Operation,
  resume,
  seal,
  fixed,
  functionPrototype,
  EvaluateAsyncFunctionBody,
  AsyncBlockStart,
};
