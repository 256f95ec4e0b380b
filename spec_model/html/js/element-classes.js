// The globals for the kinds of element, such as HTMLDivElement.

const { call, interfaceObjects } = realm.require("dom/js/bridge.js");

const names = call("dom.members.kinds_of_element");
for (let i = 0; i < names.length; i++) {
  const read = () => {
    realm.uses("dom");
    return interfaceObjects.get(
      realm.require("html/js/html-elements.js").interfaceCalled(names[i]),
    );
  };
  realm.replaceable(names[i], read);
}
