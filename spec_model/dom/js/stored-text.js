// Open text that a script puts in a node. The node holds a token, and reading that back steers.

const { stringify, uncurry } = realm.primordials;
const { mark } = realm.runtime;
const replace = uncurry(RegExp.prototype[Symbol.replace]);
const includes = uncurry(String.prototype.includes);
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

// An open URL is stored as it is, since it may be fetched.
const urls = { __proto__: null };
function storableUrl({ value, cause }) {
  urls[stringify(value).slice(1, -1)] = cause;
  return value;
}

function restore(json) {
  for (const url in urls) if (includes(json, url)) realm.steer(urls[url]);
  return replace(TOKEN, json, (_, index) => {
    realm.steer(stored[index].cause);
    return stringify(stored[index].value).slice(1, -1);
  });
}

// A selector can test an attribute's value.
const noteSelector = (selectors) =>
  /=/.test(selectors) && stored[0] && realm.steer(stored[0].cause);

return (realm.storedText = { storable, storableUrl, restore, noteSelector });
