// An element's classList and dataset, as views of its attributes.

const { error, expect, get } = realm.require("dom/js/bridge.js");
const { NoConstructor, declare } = realm.require("dom/js/interfaces.js");
const { addArrayMethods, legacyObject } = realm.require("dom/js/legacy-objects.js");
const { attribute, changeAttribute } = realm.require("dom/js/elements.js");

const elements = new WeakMap();
const elementOf = (list) => elements.get(expect(list, DOMTokenList));
const valueOf = (list) => attribute(elementOf(list), "class") ?? "";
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
  if (tokens.size === 0 && attribute(elementOf(list), "class") === null) return;
  changeAttribute(elementOf(list), "class", [...tokens].join(" "));
}

class DOMTokenList extends NoConstructor {
  get length() {
    return tokensOf(this).size;
  }

  get value() {
    return valueOf(this);
  }

  set value(value) {
    changeAttribute(elementOf(this), "class", `${value}`);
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
    changeAttribute(elementOf(this), "class", [...new Set(tokens)].join(" "));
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

  toString() {
    return valueOf(this);
  }
}
addArrayMethods(declare(DOMTokenList));

function classList(element) {
  const list = legacyObject(DOMTokenList, { items: () => [...tokensOf(list)] });
  elements.set(list, element);
  return list;
}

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

return { classList, dataset };
