// An element's classList and dataset, as views of its attributes.
(function (realm) {
  "use strict";
  const { declare, error } = realm.require("dom/js/bridge.js");
  const { attribute, changeAttribute } = realm.require("dom/js/nodes.js");

  function checked(token) {
    token = `${token}`;
    if (token === "") throw error("SyntaxError");
    if (/[ \t\n\f\r]/.test(token)) throw error("InvalidCharacterError");
    return token;
  }

  class DOMTokenList {
    #element;

    constructor(element) {
      this.#element = element;
    }

    #tokens() {
      return new Set((attribute(this.#element, "class") ?? "").match(/[^ \t\n\f\r]+/g));
    }

    // Even a change that leaves the same tokens is a mutation.
    #update(change, names) {
      const tokens = this.#tokens();
      for (const name of names.map(checked)) tokens[change](name);
      if (tokens.size === 0 && attribute(this.#element, "class") === null) return;
      changeAttribute(this.#element, "class", [...tokens].join(" "));
    }

    get length() {
      return this.#tokens().size;
    }

    get value() {
      return attribute(this.#element, "class") ?? "";
    }

    set value(value) {
      changeAttribute(this.#element, "class", `${value}`);
    }

    item(index) {
      return [...this.#tokens()][index >>> 0] ?? null;
    }

    replace(token, newToken) {
      const tokens = [...this.#tokens()];
      const index = tokens.indexOf(checked(token));
      newToken = checked(newToken);
      if (index < 0) return false;
      tokens[index] = newToken;
      changeAttribute(this.#element, "class", [...new Set(tokens)].join(" "));
      return true;
    }

    contains(token) {
      return this.#tokens().has(`${token}`);
    }

    add(...tokens) {
      this.#update("add", tokens);
    }

    remove(...tokens) {
      this.#update("delete", tokens);
    }

    toggle(token, force) {
      const present = this.#tokens().has(checked(token));
      const wanted = force === undefined ? !present : !!force;
      if (wanted !== present) this.#update(wanted ? "add" : "delete", [token]);
      return wanted;
    }

    toString() {
      return attribute(this.#element, "class") ?? "";
    }

    [Symbol.iterator]() {
      return this.#tokens().values();
    }
  }
  declare(DOMTokenList);

  // A token's index is a property too.
  const indexed = new Proxy(Object.getPrototypeOf(DOMTokenList.prototype), {
    get: (base, key, list) =>
      typeof key === "string" && `${key >>> 0}` === key
        ? (list.item(key) ?? undefined)
        : Reflect.get(base, key, list),
  });
  Object.setPrototypeOf(DOMTokenList.prototype, indexed);

  function dataset(element) {
    const nameOf = (key) => `data-${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    const read = (key) => (typeof key === "string" ? attribute(element, nameOf(key)) : null);
    return new Proxy(
      {},
      {
        get: (base, key) => read(key) ?? base[key],
        has: (base, key) => read(key) !== null || key in base,
        set: (base, key, value) => (changeAttribute(element, nameOf(key), `${value}`), true),
        deleteProperty: (base, key) => (changeAttribute(element, nameOf(key), null), true),
        ownKeys: () => realm.unsupported("the keys of a dataset"),
      },
    );
  }

  return { classList: (element) => new DOMTokenList(element), dataset };
});
