// An element's `style`, with no CSS behind it. Whether a browser takes a value, and how it then
// spells it, is open. So a script may set one, and doubt starts where it could tell.

const { call } = realm.require("dom/js/bridge.js");
const { changeAttribute } = realm.require("dom/js/nodes.js");
const { storable } = realm.require("dom/js/stored-text.js");

function style(element) {
  const values = { __proto__: null };
  const read = (key) => realm.open("style", values[key] ?? "");

  function write(key, value) {
    // Only a value that is taken and that changes something is a mutation.
    if (call("dom.mutation_observers.is_observed", element))
      realm.steer("what CSS makes of a value");
    const text = realm.runtime.text?.(value) ?? `${value}`;
    values[key] = realm.factsOf(text)?.value ?? text;
    const declaration = realm.open("style", `${key}: ${values[key]};`, { isLong: true });
    changeAttribute(element, "style", storable(declaration));
  }

  const methods = {
    __proto__: null,
    getPropertyValue: (name) => read(`${name}`),
    setProperty: (name, value) => write(`${name}`, value),
  };
  const refuse = () => realm.unsupported("this use of an element's style");
  const isProperty = (key) =>
    typeof key === "string" && !/^(length|item|parentRule|then)$|Property/.test(key);
  return new Proxy(
    {},
    {
      __proto__: null,
      get: (_, key) => methods[key] ?? (isProperty(key) ? read(key) : refuse()),
      set: (_, key, value) => (isProperty(key) ? write(key, value) : refuse(), true),
      has: refuse,
      ownKeys: refuse,
    },
  );
}

return { style };
