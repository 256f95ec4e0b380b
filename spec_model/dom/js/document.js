// Bindings for the document. Its state is in html/document.py.

const { global } = realm;
const { call, error, expect, expose, get, interfaceObjects, is, run } =
  realm.require("dom/js/bridge.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { LookUps, Node, NonElementParentNode, ParentNode, UNSCOPABLES, include } =
  realm.require("dom/js/nodes.js");
const { childrenOf, liveList, noteLookAmongChildren, sameObject, storable } =
  realm.require("dom/js/nodes.js");

const { NAMESPACES, validName } = realm.require("dom/js/elements.js");
realm.require("html/js/html-elements.js");

const others = () => realm.require("dom/js/other-documents.js");
const location = () => realm.require("html/js/location.js");

function matching(document, selectors) {
  const make = () => liveList("dom.selectors.html_elements", document, selectors);
  return sameObject(expect(document, Document), selectors, make);
}

class Document extends Node {
  constructor() {
    if (new.target !== interfaceObjects.get(Document)) realm.unsupported("a subclass of Document");
    return others().make("new_document", global, "Document");
  }
  get implementation() {
    return others().implementation;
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
    const title = get(this, "title_element");
    const text = title ? get(title, "text_content") : "";
    return text.replace(/[ \t\n\f\r]+/g, " ").replace(/^ | $/g, "");
  }
  set title(value) {
    // Around a bare script, only an observer could tell whether the page had a title before.
    if (call("dom.mutation_observers.is_observed", get(expect(this, Document), "head")))
      noteLookAmongChildren(this);
    run("html.document.set_the_title", this, storable(value));
  }
  get URL() {
    return location().href();
  }
  get documentURI() {
    return location().href();
  }
  get location() {
    return location().location;
  }
  set location(_) {
    realm.unsupported("navigation");
  }
  // A hidden page gets no frames, and the model's always does.
  get hidden() {
    return false;
  }
  get visibilityState() {
    return "visible";
  }
  get forms() {
    return matching(this, "form");
  }
  get images() {
    return matching(this, "img");
  }
  get links() {
    return matching(this, "a[href], area[href]");
  }
  get scripts() {
    noteLookAmongChildren(this);
    return matching(this, "script");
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
    name = validName(`${name}`).toLowerCase();
    if (this === document) return call("html.elements.create_element", global, name);
    return others().make("create_element_in", expect(this, Document), name);
  }
  createElementNS(namespace, name) {
    [namespace, name] = [`${namespace}`, validName(`${name}`)];
    const known = Object.keys(NAMESPACES).find((key) => NAMESPACES[key] === namespace);
    if (!known || /:/.test(name) || (known === "html" && name !== name.toLowerCase())) {
      realm.unsupported(`the element name "${name}" in this namespace`);
    }
    return call("html.elements.create_element", global, name, known);
  }
  createTextNode(data) {
    return call("dom.nodes.Text", global, storable(data));
  }
  createComment(data) {
    return call("dom.nodes.Comment", global, `${data}`);
  }
  createProcessingInstruction(target, data) {
    target = validName(`${target}`);
    if ((data = `${data}`).includes("?>")) throw error("InvalidCharacterError");
    return call("dom.nodes.ProcessingInstruction", global, data, target);
  }
  createDocumentFragment() {
    return call("dom.nodes.DocumentFragment", global);
  }
  createRange() {
    return realm.require("dom/js/ranges.js").createRange();
  }
  createEvent(name) {
    return realm.require("html/js/legacy-events.js").createEvent(`${name}`);
  }
  importNode(node, subtree = false) {
    if (is(node, Document)) throw error("NotSupportedError");
    if (typeof subtree === "object" && subtree) realm.unsupported("importNode's options");
    return call("dom.nodes.clone", expect(node, Node), realm.isTruthy(subtree));
  }
}

for (const Mixin of [ParentNode, NonElementParentNode, LookUps]) include(Document, Mixin);
realm.define(
  Symbol.unscopables,
  { __proto__: null, ...UNSCOPABLES, fullscreen: true },
  Document.prototype,
);
const supply = (key) => realm.require("html/js/event-handlers.js").supplyHandler(Document, key);
expose("Document", declare(Document, {}, supply), "dom");

class HTMLDocument extends Document {}
expose("HTMLDocument", declare(HTMLDocument), "dom");

const document = get(global, "associated_document");
realm.accessor("document", () => (realm.uses("dom"), document), undefined);

return { Document, document };
