// An entry of the log, as oracle/printed.py reads it: the text that format.js gives, and the values
// in it as trees, from which their spellings in other consoles follow. No getter is run.

const { getPrototypeOf, getOwnPropertyDescriptor, ownKeys, isArray, isError } = realm.primordials;
const { stringify, uncurry, DOMException } = realm.primordials;
const { parts: partsOf, inspect, tools } = realm.require("ecma262/engine/js/format.js");
const { attempt, dataOf, nameOf, isObject, primitive, tagOf, mapEach, setEach } = tools;
const { mapSize, setSize, timeOf } = tools;
const lineOf = uncurry(getOwnPropertyDescriptor(Function.prototype, "lineNumber").get);
const plainToString = Object.prototype.toString;
const arrayPrototype = Array.prototype;

const DEPTH = 8;
const VALUES = 3000;

// JSON is written by hand, since a script may have put `toJSON` on a prototype.
const join = (list, item) => (list ? `${list},${item}` : item);
function node(type, fields = {}, lists = {}) {
  let json = `"type":"${type}"`;
  const keys = ownKeys(fields);
  for (let i = 0; i < keys.length; i++) json += `,"${keys[i]}":${stringify(fields[keys[i]] ?? "")}`;
  const names = ownKeys(lists);
  for (let i = 0; i < names.length; i++) json += `,"${names[i]}":[${lists[names[i]]}]`;
  return `{${json}}`;
}

const textOf = (value) => realm.openValues?.templateOf(value) ?? `${value}`;
const isScripts = (value) => lineOf(value) > 0 && lineOf(value) < realm.modelLines;

// Whether the script made the whole of it, and so a console has nothing more to show.
function isOrdinary(object) {
  let prototype = getPrototypeOf(object);
  for (; prototype && prototype !== Object.prototype; prototype = getPrototypeOf(prototype)) {
    const constructor = getOwnPropertyDescriptor(prototype, "constructor")?.value;
    if (typeof constructor === "function" && !isScripts(constructor)) return false;
  }
  return tagOf(object) === "[object Object]";
}

let budget;
function tree(value, outer = undefined, depth = 0) {
  const facts = realm.factsOf(value);
  if (facts?.unknown) return node("unknown", { text: textOf(value) });
  if (typeof (facts?.value ?? value) === "string") return node("string", { text: textOf(value) });
  if (typeof facts?.value === "bigint") return node("bigint", { text: `${textOf(value)}n` });
  if (facts) return node("number", { text: textOf(value) });
  if (!isObject(value))
    return node(value === null ? "null" : typeof value, { text: primitive(value) });
  for (let link = outer; link; link = link.outer) if (link.value === value) return node("circular");
  const name = value === realm.global ? "" : nameOf(value);
  const other = () => node("other", { name, text: inspect(value) });
  if (depth > DEPTH || --budget < 0) return node("other", { name });
  const inner = (item) => tree(item, { value, outer }, depth + 1);

  if (typeof value === "function") return node("function", { text: inspect(value) });
  if (isError(value) || value instanceof DOMException) {
    const fields = { name: textOf(value.name), class: name, text: textOf(value.message) };
    const stack = getOwnPropertyDescriptor(value, "stack")?.value;
    let properties = "";
    const keys = ownKeys(value);
    for (let i = 0; i < keys.length; i++) {
      const { enumerable, value: item } = getOwnPropertyDescriptor(value, keys[i]);
      const isShown = enumerable && keys[i] !== "name" && keys[i] !== "message";
      if (isShown) properties = join(properties, `[${stringify(String(keys[i]))},${inner(item)}]`);
    }
    return node("error", { ...fields, custom: stack !== undefined }, { properties });
  }
  if (attempt(timeOf, value) !== undefined) return node("date", { text: inspect(value) });

  let items = "";
  const add = (item) => (items = join(items, inner(item)));
  const state = realm.promiseState?.(value);
  if (state) {
    if (state.state !== "pending") add(state.result);
    return node("promise", { name, state: state.state }, { items });
  }
  if (attempt(mapSize, value) !== undefined) {
    mapEach(value, (item, key) => (add(key), add(item)));
    return node("map", { name }, { items });
  }
  if (attempt(setSize, value) !== undefined) {
    setEach(value, add);
    return node("set", { name }, { items });
  }
  const indexed = isArray(value);
  if (indexed ? value.length > budget : !isOrdinary(value)) return other();

  // Whether `String` or `JSON.stringify` would run code of the script's, or a console might.
  const usual = indexed ? dataOf(arrayPrototype, "toString") : plainToString;
  let isCustom = dataOf(value, "toString") !== usual || dataOf(value, "toJSON") !== undefined;
  const field = (key) => {
    const descriptor = getOwnPropertyDescriptor(value, key);
    if (!descriptor) return node("hole");
    if (descriptor.get || descriptor.set) return ((isCustom = true), node("other"));
    return inner(descriptor.value);
  };
  for (let i = 0; indexed && i < value.length; i++, budget--) items = join(items, field(i));
  let properties = "";
  const keys = ownKeys(value);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (indexed && typeof key === "string" && (key === "length" || +key >= 0)) continue;
    if (typeof key === "symbol" || !getOwnPropertyDescriptor(value, key).enumerable)
      isCustom = true;
    else properties = join(properties, `[${stringify(key)},${field(key)}]`);
  }
  const fields = { name, custom: isCustom, text: isCustom ? inspect(value, depth) : "" };
  return node(indexed ? "array" : "object", fields, { items, properties });
}

function describe(args, { indent = "", stream = "out", style = "", end = "\n" }) {
  budget = VALUES;
  const parts = partsOf(args, style === "value");
  let text = "";
  let list = "";
  for (let i = 0; i < parts.length; i++) {
    const { text: piece, value, how } = parts[i];
    text += piece;
    list = join(list, how === "value" ? tree(value) : node(how, { text: piece }));
  }
  return node("entry", { text, indent, stream, style, end }, { parts: list });
}

return { describe };
