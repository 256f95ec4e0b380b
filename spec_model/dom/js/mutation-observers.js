// Bindings for MutationObserver. The algorithms are in mutation_observers.py.

const { call, construct, expect, expose, functionCallback, get } =
  realm.require("dom/js/bridge.js");
const { boolean, dictionary, optional, sequence, string } = realm.require("dom/js/conversions.js");
const { NoConstructor, declare } = realm.require("dom/js/interfaces.js");
const { Node, noteLookAmongChildren, sameObject } = realm.require("dom/js/nodes.js");

const observerInit = dictionary({
  attributeFilter: optional(sequence(string)),
  attributeOldValue: optional(boolean),
  attributes: optional(boolean),
  characterData: optional(boolean),
  characterDataOldValue: optional(boolean),
  childList: boolean,
  subtree: boolean,
});

class MutationObserver {
  constructor(callback) {
    construct(this, "dom.mutation_observers.MutationObserver", functionCallback(callback));
  }

  observe(target, init = undefined) {
    const observer = expect(this, MutationObserver);
    call("dom.mutation_observers.observe", observer, expect(target, Node), observerInit(init));
  }

  disconnect() {
    call("dom.mutation_observers.disconnect", expect(this, MutationObserver));
  }

  takeRecords() {
    return call("dom.mutation_observers.take_records", expect(this, MutationObserver));
  }
}

function nodesOf(record, attribute) {
  const nodes = get(expect(record, MutationRecord), attribute);
  const make = () => realm.require("dom/js/collections.js").nodeList(() => nodes);
  return sameObject(record, attribute, make);
}

function siblingOf(record, attribute) {
  noteLookAmongChildren(get(expect(record, MutationRecord), "target"));
  return get(record, attribute);
}

class MutationRecord extends NoConstructor {
  get addedNodes() {
    return nodesOf(this, "added_nodes");
  }
  get removedNodes() {
    return nodesOf(this, "removed_nodes");
  }
  get previousSibling() {
    return siblingOf(this, "previous_sibling");
  }
  get nextSibling() {
    return siblingOf(this, "next_sibling");
  }
}
declare(MutationRecord, {
  type: "type",
  target: "target",
  attributeName: "attribute_name",
  attributeNamespace: "attribute_namespace",
  oldValue: "old_value",
});

expose("MutationObserver", declare(MutationObserver), "mutation-observers");
expose("MutationRecord", MutationRecord, "mutation-observers");
