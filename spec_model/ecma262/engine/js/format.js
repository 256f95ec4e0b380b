// The text of a console line. The model and every harness use this file, so that their logs agree.
// It runs in any engine; only the model passes a realm.
//
// Objects come out as Node prints them when they fit on one line. No getter is run, and built-ins
// are taken beforehand, since the program may patch them.
(function (realm) {
  "use strict";
  const { getPrototypeOf, getOwnPropertyDescriptor, ownKeys } = Reflect;
  const { isArray } = Array;
  const { isView } = ArrayBuffer;
  const uncurry = Function.prototype.bind.bind(Function.prototype.call);
  const getter = (type, name) => uncurry(getOwnPropertyDescriptor(type.prototype, name).get);
  const slice = uncurry(String.prototype.slice);
  const indexOf = uncurry(String.prototype.indexOf);
  const exec = uncurry(RegExp.prototype.exec);
  const tagOf = uncurry(Object.prototype.toString);
  const timeOf = uncurry((realm ? realm.primordials.Date : Date).prototype.getTime);
  const isoOf = uncurry((realm ? realm.primordials.Date : Date).prototype.toISOString);
  const [mapSize, mapEach] = [getter(Map, "size"), uncurry(Map.prototype.forEach)];
  const [setSize, setEach] = [getter(Set, "size"), uncurry(Set.prototype.forEach)];
  const [patternOf, flagsOf] = [getter(RegExp, "source"), getter(RegExp, "flags")];
  const boxes = [String, Number, Boolean].map((type) => ({
    name: type.name,
    unbox: uncurry(type.prototype.valueOf),
  }));
  const [toText, toNumber, toInteger, toFloat] = [String, Number, parseInt, parseFloat];
  const errorPrototype = Error.prototype;

  const DEPTH = 2;
  const ITEMS = 100;
  const ESCAPES = { __proto__: null, "\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\" };

  const isObject = (value) =>
    typeof value === "object" ? value !== null : typeof value === "function";
  // In the model, an open value prints as a placeholder.
  const isOpen = (value) => !!realm && !!realm.factsOf(value);
  const openText = (value) => realm.openValues.templateOf(value);
  const has = (text, part) => indexOf(text, part) >= 0;
  const join = (list, item) => (list && item ? `${list}, ${item}` : list || item);

  // What a built-in method gives for its own kind of object, and undefined for any other.
  function attempt(method, value) {
    try {
      return method(value);
    } catch (error) {
      return undefined;
    }
  }

  function quote(text) {
    const mark = !has(text, "'") ? "'" : !has(text, '"') ? '"' : !has(text, "`") ? "`" : "'";
    let quoted = "";
    for (let i = 0; i < text.length; i++) {
      quoted += text[i] === mark ? `\\${mark}` : ESCAPES[text[i]] || text[i];
    }
    return mark + quoted + mark;
  }

  function primitive(value) {
    if (typeof value === "bigint") return `${value}n`;
    return value === 0 && 1 / value < 0 ? "-0" : toText(value);
  }

  // An own or inherited property, unless it has a getter.
  function dataOf(object, key) {
    for (; object; object = getPrototypeOf(object)) {
      const field = getOwnPropertyDescriptor(object, key);
      if (field) return field.value;
    }
  }

  function inherits(object, prototype) {
    while (object && object !== prototype) object = getPrototypeOf(object);
    return !!object;
  }

  function nameOf(object) {
    const constructor = dataOf(getPrototypeOf(object), "constructor");
    return isObject(constructor) ? dataOf(constructor, "name") : undefined;
  }

  function fieldOf(object, key, inner) {
    const { get, set, value } = getOwnPropertyDescriptor(object, key);
    if (get || set) return get && set ? "[Getter/Setter]" : get ? "[Getter]" : "[Setter]";
    return inner(value);
  }

  function properties(object, indexed, inner) {
    const keys = ownKeys(object);
    let list = "";
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      const symbol = typeof key === "symbol";
      if (!getOwnPropertyDescriptor(object, key).enumerable) continue;
      if (indexed && !symbol && exec(/^\d+$/, key)) continue;
      const label = symbol ? `[${toText(key)}]` : exec(/^[A-Za-z_]\w*$/, key) ? key : quote(key);
      list = join(list, `${label}: ${fieldOf(object, key, inner)}`);
    }
    return list;
  }

  function elements(array, inner) {
    const count = (n, what) => `${n} ${what} item${n > 1 ? "s" : ""}`;
    const keys = ownKeys(array);
    let list = "";
    let next = 0;
    for (let i = 0; i < keys.length && typeof keys[i] === "string" && +keys[i] >= next; i++) {
      if (i === ITEMS) return join(list, `... ${count(array.length - next, "more")}`);
      if (+keys[i] > next) list = join(list, `<${count(keys[i] - next, "empty")}>`);
      list = join(list, fieldOf(array, keys[i], inner));
      next = +keys[i] + 1;
    }
    return next < array.length ? join(list, `<${count(array.length - next, "empty")}>`) : list;
  }

  // The text of an object that is shown without braces unless it has properties.
  function atom(value, nested) {
    if (typeof value === "function") {
      const name = dataOf(value, "name");
      const field = getOwnPropertyDescriptor(value, "prototype");
      const kind = nameOf(value) || "Function";
      if (field && !field.writable && kind === "Function") {
        const parent = dataOf(getPrototypeOf(value), "name");
        return `[class ${name || "(anonymous)"}${parent ? ` extends ${parent}` : ""}]`;
      }
      return name ? `[${kind}: ${toText(name)}]` : `[${kind} (anonymous)]`;
    }
    if (inherits(value, errorPrototype)) {
      const name = value.name === "Error" ? nameOf(value) : value.name;
      const { message } = value;
      const detail = isOpen(message) ? openText(message) : message && toText(message);
      const text = detail ? `${toText(name)}: ${detail}` : toText(name);
      return nested ? `[${text}]` : text;
    }
    if (tagOf(value) === "[object Object]") return undefined;
    const time = attempt(timeOf, value);
    const open = realm?.openDates?.timeOf(value);
    if (open) return realm.openValues.placeholder({ label: open.label }, "date");
    if (time !== undefined) return time === time ? isoOf(value) : "Invalid Date";
    if (attempt(patternOf, value)) return `/${patternOf(value)}/${flagsOf(value)}`;
    for (let i = 0; i < boxes.length; i++) {
      const boxed = attempt(boxes[i].unbox, value);
      if (boxed !== undefined) return `[${boxes[i].name}: ${inspect(boxed)}]`;
    }
  }

  // `outer` is the chain of objects that this one is inside.
  function inspect(value, depth = 0, outer = undefined) {
    if (typeof value === "string") return quote(value);
    if (!isObject(value)) return primitive(value);
    if (isOpen(value)) {
      const { value: standsFor, unknown } = realm.factsOf(value);
      if (typeof standsFor === "bigint") return `${openText(value)}n`;
      return typeof standsFor === "string" && !unknown ? quote(openText(value)) : openText(value);
    }
    if (value === globalThis) return "[global object]";
    for (let link = outer; link; link = link.outer) {
      if (link.value === value) return (link.circular = "[Circular *1]");
    }
    const link = { value, outer, circular: "" };
    const text = contents(value, depth, (item) => inspect(item, depth + 1, link));
    return link.circular ? `<ref *1> ${text}` : text;
  }

  function contents(value, depth, inner) {
    const name = nameOf(value);
    const tag = slice(tagOf(value), 8, -1);
    const indexed = isArray(value) || (isView(value) && tag !== "DataView");
    const base = indexed ? undefined : atom(value, depth > 0);
    if (base !== undefined) {
      const own = depth > DEPTH ? "" : properties(value, tag === "String", inner);
      return own ? `${base} { ${own} }` : base;
    }
    if (depth > DEPTH) {
      const empty = name === "Object" || name === "Array";
      if (!empty || ownKeys(value).length > (indexed ? 1 : 0)) return `[${name || "Object"}]`;
    }

    let prefix = name === undefined ? "[Object: null prototype] " : `${name} `;
    let list = "";
    if (indexed) {
      prefix = name === "Array" ? "" : `${name}(${value.length}) `;
      list = elements(value, inner);
    } else if (tag === "Map" && attempt(mapSize, value) !== undefined) {
      prefix = `${name}(${mapSize(value)}) `;
      mapEach(value, (item, key) => (list = join(list, `${inner(key)} => ${inner(item)}`)));
    } else if (tag === "Set" && attempt(setSize, value) !== undefined) {
      prefix = `${name}(${setSize(value)}) `;
      setEach(value, (item) => (list = join(list, inner(item))));
    } else if (tag === "Promise") {
      // Outside the model a promise's state cannot be read without waiting for it.
      const known = realm && realm.promiseState && realm.promiseState(value);
      if (!known) list = "<unknown>";
      else if (known.state === "pending") list = "<pending>";
      else list = (known.state === "rejected" ? "<rejected> " : "") + inner(known.result);
    } else if (tag === "WeakMap" || tag === "WeakSet") {
      list = "<items unknown>";
    } else if (tag === "Arguments") {
      prefix = "[Arguments] ";
    } else if (tag !== "Object" && tag !== name) {
      prefix = `${name || "Object"} [${tag}] `;
    } else if (name === "Object") {
      prefix = "";
    }
    list = join(list, properties(value, indexed, inner));
    const brackets = indexed ? "[]" : "{}";
    return prefix + (list ? `${brackets[0]} ${list} ${brackets[1]}` : brackets);
  }

  // A part of a line is its `text`, and `how` far consoles agree on that: as "text" they do, a
  // "value" each spells in its own way, and one that is "unsure" they may print quite otherwise.
  const part = (text, how = "text", value = undefined) => ({ text, how, value });
  const valuePart = (value) => part(inspect(value), "value", value);

  // https://console.spec.whatwg.org/#formatter
  function convert(specifier, value) {
    const type = typeof value;
    if (specifier === "c") return part("");
    if (isOpen(value)) return part(openText(value), specifier === "s" ? "text" : "unsure");
    if (specifier === "s" && type === "string") {
      // The standard goes on to look for specifiers in what it put in; Node does not.
      return part(value, has(value, "%") ? "unsure" : "text");
    }
    if (!has("dif", specifier)) {
      return specifier === "j" ? part(inspect(value), "unsure") : valuePart(value);
    }
    if (type === "bigint") return valuePart(value);
    if (type === "symbol" || isObject(value)) return part("NaN", "unsure");
    const standard = specifier === "f" ? toFloat(value) : toInteger(value, 10);
    const text = primitive(specifier === "d" ? toNumber(value) : standard);
    const agreed = specifier !== "f" && text === toText(standard) && standard % 1 === 0;
    return part(text, agreed ? "text" : "unsure");
  }

  function parts(args, quotesStrings = false) {
    const list = { __proto__: null, length: 0 };
    const add = (each) => (list[list.length++] = each);
    const isText = (value) =>
      typeof (isOpen(value) ? realm.factsOf(value).value : value) === "string";
    const textOf = (value) => (isOpen(value) ? openText(value) : value);
    let next = 0;
    if (isText(args[0]) && args.length > 1) {
      const template = textOf(args[next++]);
      let run = "";
      for (let i = 0; i < template.length; i++) {
        const specifier = template[i] === "%" && i + 1 < template.length ? template[i + 1] : "";
        if (specifier === "%" || (specifier && has("sdifoOcj", specifier) && next < args.length)) {
          add(part(run));
          add(specifier === "%" ? part("%", "unsure") : convert(specifier, args[next++]));
          run = "";
          i++;
        } else {
          run += template[i];
        }
      }
      add(part(run));
    }
    for (; next < args.length; next++) {
      const value = args[next];
      if (next) add(part(" "));
      if (!isText(value)) add(valuePart(value));
      // After a first argument of another type, Chromium puts strings in quotes.
      else add(part(textOf(value), isText(args[0]) && !quotesStrings ? "text" : "quotable"));
    }
    return list;
  }

  // `how` is as console-methods.js gives it.
  function format(args, { indent = "", style = "" } = {}) {
    const list = parts(args, style === "value");
    let text = indent;
    for (let i = 0; i < list.length; i++) {
      const piece = list[i].text;
      if (!indent) text += piece;
      else
        for (let j = 0; j < piece.length; j++) text += piece[j] + (piece[j] === "\n" ? indent : "");
    }
    return text;
  }

  const tools = { attempt, dataOf, nameOf, isObject, primitive, tagOf, timeOf };
  return { format, parts, inspect, tools: { ...tools, mapEach, mapSize, setEach, setSize } };
});
