// Work inside built-ins takes time, as loop turns do. One that goes over a whole array or text counts
// a turn for each element of the longest thing that it is given or gives.

const { apply, getPrototypeOf, ownKeys, uncurry } = realm.primordials;
const { replace, mentions, canLookInto } = realm.require("ecma262/engine/js/open-built-ins.js");
const { isView } = ArrayBuffer;
const { max } = Math;
const { getOwnPropertyDescriptor } = Reflect;

const SMALL = 100;
const QUICK =
  " at charAt charCodeAt codePointAt constructor entries keys length pop push \
  startsWith endsWith subarray toString valueOf values ";
const includes = uncurry(String.prototype.includes);
const TIMES_SLOWER = { __proto__: null, sort: 20, toSorted: 20 };

function sizeOf(value) {
  if (typeof value === "string" || isView(value)) return value.length ?? 0;
  const length = canLookInto(value) && getOwnPropertyDescriptor(value, "length")?.value;
  return typeof length === "number" && length < 2 ** 32 ? length : 0;
}

function counted(native, thisValue, args) {
  const given = max(sizeOf(thisValue), sizeOf(args[0]));
  const charge = (size) =>
    size > SMALL && realm.send("_work", size * (TIMES_SLOWER[native.name] ?? 1));
  charge(given);
  const result = apply(native, thisValue, args);
  charge(sizeOf(result) - given);
  return result;
}

const typedArrays = getPrototypeOf(Uint8Array.prototype);
for (const owner of [Array.prototype, String.prototype, typedArrays, JSON]) {
  for (const name of ownKeys(owner)) {
    if (typeof name !== "string" || !mentions(name) || includes(QUICK, ` ${name} `)) continue;
    if (getOwnPropertyDescriptor(owner, name).value) replace(owner, name, counted);
  }
}
const others = [
  [Array, "from"],
  [Object, "keys values entries assign fromEntries groupBy"],
  [RegExp.prototype, "exec test"],
];
for (const [owner, names] of others) {
  for (const name of names.split(" ")) if (mentions(name)) replace(owner, name, counted);
}
