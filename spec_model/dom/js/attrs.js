// An element's attributes as objects, and those that have a namespace.

const { call, error, expect, get, run } = realm.require("dom/js/bridge.js");
const { NoConstructor, create, declare } = realm.require("dom/js/interfaces.js");
const { addArrayMethods, legacyObject } = realm.require("dom/js/legacy-objects.js");
const { sameObject } = realm.require("dom/js/nodes.js");
const { attribute, changeAttribute, validName } = realm.require("dom/js/elements.js");

const namespaceOf = (element, name) => call("dom.nodes.namespace_of", element, name);
const localNameOf = (element, name) =>
  namespaceOf(element, name) ? name.replace(/^[^:]*:/, "") : name;
const orNull = (namespace) => (namespace == null ? null : `${namespace}` || null);

function nameIn(element, namespace, localName) {
  [namespace, localName] = [orNull(namespace), `${localName}`];
  const fits = (name) =>
    namespaceOf(element, name) === namespace && localNameOf(element, name) === localName;
  return get(element, "attribute_names").find(fits);
}

function valueIn(element, namespace, localName) {
  const name = nameIn(element, namespace, localName);
  return name ? attribute(element, name) : null;
}

function removeIn(element, namespace, localName) {
  const name = nameIn(element, namespace, localName);
  if (name) changeAttribute(element, name, null);
}

const RESERVED = {
  __proto__: null,
  xml: "http://www.w3.org/XML/1998/namespace",
  xmlns: "http://www.w3.org/2000/xmlns/",
};

// The model keeps attributes by their whole names, so two of one name cannot be told apart.
function setIn(element, namespace, name, value) {
  [namespace, name, value] = [orNull(namespace), validName(`${name}`), `${value}`];
  const [localName, prefix, ...more] = name.split(":").reverse();
  const reserved = RESERVED[name === "xmlns" ? name : prefix];
  const isMisplaced = reserved ? namespace !== reserved : namespace === RESERVED.xmlns;
  if (isMisplaced || (prefix && !namespace)) throw error("NamespaceError");
  const known = nameIn(element, namespace, localName);
  const isCased = name !== name.toLowerCase() && get(element, "namespace") === "html";
  if (more.length || !localName || isCased || (!known && attribute(element, name) !== null)) {
    realm.unsupported(`the attribute name "${name}" in this namespace`);
  }
  if (namespace) run("dom.mutation.change_attribute", element, known ?? name, value, namespace);
  else changeAttribute(element, name, value);
}

const places = new WeakMap();
function placeOf(attr) {
  const place = places.get(attr);
  if (!place) throw error("TypeError");
  const isThere = get(place.element, "attribute_names").includes(place.name);
  return isThere ? place : realm.unsupported("an attribute's node after its removal");
}

// In a browser this is a Node.
class Attr extends NoConstructor {
  get name() {
    return placeOf(this).name;
  }
  get localName() {
    return localNameOf(placeOf(this).element, this.name);
  }
  get namespaceURI() {
    return namespaceOf(placeOf(this).element, this.name);
  }
  get ownerElement() {
    return placeOf(this).element;
  }
  get value() {
    return attribute(placeOf(this).element, this.name);
  }
  set value(value) {
    changeAttribute(placeOf(this).element, this.name, `${value}`);
  }
}
declare(Attr);

const attr = (element, name) =>
  sameObject(element, `@${name}`, () => {
    const object = create(Attr);
    places.set(object, { element, name });
    return object;
  });

const elements = new WeakMap();
const attrsOf = (element) => get(element, "attribute_names").map((name) => attr(element, name));

class NamedNodeMap extends NoConstructor {
  get length() {
    return attrsOf(elements.get(expect(this, NamedNodeMap))).length;
  }
  item(index) {
    return attrsOf(elements.get(expect(this, NamedNodeMap)))[index >>> 0] ?? null;
  }
}
addArrayMethods(declare(NamedNodeMap), [Symbol.iterator]);

function namedNodeMap(element) {
  const items = () => attrsOf(element);
  const named = () => new Map(items().map((each) => [each.name, each]));
  const map = legacyObject(NamedNodeMap, { items, named });
  elements.set(map, element);
  return map;
}

return { namedNodeMap, valueIn, setIn, removeIn };
