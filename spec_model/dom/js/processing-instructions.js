// Bindings for ProcessingInstruction, which few scripts need.

const { expose, interfaces } = realm.require("dom/js/bridge.js");
const { declare } = realm.require("dom/js/interfaces.js");
realm.require("dom/js/nodes.js");

class ProcessingInstruction extends interfaces.CharacterData {
  constructor() {
    realm.unsupported("new ProcessingInstruction()");
  }
}
expose("ProcessingInstruction", declare(ProcessingInstruction, { target: "node_name" }), "dom");
