// An element's `style`, as storage with no CSS behind it. Whether a browser takes a value, and how
// it then spells it, is open unless css-values.js knows. Doubt starts where a script could tell.

const { call, get } = realm.require("dom/js/bridge.js");
const { attribute, changeAttribute } = realm.require("dom/js/elements.js");
const { areRelated, isKnown, staysAsItIs } = realm.require("dom/js/css-values.js");
const { storable } = realm.require("dom/js/stored-text.js");

const FOUR_SIDES = [/^(top|right|bottom|left)$/, /^margin-/, /^padding-/];

// Declarations are a Map from a property's name to its `value`, and whether that `isFixed`.
function set(declarations, name, value, isOpen = false) {
  for (const [other, declaration] of declarations) {
    if (areRelated(name, other)) declaration.isFixed = false;
  }
  if (value === "" && !isOpen) declarations.delete(name);
  else declarations.set(name, { value, isFixed: !isOpen && staysAsItIs(name, value) });
}

function parse(text, isOpen = false) {
  const declarations = new Map();
  const parts = text.split(";").filter((part) => part.trim());
  const matches = parts.map((part) =>
    /^\s*([a-z-]+)\s*:\s*([^"'\\/{}[\]!()]*?|[\w-]+\([\w%., -]*\))\s*$/.exec(part),
  );
  const names = new Set(matches.map((match) => match?.[2] && match[1]));
  if (isOpen || names.has(undefined) || names.has("") || names.size < parts.length)
    set(declarations, "all", text, true);
  else for (const match of matches) set(declarations, match[1], match[2]);
  return declarations;
}

const isFixed = (declarations, name) =>
  declarations.get(name)?.isFixed ??
  (isKnown(name) && ![...declarations.keys()].some((other) => areRelated(name, other)));
const written = (declarations, name) => declarations.get(name)?.value ?? "";

function valueOf(declarations, name) {
  const value = written(declarations, name);
  return isFixed(declarations, name) ? value : realm.open("style", value);
}

function textOf(declarations) {
  const names = [...declarations.keys()];
  const text = names.map((name) => `${name}: ${declarations.get(name).value};`).join(" ");
  const mayMerge = FOUR_SIDES.some((sides) => names.filter((name) => sides.test(name)).length > 3);
  const isAllFixed = !mayMerge && names.every((name) => isFixed(declarations, name));
  return isAllFixed ? text : realm.open("style", text, { isLong: true });
}

// The text of a value, and whether it is open.
function given(value) {
  const text = value === null ? "" : (realm.runtime.text?.(value) ?? `${value}`);
  return [realm.factsOf(text)?.value ?? text, !!realm.factsOf(text)];
}

function style(element) {
  let declarations, changesSeen;

  // The attribute may have been set since.
  function current() {
    const changes = get(element, "style_changes");
    if (changes !== changesSeen) declarations = parse(attribute(element, "style") ?? "");
    changesSeen = changes;
    return declarations;
  }

  // Only a value that is taken and that changes something is a mutation.
  function store(isCertain) {
    if (!isCertain && call("dom.mutation_observers.is_observed", element)) {
      realm.steer("what CSS makes of a value");
    }
    changeAttribute(element, "style", storable(textOf(declarations)));
    changesSeen = get(element, "style_changes");
  }

  function write(name, value) {
    const [text, isOpen] = given(value);
    const wasFixed = isFixed(current(), name);
    if (wasFixed && !isOpen && text === written(declarations, name)) return;
    set(declarations, name, text, isOpen);
    store(wasFixed && isFixed(declarations, name));
  }

  function writeAll(value) {
    declarations = parse(...given(value));
    store(false);
  }

  const nameOf = (name) => (/^--/.test(name) ? `${name}` : `${name}`.toLowerCase());
  const methods = {
    __proto__: null,
    getPropertyValue: (name) => valueOf(current(), nameOf(name)),
    removeProperty(name) {
      const value = valueOf(current(), nameOf(name));
      write(nameOf(name), "");
      return value;
    },
    setProperty(name, value, priority = "") {
      write(nameOf(name), priority && value ? `${value} !${priority}` : value);
    },
  };
  const refuse = () => realm.unsupported("this use of an element's style");
  const propertyOf = (key) =>
    typeof key !== "string" ||
    key in Object.prototype ||
    /^(length|item|parentRule|then|--.*|\d+)$|Property/.test(key)
      ? refuse()
      : key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return new Proxy(
    {},
    {
      __proto__: null,
      get: (_, key) =>
        methods[key] ??
        (key === "cssText" ? textOf(current()) : valueOf(current(), propertyOf(key))),
      set: (_, key, value) => (
        key === "cssText" ? writeAll(value) : write(propertyOf(key), value),
        true
      ),
      has: refuse,
      ownKeys: refuse,
    },
  );
}

return { style };
