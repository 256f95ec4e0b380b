// Bindings for the document and its nodes. The algorithms are in nodes.py and mutation.py.

const { global } = realm;
const { call, error, expect, expose, get, interfaceObjects, is, run } =
  realm.require("dom/js/bridge.js");
const { constants, declare } = realm.require("dom/js/interfaces.js");
const { Unconstructible, createEvent } = realm.require("dom/js/events.js");
const { defineHandlers } = realm.require("html/js/event-handlers.js");

const HTML_NAMESPACE = "http://www.w3.org/1999/xhtml";
const NAMESPACES = {
  html: HTML_NAMESPACE,
  svg: "http://www.w3.org/2000/svg",
  mathml: "http://www.w3.org/1998/Math/MathML",
};
const collections = () => realm.require("dom/js/collections.js");
const views = new WeakMap();
function sameObject(node, key, make) {
  if (!views.has(node)) views.set(node, { __proto__: null });
  return (views.get(node)[key] ??= make());
}

const storable = (value) =>
  realm.factsOf(value) ? realm.require("dom/js/stored-text.js").storable(value) : `${value}`;

function selectorsOf(value) {
  const selectors = `${value}`;
  realm.storedText?.noteSelector(selectors);
  return selectors;
}

// An error that follows gets a hint.
const orMissing = (element, selectors) => element ?? ((realm.missingElement = selectors), null);

// Around a bare script, a real page also holds its script element, and whatever else its author put there.
function noteLookAmongChildren(parent) {
  if (!skeleton.length) return;
  const inSkeleton =
    parent === document ||
    parent === skeleton[0] ||
    parent === skeleton[1] ||
    parent === skeleton[2];
  if (inSkeleton) realm.steer("what else the page holds");
}

function childrenOf(node, attribute) {
  noteLookAmongChildren(expect(node, Node));
  return get(node, attribute);
}

const last = (nodes) => nodes[nodes.length - 1] ?? null;

function siblingOf(node, attribute) {
  noteLookAmongChildren(get(expect(node, Node), "parent"));
  return get(node, attribute);
}

const setText = (node, text) => void run("dom.mutation.set_text_content", node, text);
const textOrEmpty = (value) => (value === null ? "" : storable(value));
const nodeOrNull = (value) => (value == null ? null : expect(value, Node));

class Node extends Unconstructible {
  get parentElement() {
    const parent = get(expect(this, Node), "parent");
    return is(parent, Element) ? parent : null;
  }
  get childNodes() {
    const make = () => collections().nodeList(() => childrenOf(this, "children"));
    return sameObject(this, "childNodes", make);
  }
  get firstChild() {
    return childrenOf(this, "children")[0] ?? null;
  }
  get lastChild() {
    return last(childrenOf(this, "children"));
  }
  get previousSibling() {
    return siblingOf(this, "previous_sibling");
  }
  get nextSibling() {
    return siblingOf(this, "next_sibling");
  }
  get textContent() {
    return childrenOf(this, "text_content");
  }
  set textContent(value) {
    setText(expect(this, Node), storable(value ?? ""));
  }
  get nodeValue() {
    return is(this, CharacterData) ? get(this, "data") : null;
  }
  set nodeValue(value) {
    if (is(this, CharacterData)) setText(this, storable(value ?? ""));
  }
  get ownerDocument() {
    return this === document ? null : document;
  }
  getRootNode() {
    return get(expect(this, Node), "root");
  }
  cloneNode(subtree = false) {
    return call("dom.nodes.clone", expect(this, Node), realm.isTruthy(subtree));
  }
  hasChildNodes() {
    return childrenOf(this, "children").length > 0;
  }
  contains(other) {
    return call("dom.nodes.contains", expect(this, Node), nodeOrNull(other));
  }
  appendChild(node) {
    return run("dom.mutation.pre_insert", expect(node, Node), expect(this, Node), null);
  }
  insertBefore(node, child) {
    const reference = nodeOrNull(child);
    return run("dom.mutation.pre_insert", expect(node, Node), expect(this, Node), reference);
  }
  replaceChild(node, child) {
    const parent = expect(this, Node);
    return run("dom.mutation.replace_child", parent, expect(node, Node), expect(child, Node));
  }
  removeChild(child) {
    return run("dom.mutation.remove_child", expect(this, Node), expect(child, Node));
  }
}
declare(Node, {
  nodeType: "node_type",
  nodeName: "node_name",
  parentNode: "parent",
  isConnected: "is_connected",
});
constants(Node, {
  ELEMENT_NODE: 1,
  ATTRIBUTE_NODE: 2,
  TEXT_NODE: 3,
  CDATA_SECTION_NODE: 4,
  ENTITY_REFERENCE_NODE: 5,
  ENTITY_NODE: 6,
  PROCESSING_INSTRUCTION_NODE: 7,
  COMMENT_NODE: 8,
  DOCUMENT_NODE: 9,
  DOCUMENT_TYPE_NODE: 10,
  DOCUMENT_FRAGMENT_NODE: 11,
  NOTATION_NODE: 12,
  DOCUMENT_POSITION_DISCONNECTED: 1,
  DOCUMENT_POSITION_PRECEDING: 2,
  DOCUMENT_POSITION_FOLLOWING: 4,
  DOCUMENT_POSITION_CONTAINS: 8,
  DOCUMENT_POSITION_CONTAINED_BY: 16,
  DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC: 32,
});

function nodesOrStrings(items) {
  for (let i = 0; i < items.length; i++) if (!is(items[i], Node)) items[i] = storable(items[i]);
  return items;
}

function addChildren(parent, method, items) {
  if (is(parent, CharacterData)) throw error("TypeError");
  run("dom.mutation.add_children", expect(parent, Node), method, nodesOrStrings(items));
}

function addSiblings(node, method, items) {
  run("dom.mutation.add_siblings", expect(node, Node), method, nodesOrStrings(items));
}

// What elements and character data share.
class ChildNode {
  get previousElementSibling() {
    return siblingOf(this, "previous_element_sibling");
  }
  get nextElementSibling() {
    return siblingOf(this, "next_element_sibling");
  }
  before(...items) {
    addSiblings(this, "before", items);
  }
  after(...items) {
    addSiblings(this, "after", items);
  }
  replaceWith(...items) {
    addSiblings(this, "replaceWith", items);
  }
  remove() {
    if (get(expect(this, Node), "parent")) run("dom.mutation.remove", this);
  }
}

// What elements and the document share.
class LookUps {
  getElementsByTagName(name) {
    noteLookFor(expect(this, Node), name);
    return liveList("dom.selectors.get_elements_by_tag_name", this, `${name}`);
  }
  getElementsByClassName(names) {
    return liveList("dom.selectors.get_elements_by_class_name", expect(this, Node), `${names}`);
  }
}
const liveList = (name, node, key) => collections().htmlCollection(() => call(name, node, key));

function include(Interface, Mixin) {
  const members = Object.getOwnPropertyDescriptors(Mixin.prototype);
  delete members.constructor;
  Object.defineProperties(Interface.prototype, members);
}

// What elements, fragments and the document share.
class ParentNode {
  get children() {
    const make = () => collections().htmlCollection(() => childrenOf(this, "element_children"));
    return sameObject(this, "children", make);
  }
  get childElementCount() {
    return childrenOf(this, "element_children").length;
  }
  get firstElementChild() {
    return childrenOf(this, "element_children")[0] ?? null;
  }
  get lastElementChild() {
    return last(childrenOf(this, "element_children"));
  }
  append(...items) {
    addChildren(this, "append", items);
  }
  prepend(...items) {
    addChildren(this, "prepend", items);
  }
  replaceChildren(...items) {
    addChildren(this, "replaceChildren", items);
  }
  querySelector(selectors) {
    return orMissing(select(this, (selectors = `${selectors}`))[0], selectors);
  }
  querySelectorAll(selectors) {
    const found = select(this, selectors);
    return collections().nodeList(() => found);
  }
}

function noteLookFor(node, selectors) {
  if (/\*|\b(script|meta|title|style)\b/i.test(selectors)) noteLookAmongChildren(node);
}

function select(node, selectors) {
  noteLookFor(node, selectors);
  return call("dom.selectors.query_selector_all", expect(node, Node), selectorsOf(selectors));
}

class CharacterData extends Node {
  get data() {
    return get(expect(this, CharacterData), "data");
  }
  set data(value) {
    setText(expect(this, Node), textOrEmpty(value));
  }
  get length() {
    return this.data.length;
  }
  appendData(data) {
    this.data += `${data}`;
  }
}

// A script constructs these with `new`, too.
function nodeInterface(name, Parent) {
  const Interface = class extends Parent {
    constructor(data = "") {
      const isOwn = new.target === interfaceObjects.get(Interface);
      if (!isOwn) realm.unsupported(`a subclass of ${name}`);
      const args = Parent === CharacterData ? [global, `${data}`] : [global];
      return call(`dom.nodes.${name}`, ...args);
    }
  };
  realm.define("name", name, Interface);
  return Interface;
}
const Text = nodeInterface("Text", CharacterData);
const Comment = nodeInterface("Comment", CharacterData);
const DocumentFragment = nodeInterface("DocumentFragment", Node);

class DocumentType extends Node {}

function validName(name) {
  name = `${name}`.toLowerCase();
  if (!/^[a-z_][\w.:-]*$/.test(name)) realm.unsupported(`the element or attribute name "${name}"`);
  return name;
}

const attribute = (element, name) =>
  call("dom.mutation.get_attribute", expect(element, Element), `${name}`.toLowerCase());

function changeAttribute(element, name, value) {
  run("dom.mutation.change_attribute", expect(element, Element), validName(name), value);
  if (value && validName(name) === "id") realm.require("dom/js/named-access.js").add(value);
}

function attributeView(element, key) {
  return sameObject(element, key, () =>
    realm.require("dom/js/element-attributes.js")[key](element),
  );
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
    const facts = realm.factsOf(value);
    const isMarkup = /[<&\r\0]/.test(facts ? facts.value : "");
    const markup = isMarkup ? `${value}` : textOrEmpty(value);
    run("html.inner_html.set_inner_html", expect(this, Element), markup);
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
    changeAttribute(this, name, /^data-/i.test(name) ? storable(value) : `${value}`);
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

function insertAdjacent(element, where, node) {
  where = `${where}`.toLowerCase();
  const beside = where === "beforebegin" || where === "afterend";
  if (!beside && where !== "afterbegin" && where !== "beforeend") throw error("SyntaxError");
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

// A member that only some kinds of element have.
function control(element, member, kinds) {
  const name = get(expect(element, HTMLElement), "local_name");
  return kinds.test(name) ? element : realm.unsupported(`${member} on a <${name}> element`);
}

class HTMLElement extends Element {
  // What it gives depends on layout.
  get innerText() {
    return realm.open("browser", childrenOf(this, "text_content"), { shape: "lines" });
  }
  set innerText(value) {
    const text = textOrEmpty(value);
    if (/[\n\r]/.test(text)) realm.unsupported("innerText with a line break");
    setText(expect(this, HTMLElement), text);
  }
  get style() {
    const make = () => realm.require("dom/js/style.js").style(expect(this, HTMLElement));
    return sameObject(this, "style", make);
  }
  set style(text) {
    this.style.cssText = text;
  }
  get hidden() {
    const value = attribute(this, "hidden");
    return value?.toLowerCase() === "until-found" ? "until-found" : value !== null;
  }
  set hidden(value) {
    if (typeof value === "string" && value) realm.unsupported("a string as hidden");
    changeAttribute(this, "hidden", value ? "" : null);
  }
  get disabled() {
    return attribute(control(this, "disabled", /^(button|input)$/), "disabled") !== null;
  }
  set disabled(value) {
    changeAttribute(control(this, "disabled", /^(button|input)$/), "disabled", value ? "" : null);
  }
  get name() {
    return attribute(control(this, "name", /^(button|form|input|meta)$/), "name") ?? "";
  }
  get type() {
    const type = attribute(control(this, "type", /^button$/), "type")?.toLowerCase();
    return type === "button" || type === "reset" ? type : "submit";
  }
  set type(value) {
    changeAttribute(control(this, "type", /^button$/), "type", `${value}`);
  }
  get dataset() {
    return attributeView(this, "dataset");
  }
  click() {
    run("html.user_interaction.click", expect(this, HTMLElement));
  }
}

class Document extends Node {
  constructor() {
    realm.unsupported("new Document()");
  }
  get documentElement() {
    return get(expect(this, Document), "document_element");
  }
  get head() {
    return get(expect(this, Document), "head");
  }
  get body() {
    return get(expect(this, Document), "body");
  }
  get title() {
    noteLookAmongChildren(expect(this, Document));
    const title = call("dom.selectors.query_selector", this, "title");
    const text = title ? get(title, "text_content") : "";
    return text.replace(/[ \t\n\f\r]+/g, " ").replace(/^ | $/g, "");
  }
  get doctype() {
    return childrenOf(expect(this, Document), "doctype");
  }
  get currentScript() {
    return get(expect(this, Document), "visible_current_script");
  }
  // It passes for undefined in every way but a strict comparison.
  get all() {
    return realm.open("browser", undefined, { unknown: true });
  }
  get defaultView() {
    return global;
  }
  get readyState() {
    realm.uses("page-load");
    return get(document, "current_document_readiness");
  }
  createElement(name) {
    return call("html.elements.create_element", global, validName(name));
  }
  createElementNS(namespace, name) {
    name = `${name}`;
    const isPlain =
      `${namespace}` === HTML_NAMESPACE && name === validName(name) && !/:/.test(name);
    if (!isPlain) realm.unsupported("an element that is not HTML's");
    return call("html.elements.create_element", global, name);
  }
  createTextNode(data) {
    return call("dom.nodes.Text", global, storable(data));
  }
  createComment(data) {
    return call("dom.nodes.Comment", global, `${data}`);
  }
  createDocumentFragment() {
    return call("dom.nodes.DocumentFragment", global);
  }
  createEvent(name) {
    return createEvent(`${name}`);
  }
  getElementById(id) {
    id = `${id}`;
    return orMissing(call("dom.selectors.get_element_by_id", document, id), `#${id}`);
  }
}
reflect(Element, "id");
reflect(Element, "className", "class");
reflect(HTMLElement, "title");
reflect(HTMLElement, "lang");
defineHandlers(HTMLElement, ["click", "input", "change", "load", "error"]);
defineHandlers(Document, ["click", "input", "change", "readystatechange"]);
include(CharacterData, ChildNode);
include(Element, ChildNode);
include(DocumentType, ChildNode);
for (const Interface of [Element, DocumentFragment, Document]) include(Interface, ParentNode);
include(Element, LookUps);
include(Document, LookUps);

declare(CharacterData);
expose("DocumentType", declare(DocumentType, { name: "node_name" }), "dom");
expose("Node", Node, "dom");
expose("Element", declare(Element, { tagName: "node_name", localName: "local_name" }), "dom");
for (const Interface of [Text, Comment, DocumentFragment, HTMLElement, Document]) {
  expose(Interface.name, declare(Interface), "dom");
}

// A browser has a subclass for each kind of element and document.
for (const Interface of [HTMLElement, Document]) {
  const vague = (value) => () => {
    if (!realm.isPrinting) realm.steer("the exact class of a node");
    return value;
  };
  realm.accessor(
    "constructor",
    vague(interfaceObjects.get(Interface)),
    undefined,
    Interface.prototype,
  );
  realm.accessor(Symbol.toStringTag, vague(Interface.name), undefined, Interface.prototype);
}

const document = get(global, "associated_document");
const skeleton = get(document, "skeleton");
realm.accessor("document", () => (realm.uses("dom"), document), undefined);

return {
  ...{ Node, HTMLElement, document, sameObject },
  ...{ attribute, changeAttribute, reflect, noteLookAmongChildren },
};
