// An element's id is a global too: https://html.spec.whatwg.org/#named-access-on-the-window-object

const { getOwnPropertyDescriptor } = realm.primordials;
const { touches } = realm.require("ecma262/engine/js/guards.js");
const { call, get } = realm.require("dom/js/bridge.js");
const { document } = realm.require("dom/js/nodes.js");

const ids = get(document, "ids_in_the_markup");

function add(id) {
  const getter = getOwnPropertyDescriptor(realm.global, id)?.get;
  const isAwaited = ids.includes(id) && getter && getter === touches[id];
  if (id in realm.global && !isAwaited) return;
  const read = () => {
    realm.uses("dom");
    const element = call("dom.selectors.get_element_by_id", document, id);
    return element ?? realm.unsupported(`the id ${id} as a global, with no such element`);
  };
  realm.accessor(id, read, (value) => realm.define(id, value));
}

for (const id of ids) add(id);
return { add };
