// Copies a message: https://html.spec.whatwg.org/multipage/structured-data.html

const { error, expectWindow, expose, interfaces, is } = realm.require("dom/js/bridge.js");
const { dictionary, object, optional, sequence } = realm.require("dom/js/conversions.js");
const { Date, hasOwn, isArray, isError, defineProperty, apply } = realm.primordials;
const { toString } = Object.prototype;
const ERRORS = {
  __proto__: null,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
};

function clone(value, memory = new Map()) {
  if (realm.factsOf(value)) return value;
  if (typeof value === "function" || typeof value === "symbol") throw error("DataCloneError");
  if (typeof value !== "object" || value === null) return value;
  if (memory.has(value)) return memory.get(value);
  if (realm.isPlatformObject(value)) throw error("DataCloneError");
  const remember = (copy) => (memory.set(value, copy), copy);
  const kind = apply(toString, value, []).slice(8, -1);
  switch (kind) {
    case "Date":
      return remember(new Date(+value));
    case "RegExp":
      return remember(new RegExp(value.source, value.flags));
    case "Map": {
      const copy = remember(new Map());
      for (const [key, item] of [...value]) copy.set(clone(key, memory), clone(item, memory));
      return copy;
    }
    case "Set": {
      const copy = remember(new Set());
      for (const item of [...value]) copy.add(clone(item, memory));
      return copy;
    }
    case "Boolean":
    case "Number":
    case "String":
    case "BigInt":
      return remember(Object(value.valueOf()));
    case "ArrayBuffer":
      if (value.detached) throw error("DataCloneError");
      if (value.resizable) realm.unsupported("a resizable ArrayBuffer in a message");
      return remember(value.slice(0));
    case "Promise":
    case "WeakMap":
    case "WeakSet":
      throw error("DataCloneError");
  }
  if (kind === "Error" && isError(value)) {
    const copy = remember(new (ERRORS[value.name] ?? Error)());
    if (hasOwn(value, "message")) realm.define("message", `${value.message}`, copy);
    if (hasOwn(value, "cause")) {
      realm.steer("whether a copy of an error keeps its cause");
      realm.define("cause", clone(value.cause, memory), copy);
    }
    return copy;
  }
  if (ArrayBuffer.isView(value)) {
    const buffer = clone(value.buffer, memory);
    const length = kind === "DataView" ? value.byteLength : value.length;
    return remember(new realm.global[kind](buffer, value.byteOffset, length));
  }
  if (kind !== "Object" && kind !== "Array") realm.unsupported(`a ${kind} in a message`);
  const copy = remember(isArray(value) ? new Array(value.length) : {});
  for (const key of Object.keys(value)) {
    // A getter may have deleted it.
    if (!hasOwn(value, key)) continue;
    const item = clone(value[key], memory);
    defineProperty(copy, key, {
      __proto__: null,
      value: item,
      writable: true,
      enumerable: true,
      configurable: true,
    });
  }
  return copy;
}

function cloneWithTransfer(value, buffers) {
  for (const buffer of buffers) {
    if (is(buffer, interfaces.MessagePort)) realm.unsupported("the transfer of a port");
    const isTransferable = buffer instanceof ArrayBuffer && !buffer.detached;
    if (!isTransferable || new Set(buffers).size < buffers.length) throw error("DataCloneError");
  }
  const copy = clone(value);
  for (const buffer of buffers) buffer.transfer(0);
  return copy;
}

function structuredClone(value, options = undefined) {
  expectWindow(this);
  if (arguments.length === 0) throw error("TypeError");
  const { transfer } = dictionary({ transfer: optional(sequence(object), []) })(options);
  return cloneWithTransfer(value, transfer);
}
expose("structuredClone", structuredClone, "window-messages");

return { clone, cloneWithTransfer };
