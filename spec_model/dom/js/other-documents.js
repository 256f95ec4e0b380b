// Documents that have no window. The algorithms are in html/other_documents.py.

const { global } = realm;
const { apply, defineProperty, getOwnPropertyDescriptor, ownKeys } = realm.primordials;
const { call, expect } = realm.require("dom/js/bridge.js");
const { NoConstructor, create, declare } = realm.require("dom/js/interfaces.js");
const { Document, document } = realm.require("dom/js/document.js");
const { LookUps, NonElementParentNode, ParentNode } = realm.require("dom/js/nodes.js");

// Such a document has only its tree. Document's other members are about the page.
const isOfTheTree = (key) =>
  typeof key !== "string" ||
  /^(body|constructor|createElement|createEvent|doctype|documentElement|head)$/.test(key) ||
  [LookUps, NonElementParentNode, ParentNode].some((Mixin) => key in Mixin.prototype);

for (const key of ownKeys(Document.prototype).filter((key) => !isOfTheTree(key))) {
  const member = getOwnPropertyDescriptor(Document.prototype, key);
  const check = (steps, self, args) =>
    expect(self, Document) === document
      ? apply(steps, self, args)
      : realm.unsupported(`${key} of another document`);
  for (const part of ["get", "set", "value"]) {
    if (typeof member[part] === "function")
      member[part] = new Proxy(member[part], { __proto__: null, apply: check });
  }
  defineProperty(Document.prototype, key, member);
}

const make = (algorithm, first, second) => call(`html.other_documents.${algorithm}`, first, second);

class DOMImplementation extends NoConstructor {
  createHTMLDocument(title = undefined) {
    return make("create_html_document", global, title === undefined ? null : `${title}`);
  }
}

return { make, implementation: create(declare(DOMImplementation)) };
