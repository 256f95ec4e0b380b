// An element's id is a global too: https://html.spec.whatwg.org/#named-access-on-the-window-object
// So is the name of a form or an image, which is also a property of the document.

const { global, globalPrototype } = realm;
const { create, getOwnPropertyDescriptor, getPrototypeOf, setPrototypeOf } = realm.primordials;
const { touches } = realm.require("ecma262/engine/js/guards.js");
const { call, get } = realm.require("dom/js/bridge.js");
const { document } = realm.require("dom/js/document.js");

// They are inherited, so a script's own `var` of that name starts out undefined.
const namedProperties = create(getPrototypeOf(global));
setPrototypeOf(global, namedProperties);

function find(where, name) {
  realm.uses("dom");
  const found = call(`html.named_access.${where}`, document, name);
  return found.length > 1 ? realm.unsupported(`several elements called ${name}`) : found[0];
}

function add({ 0: name, 1: isOnTheDocument }) {
  if (isOnTheDocument) {
    const read = () =>
      find("on_the_document", name) ?? Reflect.get(getPrototypeOf(document), name, document);
    const write = (value) => Reflect.set(getPrototypeOf(document), name, value, document);
    realm.accessor(name, read, write, document);
  }
  function read() {
    if (name in globalPrototype) return Reflect.get(globalPrototype, name, this);
    const found = find("on_the_window", name);
    return found ?? realm.unsupported(`the id ${name} as a global, with no such element`);
  }
  if (name in namedProperties || call("html.named_access.is_taken", name)) return;
  realm.runtime.notes?.touchDeclared([name]);
  const getter = getOwnPropertyDescriptor(global, name)?.get;
  if (getter && getter === touches[name]) delete global[name];
  realm.replaceable(name, read, namedProperties);
}

const names = get(document, "names_in_the_markup");
for (let i = 0; i < names.length; i++) add(names[i]);

return { add };
