// An element's id is a global too: https://html.spec.whatwg.org/#named-access-on-the-window-object

const { call } = realm.require("dom/js/bridge.js");
const { document } = realm.require("dom/js/nodes.js");

function add(id) {
  if (id in realm.global) return;
  const read = () => {
    realm.uses("dom");
    const element = call("dom.selectors.get_element_by_id", document, id);
    return element ?? realm.unsupported(`the id ${id} as a global, with no such element`);
  };
  realm.accessor(id, read, (value) => realm.define(id, value));
}

for (const id of call("dom.parsing.ids", document)) add(id);
return { add };
