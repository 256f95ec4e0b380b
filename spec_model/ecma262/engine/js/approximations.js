// The standard leaves the last digits of most Math functions to the engine.

const { apply, ownKeys, uncurry } = realm.primordials;
const exec = uncurry(RegExp.prototype.exec);
const { abs } = Math;
// Far more than engines differ by.
const ERROR = 1e-13;

function approximate(method, thisValue, args) {
  const result = apply(method, thisValue, args);
  if (!(result % 1)) return result;
  const error = abs(result) * ERROR;
  return realm.open("digits", result, { least: result - error, most: result + error });
}

const names = ownKeys(Math);
for (let i = 0; i < names.length; i++) {
  const name = names[i];
  if (typeof name === "string" && exec(/sin|cos|tan|exp|log|pow|cbrt|hypot/, name)) {
    realm.define(name, new Proxy(Math[name], { __proto__: null, apply: approximate }), Math);
  }
}
