// Bindings for Element. What HTML adds to it is in html/js/html-elements.js.

const { global } = realm;
const { call, error, expect, expose, get, interfaces, is, run } = realm.require("dom/js/bridge.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { ChildNode, LookUps, Node, ParentNode, UNSCOPABLES, include } =
  realm.require("dom/js/nodes.js");
const { noteLookAmongChildren, sameObject, selectorsOf, storable, textOrEmpty } =
  realm.require("dom/js/nodes.js");

const NAMESPACES = {
  html: "http://www.w3.org/1999/xhtml",
  svg: "http://www.w3.org/2000/svg",
  mathml: "http://www.w3.org/1998/Math/MathML",
};

function validName(name) {
  if (!/^[a-z_][\w.:-]*$/i.test(name)) realm.unsupported(`the element or attribute name "${name}"`);
  return name;
}

// Only HTML's elements ignore the case of an attribute's name.
const nameOn = (element, name) =>
  is(element, interfaces.HTMLElement) ? `${name}`.toLowerCase() : `${name}`;

const attribute = (element, name) =>
  call("dom.mutation.get_attribute", expect(element, Element), nameOn(element, name));

function changeAttribute(element, name, value) {
  name = nameOn(expect(element, Element), name);
  if (value && (name === "id" || name === "name"))
    makeGlobals(call("html.named_access.names_given_by", element, name, value));
  run("dom.mutation.change_attribute", element, value === null ? name : validName(name), value);
}

function makeGlobals(names) {
  for (let i = 0; i < names.length; i++) realm.require("dom/js/named-access.js").add(names[i]);
}

function attributeView(element, key) {
  return sameObject(element, key, () =>
    realm.require("dom/js/element-attributes.js")[key](element),
  );
}

const attrs = () => realm.require("dom/js/attrs.js");

// The ids in markup become globals.
function markupOf(value) {
  // Open text may stay open if it holds no markup.
  const isMarkup = /[<&\r\0]/.test(realm.factsOf(value)?.value ?? "");
  const markup = isMarkup ? `${value}` : textOrEmpty(value);
  if (/\b(id|name)\s*=/i.test(markup))
    makeGlobals(call("html.named_access.names_in_fragment", markup));
  return markup;
}

class Element extends Node {
  get namespaceURI() {
    return NAMESPACES[get(expect(this, Element), "namespace")];
  }
  get innerHTML() {
    noteLookAmongChildren(expect(this, Element));
    return call("html.inner_html.inner_html", this);
  }
  set innerHTML(value) {
    run("html.inner_html.set_inner_html", expect(this, Element), markupOf(value));
  }
  get outerHTML() {
    noteLookAmongChildren(expect(this, Element));
    return call("html.inner_html.outer_html", this);
  }
  set outerHTML(value) {
    run("html.inner_html.set_outer_html", expect(this, Element), markupOf(value));
  }
  insertAdjacentHTML(where, text) {
    const args = [positionOf(where), markupOf(text ?? `${text}`)];
    run("html.inner_html.insert_adjacent_html", expect(this, Element), args[0], args[1]);
  }
  get attributes() {
    return sameObject(expect(this, Element), "attributes", () => attrs().namedNodeMap(this));
  }
  getAttributeNS(namespace, localName) {
    return attrs().valueIn(expect(this, Element), namespace, localName);
  }
  hasAttributeNS(namespace, localName) {
    return attrs().valueIn(expect(this, Element), namespace, localName) !== null;
  }
  setAttributeNS(namespace, name, value) {
    attrs().setIn(expect(this, Element), namespace, name, value);
  }
  removeAttributeNS(namespace, localName) {
    attrs().removeIn(expect(this, Element), namespace, localName);
  }
  get classList() {
    return attributeView(this, "classList");
  }
  getAttribute(name) {
    return attribute(this, name);
  }
  hasAttribute(name) {
    return attribute(this, name) !== null;
  }
  setAttribute(name, value) {
    name = `${name}`;
    changeAttribute(this, name, /^(data-|style$)/i.test(name) ? storable(value) : `${value}`);
  }
  removeAttribute(name) {
    changeAttribute(this, name, null);
  }
  toggleAttribute(name, force = undefined) {
    const present = attribute(this, name) !== null;
    const wanted = force === undefined ? !present : realm.isTruthy(force);
    if (wanted !== present) changeAttribute(this, name, wanted ? "" : null);
    return wanted;
  }
  closest(selectors) {
    return call("dom.selectors.closest", expect(this, Element), selectorsOf(selectors));
  }
  matches(selectors) {
    return call("dom.selectors.closest", expect(this, Element), selectorsOf(selectors)) === this;
  }
  getAttributeNames() {
    return get(expect(this, Element), "attribute_names");
  }
  hasAttributes() {
    return get(expect(this, Element), "attribute_names").length > 0;
  }
  insertAdjacentElement(where, element) {
    return insertAdjacent(this, where, expect(element, Element));
  }
  insertAdjacentText(where, data) {
    insertAdjacent(this, where, call("dom.nodes.Text", global, `${data}`));
  }
}

function positionOf(where) {
  where = `${where}`.toLowerCase();
  if (!/^(before|after)(begin|end)$/.test(where)) throw error("SyntaxError");
  return where;
}

function insertAdjacent(element, where, node) {
  where = positionOf(where);
  const beside = where === "beforebegin" || where === "afterend";
  const parent = beside ? get(expect(element, Element), "parent") : expect(element, Element);
  let child = where === "beforebegin" ? element : null;
  if (where === "afterbegin") child = get(element, "children")[0];
  if (where === "afterend") child = get(element, "next_sibling");
  return parent && run("dom.mutation.pre_insert", node, parent, child);
}

function reflect(Interface, key, name = key) {
  const read = function () {
    return attribute(this, name) ?? "";
  };
  const write = function (value) {
    changeAttribute(this, name, `${value}`);
  };
  realm.accessor(key, read, write, Interface.prototype);
}

reflect(Element, "id");
reflect(Element, "className", "class");
for (const Mixin of [ChildNode, ParentNode, LookUps]) include(Element, Mixin);
const unscopables = { after: true, before: true, remove: true, replaceWith: true, slot: true };
realm.define(
  Symbol.unscopables,
  { __proto__: null, ...UNSCOPABLES, ...unscopables },
  Element.prototype,
);
expose("Element", declare(Element, { tagName: "node_name", localName: "local_name" }), "dom");

return {
  ...{ Element, NAMESPACES, attribute, attributeView, changeAttribute },
  ...{ markupOf, reflect, validName },
};
