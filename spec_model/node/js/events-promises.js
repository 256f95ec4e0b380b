// The functions of `events` that turn events into promises.

const { getPrototypeOf, Error, Symbol } = realm.primordials;
const { newCapability } = realm.require("ecma262/js/promise.js");
const { invalidArgument } = realm.require("node/js/partial.js");
const AsyncIteratorPrototype = getPrototypeOf(getPrototypeOf(async function* () {}).prototype);

function begin(caller, options) {
  realm.uses("promises");
  if (typeof options !== "object" || !options) realm.unsupported(`such options of ${caller}`);
  if (options.signal !== undefined) realm.unsupported(`a signal in ${caller}`);
}

function settled(how, value) {
  const capability = newCapability();
  capability[how](value);
  return capability.promise;
}

/** https://nodejs.org/docs/v24.19.0/api/events.html#eventsonceemitter-name-options */
function once(emitter, name, options = {}) {
  begin("events.once", options);
  name = realm.exact(name);
  const { promise, resolve, reject } = newCapability();
  const onEvent = (...args) => void (emitter.removeListener("error", onError), resolve(args));
  const onError = (error) => void (emitter.removeListener(name, onEvent), reject(error));
  try {
    emitter.once(name, onEvent);
    if (name !== "error") emitter.once("error", onError);
  } catch (error) {
    reject(realm.caught(error));
  }
  // In Node an async function returns the promise, and so its own promise follows that one.
  return settled("resolve", promise);
}

class Queue {
  #items = { __proto__: null };
  #first = 0;
  size = 0;
  add(item) {
    this.#items[this.#first + this.size++] = item;
  }
  take() {
    const item = this.#items[this.#first];
    delete this.#items[this.#first++];
    this.size--;
    return item;
  }
}

/** https://nodejs.org/docs/v24.19.0/api/events.html#eventsonemitter-eventname-options */
function on(emitter, name, options = {}) {
  begin("events.on", options);
  name = realm.exact(name);
  const { highWaterMark, highWatermark, lowWaterMark, lowWatermark, close: closers } = options;
  if ((highWaterMark ?? highWatermark ?? lowWaterMark ?? lowWatermark) != null) {
    realm.unsupported("a water mark in events.on");
  }
  const results = new Queue();
  const requests = new Queue();
  let failure, listening;
  let isClosed = false;

  function listen(type, listener) {
    emitter.on(type, listener);
    listening = { type, listener, earlier: listening };
  }

  function close() {
    while (listening) {
      const { type, listener, earlier } = listening;
      listening = earlier;
      emitter.removeListener(type, listener);
    }
    isClosed = true;
    const end = { value: undefined, done: true };
    while (requests.size) requests.take().resolve(end);
    return settled("resolve", end);
  }

  function fail(error) {
    if (requests.size) requests.take().reject(error);
    else failure = realm.exact(error);
    close();
  }

  listen(name, (...value) => {
    if (requests.size) requests.take().resolve({ value, done: false });
    else results.add({ value, done: false });
  });
  if (name !== "error") listen("error", fail);
  for (let i = 0; i < closers?.length; i++) listen(closers[i], close);

  return {
    __proto__: AsyncIteratorPrototype,
    next() {
      if (results.size) return settled("resolve", results.take());
      if (failure) {
        const error = failure;
        failure = undefined;
        return settled("reject", error);
      }
      if (isClosed) return close();
      const request = newCapability();
      requests.add(request);
      return request.promise;
    },
    return: () => close(),
    throw(error) {
      if (!(error instanceof Error)) throw invalidArgument("The argument must be an error");
      fail(error);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

return { once, on };
