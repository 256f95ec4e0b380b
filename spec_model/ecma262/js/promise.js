// Promise objects, from ECMA-262 (2025 edition), section 27.2. The host owns the job queue.

const { apply, construct, defineProperty, ownKeys } = realm.primordials;
const { caught, host, uses } = realm;
const tracer = realm.tracing ? realm.require("ecma262/engine/js/tracing.js") : undefined;

const isObject = (value) =>
  typeof value === "object" ? value !== null : typeof value === "function";
const IsCallable = (value) => typeof value === "function";
// The standard's closures have no name, and passing through a call keeps them from getting one.
const CreateBuiltinFunction = (closure) => closure;

function IsConstructor(value) {
  if (!IsCallable(value)) return false;
  try {
    construct(new Proxy(value, { __proto__: null, construct: () => ({}) }), []);
    return true;
  } catch {
    return false;
  }
}

// The internal slots of a promise, where no script can see them.
class Slots {
  // A script can put setters on Array.prototype, so `reactions` is a ring: it is the last
  // reaction, whose `next` is the first if there are several.
  #slots = { state: "pending", result: undefined, isHandled: false, reactions: undefined };
  static of = (promise) => promise.#slots;
  static on = (object) => #slots in object;
}
const slotsOf = Slots.of;
const NONE = [];

/** https://tc39.es/ecma262/2025/#sec-ispromise */
function IsPromise(x) {
  // 1-3.
  return typeof x === "object" && x !== null && Slots.on(x);
}

/** https://tc39.es/ecma262/2025/#sec-hostmakejobcallback */
function HostMakeJobCallback(callback) {
  return realm.makeJobCallback ? realm.makeJobCallback(callback) : callback;
}

/** https://tc39.es/ecma262/2025/#sec-hostenqueuepromisejob */
function HostEnqueuePromiseJob(job, kind) {
  realm.enqueuePromiseJob(job, kind);
}

let rejections = 0;
/** https://tc39.es/ecma262/2025/#sec-host-promise-rejection-tracker */
function HostPromiseRejectionTracker(promise, operation) {
  const slots = slotsOf(promise);
  if (operation === "reject") realm.define("id", ++rejections, slots);
  realm.require("ecma262/engine/js/lines.js").noteRejection(slots.result);
  host("track_rejection", slots.id, { promise, reason: slots.result }, operation);
}

/** https://tc39.es/ecma262/2025/#sec-createresolvingfunctions */
function CreateResolvingFunctions(promise) {
  // 1. Shared by the pair: only the first call of either counts.
  let alreadyResolved = false;
  // 2-6. https://tc39.es/ecma262/2025/#sec-promise-resolve-functions
  const resolve = CreateBuiltinFunction((resolution) => {
    if (alreadyResolved) return;
    alreadyResolved = true;
    ResolvePromise(promise, resolution);
  });
  // 7-11. https://tc39.es/ecma262/2025/#sec-promise-reject-functions
  const reject = CreateBuiltinFunction((reason) => {
    if (alreadyResolved) return;
    alreadyResolved = true;
    RejectPromise(promise, reason);
  });
  // 12. With the promise, so that the record also serves as its capability.
  return { promise, resolve, reject };
}

/** The rest of a resolve function. https://tc39.es/ecma262/2025/#sec-promise-resolve-functions */
function ResolvePromise(promise, resolution) {
  // 7.
  if (resolution === promise) {
    return RejectPromise(promise, new TypeError("Chaining cycle detected for promise"));
  }
  // 8.
  if (!isObject(resolution)) return FulfillPromise(promise, resolution);
  // 9-11. `then` is read now, though it is called in a job.
  let thenAction;
  try {
    thenAction = resolution.then;
  } catch (error) {
    return RejectPromise(promise, caught(error));
  }
  // 12.
  if (!IsCallable(thenAction)) return FulfillPromise(promise, resolution);
  // 13-14. Even for a promise that is already fulfilled.
  const job = NewPromiseResolveThenableJob(promise, resolution, HostMakeJobCallback(thenAction));
  tracer?.adopts();
  // 15.
  HostEnqueuePromiseJob(job, "thenable");
}

/** https://tc39.es/ecma262/2025/#sec-fulfillpromise */
function FulfillPromise(promise, value) {
  const slots = slotsOf(promise);
  // 2.
  const reactions = slots.reactions;
  // 3.
  slots.result = value;
  // 4-5.
  slots.reactions = undefined;
  // 6.
  slots.state = "fulfilled";
  // 7.
  TriggerPromiseReactions(reactions, "fulfill", value);
}

/** https://tc39.es/ecma262/2025/#sec-rejectpromise */
function RejectPromise(promise, reason) {
  const slots = slotsOf(promise);
  // 2.
  const reactions = slots.reactions;
  // 3.
  slots.result = reason;
  // 4-5.
  slots.reactions = undefined;
  // 6.
  slots.state = "rejected";
  // 7.
  if (!slots.isHandled) HostPromiseRejectionTracker(promise, "reject");
  // 8.
  TriggerPromiseReactions(reactions, "reject", reason);
}

/** https://tc39.es/ecma262/2025/#sec-triggerpromisereactions */
function TriggerPromiseReactions(reactions, type, argument) {
  // 1. In the order in which they were added.
  if (!reactions) return;
  let reaction = reactions.next ?? reactions;
  for (reactions.next = undefined; reaction; reaction = reaction.next) {
    enqueueReaction(reaction, type, argument);
  }
}

function enqueueReaction(reaction, type, argument) {
  if (type === "reject") realm.require("ecma262/engine/js/lines.js").noteRejection(argument);
  const job = NewPromiseReactionJob(reaction, type, argument);
  tracer?.queues(reaction, type);
  HostEnqueuePromiseJob(job, reaction.capability ? "reaction" : "await");
}

/** https://tc39.es/ecma262/2025/#sec-newpromisecapability */
function NewPromiseCapability(C) {
  // For %Promise% itself no script can see the steps, and this is what they come to.
  if (C === Promise) return CreateResolvingFunctions(construct(Slots, NONE, C));
  // 1.
  if (!IsConstructor(C)) throw new TypeError("Not a promise constructor");
  // 3.
  let resolve, reject;
  // 4-5.
  const executor = CreateBuiltinFunction((resolveFunction, rejectFunction) => {
    if (resolve !== undefined || reject !== undefined) {
      throw new TypeError("Promise executor has already been invoked");
    }
    resolve = resolveFunction;
    reject = rejectFunction;
  });
  // 6.
  const promise = new C(executor);
  // 7-8.
  if (!IsCallable(resolve) || !IsCallable(reject)) {
    throw new TypeError("Promise resolve or reject function is not callable");
  }
  // 9.
  return { promise, resolve, reject };
}

// NewPromiseCapability for steps that `settle` it once and show its functions to no script. A
// plain promise then serves as its own capability, which halves the cost of a `then`.
function newPrivateCapability(C) {
  return C === Promise ? construct(Slots, NONE, C) : NewPromiseCapability(C);
}

const promiseOf = (capability) => (Slots.on(capability) ? capability : capability.promise);

function settle(capability, abrupt, value) {
  if (Slots.on(capability)) (abrupt ? RejectPromise : ResolvePromise)(capability, value);
  else (abrupt ? capability.reject : capability.resolve)(value);
}

/** https://tc39.es/ecma262/2025/#sec-newpromisereactionjob */
function NewPromiseReactionJob(reaction, type, argument) {
  // 1.
  return () => {
    // 1.a-c.
    const capability = reaction.capability;
    const handler = type === "fulfill" ? reaction.onFulfilled : reaction.onRejected;
    // 1.d. With no handler the outcome passes through, which still takes this job.
    let handlerResult = argument;
    let abrupt = type === "reject";
    // 1.e.
    if (handler !== undefined) {
      try {
        handlerResult = handler(argument);
        abrupt = false;
      } catch (error) {
        handlerResult = caught(error);
        abrupt = true;
      }
    }
    // 1.f. An await has no promise to settle.
    if (capability === undefined) return;
    // 1.h-i.
    settle(capability, abrupt, handlerResult);
  };
}

/** https://tc39.es/ecma262/2025/#sec-newpromiseresolvethenablejob */
function NewPromiseResolveThenableJob(promiseToResolve, thenable, then) {
  // 1.
  return () => {
    // 1.a.
    const { resolve, reject } = CreateResolvingFunctions(promiseToResolve);
    try {
      // 1.b.
      apply(then, thenable, [resolve, reject]);
    } catch (error) {
      // 1.c.
      reject(caught(error));
    }
  };
}

/** https://tc39.es/ecma262/2025/#sec-promise-executor */
class Promise extends null {
  // 1. A class cannot be called, and one that extends null makes no object by itself.
  constructor(executor) {
    uses("promises");
    // 2.
    if (!IsCallable(executor)) throw new TypeError("Promise resolver is not a function");
    // 3-7.
    const promise = construct(Slots, NONE, new.target);
    // 8.
    const { resolve, reject } = CreateResolvingFunctions(promise);
    try {
      // 9. Synchronously.
      executor(resolve, reject);
    } catch (error) {
      // 10.
      reject(caught(error));
    }
    // 11.
    return promise;
  }

  /** https://tc39.es/ecma262/2025/#sec-get-promise-%symbol.species% */
  static get [Symbol.species]() {
    return this;
  }
}
const { prototype } = Promise;
realm.primordials.setPrototypeOf(prototype, Object.prototype);

/** https://tc39.es/ecma262/2025/#sec-promise-resolve */
function PromiseResolve(C, x) {
  // 1. A promise of this very constructor is not wrapped.
  if (IsPromise(x) && x.constructor === C) return x;
  // 2.
  const capability = newPrivateCapability(C);
  // 3.
  settle(capability, false, x);
  // 4.
  return promiseOf(capability);
}

/** https://tc39.es/ecma262/2025/#sec-performpromisethen */
function PerformPromiseThen(promise, onFulfilled, onRejected, capability) {
  const slots = slotsOf(promise);
  // 3-6.
  onFulfilled = typeof onFulfilled === "function" ? HostMakeJobCallback(onFulfilled) : undefined;
  onRejected = typeof onRejected === "function" ? HostMakeJobCallback(onRejected) : undefined;
  // 7-8. One record stands for both reactions.
  const reaction = { capability, onFulfilled, onRejected, next: undefined };
  tracer?.reacts(reaction);
  if (slots.state === "pending") {
    // 9.
    const last = slots.reactions;
    if (last) {
      reaction.next = last.next ?? last;
      last.next = reaction;
    }
    slots.reactions = reaction;
  } else if (slots.state === "fulfilled") {
    // 10.
    enqueueReaction(reaction, "fulfill", slots.result);
  } else {
    // 11.c.
    if (!slots.isHandled) HostPromiseRejectionTracker(promise, "handle");
    // 11.d-e.
    enqueueReaction(reaction, "reject", slots.result);
  }
  // 12. Even with no onRejected.
  slots.isHandled = true;
  // 13-14.
  return capability && promiseOf(capability);
}

/** https://tc39.es/ecma262/2025/#sec-speciesconstructor */
function SpeciesConstructor(O) {
  // 1-3.
  const C = O.constructor;
  if (C === undefined) return Promise;
  if (C !== Promise && !isObject(C))
    throw new TypeError("The constructor property is not an object");
  // 4-5.
  const S = C[Symbol.species] ?? Promise;
  // 6-7.
  if (S === Promise || IsConstructor(S)) return S;
  throw new TypeError("Symbol.species is not a constructor");
}

const methods = {
  /** https://tc39.es/ecma262/2025/#sec-promise.prototype.then */
  then(onFulfilled, onRejected) {
    uses("promises");
    // 1-2.
    if (!IsPromise(this)) throw new TypeError("then was called on what is not a promise");
    // 3-4.
    const resultCapability = newPrivateCapability(SpeciesConstructor(this));
    // 5.
    return PerformPromiseThen(this, onFulfilled, onRejected, resultCapability);
  },

  /** https://tc39.es/ecma262/2025/#sec-promise.prototype.catch */
  catch(onRejected) {
    // 1-2.
    return this.then(undefined, onRejected);
  },

  /** https://tc39.es/ecma262/2025/#sec-promise.prototype.finally */
  finally(onFinally) {
    // 1-2.
    if (!isObject(this)) throw new TypeError("finally was called on what is not an object");
    // 3.
    const C = SpeciesConstructor(this);
    // 5, 7.
    if (!IsCallable(onFinally)) return this.then(onFinally, onFinally);
    // 6.a-b. Returning a promise costs two more jobs than returning the value would.
    const thenFinally = CreateBuiltinFunction((value) => {
      const result = onFinally();
      return PromiseResolve(C, result).then(() => value);
    });
    // 6.c-d.
    const catchFinally = CreateBuiltinFunction((reason) => {
      const result = onFinally();
      return PromiseResolve(C, result).then(() => {
        throw realm.throwing(reason);
      });
    });
    // 7.
    return this.then(thenFinally, catchFinally);
  },
};

function combine(name, C, iterable, feature = "promises") {
  uses(feature);
  return realm.require("ecma262/js/promise-combinators.js")[name](C, iterable);
}

const statics = {
  /** https://tc39.es/ecma262/2025/#sec-promise.resolve */
  resolve(x) {
    uses("promises");
    // 1-2.
    if (!isObject(this)) throw new TypeError("resolve was called on what is not an object");
    // 3.
    return PromiseResolve(this, x);
  },

  /** https://tc39.es/ecma262/2025/#sec-promise.reject */
  reject(r) {
    uses("promises");
    // 1-2.
    const { promise, reject } = NewPromiseCapability(this);
    // 3.
    reject(r);
    // 4.
    return promise;
  },

  try(callback, ...args) {
    uses("Promise.try");
    return realm.require("ecma262/js/promise-try.js").PromiseTry(this, callback, args);
  },

  /** https://tc39.es/ecma262/2025/#sec-promise.withResolvers */
  withResolvers() {
    uses("Promise.withResolvers");
    // 1-7.
    return NewPromiseCapability(this);
  },

  all(iterable) {
    return combine("all", this, iterable);
  },
  allSettled(iterable) {
    return combine("allSettled", this, iterable, "Promise.allSettled");
  },
  any(iterable) {
    return combine("any", this, iterable, "Promise.any");
  },
  race(iterable) {
    return combine("race", this, iterable);
  },
};

function defineAll(object, members) {
  const names = ownKeys(members);
  for (let i = 0; i < names.length; i++) realm.define(names[i], members[names[i]], object);
}

function defineTag(object, value) {
  defineProperty(object, Symbol.toStringTag, { __proto__: null, value, configurable: true });
}

defineAll(prototype, methods);
defineAll(Promise, statics);
defineTag(prototype, "Promise");

function stateOf(promise) {
  const { state, result, isHandled } = slotsOf(promise);
  return { state, result, handled: isHandled };
}

const helpers = { CreateBuiltinFunction, isObject, defineAll, defineTag };

// A native realm keeps the engine's Promise.
if (realm.native) return { ...realm.require("ecma262/engine/js/native-promise.js"), ...helpers };

realm.define("Promise", Promise);
realm.promiseState = (value) => (IsPromise(value) ? stateOf(value) : undefined);

return {
  Promise,
  newCapability: () => NewPromiseCapability(Promise),
  isPromise: IsPromise,
  stateOf,
  IsConstructor,
  NewPromiseCapability,
  PromiseResolve,
  PerformPromiseThen,
  ...helpers,
};
