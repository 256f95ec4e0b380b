// An element's classList, relList and dataset, as views of its attributes.

const { error, expect, get } = realm.require("dom/js/bridge.js");
const { NoConstructor, declare } = realm.require("dom/js/interfaces.js");
const { addArrayMethods, legacyObject } = realm.require("dom/js/legacy-objects.js");
const { attribute, changeAttribute } = realm.require("dom/js/elements.js");

const places = new WeakMap();
const placeOf = (list) => places.get(expect(list, DOMTokenList));
const read = (list) => attribute(placeOf(list).element, placeOf(list).name);
const write = (list, value) => changeAttribute(placeOf(list).element, placeOf(list).name, value);
const valueOf = (list) => read(list) ?? "";
const tokensOf = (list) => new Set(valueOf(list).match(/[^ \t\n\f\r]+/g));

function checked(token) {
  if (token === "") throw error("SyntaxError");
  if (/[ \t\n\f\r]/.test(token)) throw error("InvalidCharacterError");
  return token;
}

// Even a change that leaves the same tokens is a mutation.
function update(list, change, names) {
  names = names.map((name) => `${name}`).map(checked);
  const tokens = tokensOf(list);
  for (const name of names) tokens[change](name);
  if (tokens.size === 0 && read(list) === null) return;
  write(list, [...tokens].join(" "));
}

class DOMTokenList extends NoConstructor {
  get length() {
    return tokensOf(this).size;
  }

  get value() {
    return valueOf(this);
  }

  set value(value) {
    write(this, `${value}`);
  }

  item(index) {
    return [...tokensOf(this)][index >>> 0] ?? null;
  }

  replace(token, newToken) {
    const both = [`${token}`, `${newToken}`];
    if (both.includes("")) throw error("SyntaxError");
    [token, newToken] = both.map(checked);
    const tokens = [...tokensOf(this)];
    const index = tokens.indexOf(token);
    if (index < 0) return false;
    tokens[index] = newToken;
    write(this, [...new Set(tokens)].join(" "));
    return true;
  }

  contains(token) {
    return tokensOf(this).has(`${token}`);
  }

  add(...tokens) {
    update(this, "add", tokens);
  }

  remove(...tokens) {
    update(this, "delete", tokens);
  }

  toggle(token, force = undefined) {
    token = checked(`${token}`);
    const present = tokensOf(this).has(token);
    const wanted = force === undefined ? !present : realm.isTruthy(force);
    if (wanted !== present) update(this, wanted ? "add" : "delete", [token]);
    return wanted;
  }

  supports(token) {
    if (placeOf(this).name === "class") throw error("TypeError");
    const isKnown = /^(modulepreload|preload|stylesheet)$/i.test(token);
    if (!isKnown) realm.steer("what the browser supports");
    return isKnown;
  }

  toString() {
    return valueOf(this);
  }
}
addArrayMethods(declare(DOMTokenList));

const tokenList = (name) => (element) => {
  const list = legacyObject(DOMTokenList, { items: () => [...tokensOf(list)] });
  places.set(list, { element, name });
  return list;
};

class DOMStringMap extends NoConstructor {}
declare(DOMStringMap);

const nameOf = (key) => `data-${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
const keyOf = (name) => name.slice(5).replace(/-([a-z])/g, (_, letter) => letter.toUpperCase());

const dataset = (element) =>
  legacyObject(DOMStringMap, {
    named() {
      const names = get(element, "attribute_names").filter((name) => name.startsWith("data-"));
      return new Map(names.map((name) => [keyOf(name), attribute(element, name)]));
    },
    write(key, value) {
      value = `${value}`;
      if (/-[a-z]/.test(key)) throw error("SyntaxError");
      changeAttribute(element, nameOf(key), value);
    },
    remove: (key) => changeAttribute(element, nameOf(key), null),
  });

return { classList: tokenList("class"), relList: tokenList("rel"), dataset };
