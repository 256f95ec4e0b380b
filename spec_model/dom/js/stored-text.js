// Open text that a script puts in a node. The node holds a token, and reading that back steers.

const { stringify, uncurry } = realm.primordials;
const { mark } = realm.runtime;
const replace = uncurry(RegExp.prototype[Symbol.replace]);
const TOKEN = new RegExp(`\\${mark}(\\d+);`, "g");
const stored = { __proto__: null, length: 0 };

// In place of `${value}`, where all that matters about the text is that it is not empty.
function storable(value) {
  const text = realm.runtime.text?.(value) ?? `${value}`;
  const facts = realm.factsOf(text);
  if (!facts?.isLong) return `${text}`;
  stored[stored.length] = facts;
  return `${mark}${stored.length++};`;
}

const restore = (json) =>
  replace(TOKEN, json, (_, index) => {
    realm.steer(stored[index].cause);
    return stringify(stored[index].value).slice(1, -1);
  });

// A selector can test an attribute's value.
const noteSelector = (selectors) =>
  /=/.test(selectors) && stored[0] && realm.steer(stored[0].cause);

return (realm.storedText = { storable, restore, noteSelector });
