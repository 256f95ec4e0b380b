// Bindings for the elements of SVG and MathML.

const { expect, expose, get, interfaceObjects } = realm.require("dom/js/bridge.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { include } = realm.require("dom/js/nodes.js");
const { Element, attribute, changeAttribute } = realm.require("dom/js/elements.js");
const { supplyHandler } = realm.require("html/js/event-handlers.js");
const { HTMLOrSVGElement } = realm.require("html/js/html-elements.js");

const script = (element) =>
  get(expect(element, SVGElement), "local_name") === "script"
    ? element
    : realm.unsupported("SVGElement.type");

class SVGElement extends Element {
  get className() {
    return realm.unsupported("SVGElement.className");
  }
  get type() {
    return attribute(script(this), "type") ?? "";
  }
  set type(value) {
    changeAttribute(script(this), "type", `${value}`);
  }
}
class MathMLElement extends Element {}

for (const Interface of [SVGElement, MathMLElement]) {
  include(Interface, HTMLOrSVGElement);
  expose(
    Interface.name,
    declare(Interface, {}, (key) => supplyHandler(Interface, key)),
    "dom",
  );
}

// A browser has a subclass for each kind of SVG element.
const vague = (value) => () => {
  if (!realm.isPrinting) realm.steer("the exact class of a node");
  return value;
};
realm.accessor(
  "constructor",
  vague(interfaceObjects.get(SVGElement)),
  undefined,
  SVGElement.prototype,
);
realm.accessor(Symbol.toStringTag, vague("SVGElement"), undefined, SVGElement.prototype);
