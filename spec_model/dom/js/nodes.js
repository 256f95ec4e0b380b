// Bindings for Node, and for the nodes that are neither elements nor the document. The algorithms
// are in nodes.py and mutation.py.

const { global } = realm;
const { brands, call, error, expect, expose, get, interfaceObjects, interfaces, is, run } =
  realm.require("dom/js/bridge.js");
const { constants, declare } = realm.require("dom/js/interfaces.js");
const { Unconstructible } = realm.require("dom/js/events.js");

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
  // A real body also holds the script's own element.
  if (hasSkeleton && /:(last|nth)-child/.test(selectors))
    noteLookAmongChildren(get(global, "associated_document"));
  realm.storedText?.noteSelector(selectors);
  return selectors;
}

// An error that follows gets a hint.
const orMissing = (element, selectors) => element ?? ((realm.missingElement = selectors), null);

const hasSkeleton = call("html.document.has_a_skeleton", global);
const SKELETON = {
  __proto__: null,
  HTMLDocument: 1,
  HTMLHtmlElement: 1,
  HTMLHeadElement: 1,
  HTMLBodyElement: 1,
};

// Around a bare script, a real page also holds its script element, and whatever else its author put there.
function noteLookAmongChildren(parent) {
  if (hasSkeleton && SKELETON[brands.get(parent)?.name]) realm.steer("what else the page holds");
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
    return is(parent, interfaces.Element) ? parent : null;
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
    return get(expect(this, Node), "owner_document");
  }
  get baseURI() {
    return realm.require("html/js/location.js").baseUrl(get(expect(this, Node), "global_"));
  }
  isSameNode(other) {
    return expect(this, Node) === nodeOrNull(other);
  }
  getRootNode() {
    return get(expect(this, Node), "root");
  }
  cloneNode(subtree = false) {
    subtree = realm.isTruthy(subtree);
    if (!is(this, interfaces.Document))
      return call("dom.nodes.clone_node", expect(this, Node), subtree);
    return realm.require("dom/js/other-documents.js").make("clone_a_document", this, subtree);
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

// What fragments and the document share.
class NonElementParentNode {
  getElementById(id) {
    id = `${id}`;
    return orMissing(call("dom.selectors.get_element_by_id", expect(this, Node), id), `#${id}`);
  }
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
    return dataOf(this);
  }
  set data(value) {
    setText(expect(this, Node), textOrEmpty(value));
  }
  get length() {
    return dataOf(this).length;
  }
  appendData(data) {
    replaceData(this, dataOf(this).length, 0, data);
  }
  insertData(offset, data) {
    replaceData(this, offset, 0, data);
  }
  deleteData(offset, count) {
    replaceData(this, offset, count, "");
  }
  replaceData(offset, count, data) {
    replaceData(this, offset, count, data);
  }
  substringData(offset, count) {
    return split(this, offset >>> 0, count >>> 0)[1];
  }
}

const dataOf = (node) => get(expect(node, CharacterData), "data");

function split(node, offset, count) {
  const data = dataOf(node);
  if (offset > data.length) throw error("IndexSizeError");
  return [data.slice(0, offset), data.slice(offset, offset + count), data.slice(offset + count)];
}

function replaceData(node, offset, count, data) {
  [offset, count, data] = [offset >>> 0, count >>> 0, `${data}`];
  const parts = split(node, offset, count);
  setText(node, parts[0] + data + parts[2]);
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

include(CharacterData, ChildNode);
include(DocumentType, ChildNode);
include(DocumentFragment, ParentNode);
include(DocumentFragment, NonElementParentNode);
expose("Node", Node, "dom");
for (const Interface of [CharacterData, Text, Comment, DocumentFragment]) {
  expose(Interface.name, declare(Interface), "dom");
}
expose("DocumentType", declare(DocumentType, { name: "node_name" }), "dom");

// An attribute such as onclick="remove()" means a global function, and not these.
const UNSCOPABLES = { __proto__: null, append: true, prepend: true, replaceChildren: true };

return {
  ...{ Node, ChildNode, ParentNode, NonElementParentNode, LookUps, UNSCOPABLES, include },
  ...{ sameObject, childrenOf, noteLookAmongChildren, selectorsOf, liveList },
  ...{ setText, storable, textOrEmpty },
};
