// Tells the host which of the script's functions are on the stack.

const { stringify } = realm.primordials;
const { frames } = realm.require("ecma262/engine/js/lines.js");

function describe() {
  const sites = frames();
  let text = "";
  let inner;
  for (let i = 0; i < sites.length; i++) {
    const site = sites[i];
    if (site.isNative()) continue;
    const name = site.getFunctionName() ?? "";
    // An async method is two frames, with `startMethod` between: its body and its wrapper.
    const wrapper = inner === "startMethod";
    inner = name;
    if (wrapper) continue;
    const label = name === "<eval>" ? "(script)" : name || "(anonymous)";
    text += `${text && ","}[${stringify(label)},${site.getLineNumber()}]`;
  }
  return `[${text}]`;
}

let held;
return {
  at: () => realm.send("_at", held ?? describe()),
  // Until `release`, report the stack as it is now.
  hold: () => (held = describe()),
  release: () => (held = undefined),
};
