// Of a range, the model has what it takes to make a fragment whose scripts run.

const { global } = realm;
const { brands, call, error, expect, expose, get, interfaceObjects } =
  realm.require("dom/js/bridge.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { Node } = realm.require("dom/js/nodes.js");
const { markupOf } = realm.require("dom/js/elements.js");

// The node in which each range starts, and then its ancestors at that time.
const starts = new WeakMap();
const ancestry = (node) => (node ? [node, ...ancestry(get(node, "parent"))] : []);

function startIn(range, node) {
  if (!node || get(node, "node_type") === 10) throw error("InvalidNodeTypeError");
  starts.set(expect(range, Range), ancestry(node));
}

class Range {
  constructor() {
    brands.set(this, Range);
    startIn(this, get(global, "associated_document"));
  }
  selectNode(node) {
    startIn(this, get(expect(node, Node), "parent"));
  }
  selectNodeContents(node) {
    startIn(this, expect(node, Node));
  }
  toString() {
    realm.unsupported("Range.toString");
  }
  createContextualFragment(markup) {
    const nodes = starts.get(expect(this, Range));
    const now = ancestry(nodes[0]);
    if (nodes.some((node, i) => node !== now[i])) realm.unsupported("a range whose node has moved");
    return call(
      "html.inner_html.create_contextual_fragment",
      nodes[0],
      markupOf(markup ?? `${markup}`),
    );
  }
}
expose("Range", declare(Range), "dom");

return { createRange: () => new (interfaceObjects.get(Range))() };
