// Turns a message into text and back, so that it can go from one realm to another:
// https://html.spec.whatwg.org/multipage/structured-data.html
//
// The text is JSON: a list of the value and then each object in it. A string, a boolean, null or an
// ordinary number stands for itself, and anything else is a list that starts with its kind.

const { global } = realm;
const { call, error, expectWindow, expose, get, interfaces, is } =
  realm.require("dom/js/bridge.js");
const { dictionary, object, optional, sequence } = realm.require("dom/js/conversions.js");
const { Date, DOMException, hasOwn, isArray, isError, defineProperty, apply, parse, stringify } =
  realm.primordials;
const { toString } = Object.prototype;
const ERRORS = {
  __proto__: null,
  ...{ EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError },
};

// Open values stay open. In another realm, less is known of them.
const openValues = { __proto__: null, length: 0 };
function serializeOpen(value, facts) {
  const { label, cause, least, most, whole, shape, isLong, isUrl, tail } = facts;
  openValues[openValues.length] = value;
  const known = { __proto__: null, label, cause, whole, isLong, isUrl, tail };
  if (!facts.template) known.shape = shape;
  const parts =
    facts.unknown || facts.isMixed
      ? ""
      : `,${primitive(facts.value)},${primitive(least)},${primitive(most)}`;
  return `["open",${openValues.length++},${stringify(known)}${parts}]`;
}

function primitive(value) {
  if (value === undefined) return `["undefined"]`;
  if (typeof value === "bigint") return `["bigint","${value}"]`;
  if (Object.is(value, -0)) return `["number","-0"]`;
  if (typeof value === "number" && value - value !== 0) return `["number","${value}"]`;
  return stringify(value);
}

function serialize(root, ports = []) {
  const memory = new Map();
  const records = { __proto__: null, length: 0 };

  function write(value) {
    const facts = realm.factsOf(value);
    if (facts) return serializeOpen(value, facts);
    if (typeof value === "function" || typeof value === "symbol") throw error("DataCloneError");
    if (typeof value !== "object" || value === null) return primitive(value);
    if (!memory.has(value)) {
      const index = records.length++;
      memory.set(value, index);
      records[index] = `[${record(value)}]`;
    }
    return `["object",${memory.get(value) + 1}]`;
  }

  function writeAll(values) {
    let text = "";
    for (let i = 0; i < values.length; i++) text += `,${write(values[i])}`;
    return text;
  }

  function record(value) {
    if (ports.includes(value)) return `"port",${ports.indexOf(value)}`;
    if (is(value, interfaces.Blob)) {
      const { text, type } = realm.require("html/js/blob.js").contentsOf(value);
      return `"Blob"${writeAll([text, type])}`;
    }
    if (realm.isPlatformObject(value) || realm.isProxy?.(value)) throw error("DataCloneError");
    const kind = apply(toString, value, []).slice(8, -1);
    switch (kind) {
      case "Date":
        return `"Date",${write(+value)}`;
      case "RegExp":
        return `"RegExp"${writeAll([value.source, value.flags])}`;
      case "Map":
        return `"Map"${writeAll([...value].flat())}`;
      case "Set":
        return `"Set"${writeAll([...value])}`;
      case "Boolean":
      case "Number":
      case "String":
      case "BigInt":
        return `"wrapper",${write(value.valueOf())}`;
      case "ArrayBuffer":
        if (value.detached) throw error("DataCloneError");
        if (value.resizable) realm.unsupported("a resizable ArrayBuffer in a message");
        return `"ArrayBuffer","${new Uint8Array(value).toBase64()}"`;
      case "DOMException":
        return `"DOMException"${writeAll([value.message, value.name])}`;
      case "Location":
      case "Navigator":
      case "WorkerLocation":
      case "WorkerNavigator":
      case "Promise":
      case "WeakMap":
      case "WeakSet":
      case "WeakRef":
      case "Symbol":
        throw error("DataCloneError");
    }
    if (kind === "Error" && isError(value)) {
      const toText = (message) => (realm.factsOf(message) ? message : `${message}`);
      const parts = [`${value.name}`, hasOwn(value, "message") ? toText(value.message) : undefined];
      if (hasOwn(value, "cause")) {
        realm.steer("whether a copy of an error keeps its cause");
        parts[2] = value.cause;
      }
      return `"Error"${writeAll(parts)}`;
    }
    if (ArrayBuffer.isView(value)) {
      const buffer = write(value.buffer);
      const length = kind === "DataView" ? value.byteLength : value.length;
      return `"view","${kind}",${buffer},${value.byteOffset},${length}`;
    }
    if (kind !== "Object" && kind !== "Array") realm.unsupported(`a ${kind} in a message`);
    let text = isArray(value) ? `"Array",${value.length}` : `"Object",0`;
    const keys = Object.keys(value);
    for (let i = 0; i < keys.length; i++) {
      // A getter may have deleted it.
      if (hasOwn(value, keys[i])) text += `,${stringify(keys[i])},${write(value[keys[i]])}`;
    }
    return text;
  }

  let text = write(root);
  for (let i = 0; i < records.length; i++) text += `,${records[i]}`;
  return `[${text}]`;
}

function deserialize(text, ports, isOwn) {
  const records = parse(text);
  const memory = { __proto__: null };

  function read(item) {
    if (!isArray(item)) return item;
    if (item[0] === "object") return (memory[item[1]] ??= revive(records[item[1]], item[1]));
    if (item[0] === "open") return isOwn ? openValues[item[1]] : readOpen(item);
    if (item[0] === "bigint") return BigInt(item[1]);
    return item[0] === "number" ? +item[1] : undefined;
  }

  function readOpen({ 2: known, 3: value, 4: least, 5: most, length }) {
    if (length === 3) realm.unsupported(`${known.cause} in a message to another event loop`);
    return realm.open(known.label, read(value), { ...known, least: read(least), most: read(most) });
  }

  function revive(record, index) {
    const remember = (copy) => (memory[index] = copy);
    const { 0: kind, length } = record;
    const part = (i) => read(record[i]);
    switch (kind) {
      case "port":
        return ports[record[1]];
      case "Date":
        return new Date(part(1));
      case "RegExp":
        return new RegExp(part(1), part(2));
      case "wrapper":
        return Object(part(1));
      case "ArrayBuffer":
        return Uint8Array.fromBase64(record[1]).buffer;
      case "DOMException":
        return new DOMException(part(1), part(2));
      case "Blob":
        return realm.require("html/js/blob.js").create(part(1), part(2));
      case "view":
        return new global[record[1]](part(2), record[3], record[4]);
      case "Map": {
        const copy = remember(new Map());
        for (let i = 1; i < length; i += 2) copy.set(part(i), part(i + 1));
        return copy;
      }
      case "Set": {
        const copy = remember(new Set());
        for (let i = 1; i < length; i++) copy.add(part(i));
        return copy;
      }
      case "Error": {
        const copy = remember(new (ERRORS[record[1]] ?? Error)());
        if (part(2) !== undefined) realm.define("message", part(2), copy);
        if (length > 3) realm.define("cause", part(3), copy);
        return copy;
      }
    }
    const copy = remember(kind === "Array" ? new Array(record[1]) : {});
    for (let i = 2; i < length; i += 2) {
      const field = { __proto__: null, writable: true, enumerable: true, configurable: true };
      field.value = part(i + 1);
      defineProperty(copy, record[i], field);
    }
    return copy;
  }

  return read(records[0]);
}

// Gives the text and the ports, which the algorithm that takes them goes on to transfer.
function serializeWithTransfer(value, transfer) {
  const isPort = (each) => is(each, interfaces.MessagePort);
  const isTransferable = (each) => isPort(each) || each instanceof ArrayBuffer;
  if (!transfer.every(isTransferable) || new Set(transfer).size < transfer.length) {
    throw error("DataCloneError");
  }
  const ports = transfer.filter(isPort);
  const text = serialize(value, ports);
  if (transfer.some((each) => (isPort(each) ? get(each, "detached") : each.detached))) {
    throw error("DataCloneError");
  }
  for (const each of transfer) if (!isPort(each)) each.transfer(0);
  return { text, ports };
}

function structuredClone(value, options = undefined) {
  expectWindow(this);
  if (arguments.length === 0) throw error("TypeError");
  const { transfer } = dictionary({ transfer: optional(sequence(object), []) })(options);
  const { text, ports } = serializeWithTransfer(value, transfer);
  const received = ports.length ? call("html.message_ports.transfer_within", global, ports) : [];
  return deserialize(text, received, true);
}
expose("structuredClone", structuredClone, "window-messages");

return { serializeWithTransfer, deserialize };
