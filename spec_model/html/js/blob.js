// A Blob of text, which is there to become a script's URL.

const { brands, expect, expose, interfaceObjects, is } = realm.require("dom/js/bridge.js");
const { dictionary, enumeration, optional, sequence, string, usvString } =
  realm.require("dom/js/conversions.js");
const { declare } = realm.require("dom/js/interfaces.js");

const contents = new WeakMap();
const contentsOf = (blob) => contents.get(expect(blob, Blob));

function blobPart(value) {
  if (is(value, Blob)) return contentsOf(value).text;
  const isBinary = value instanceof ArrayBuffer || ArrayBuffer.isView(value);
  return isBinary ? realm.unsupported("a Blob of bytes") : usvString(value);
}
const blobOptions = dictionary({
  endings: optional(enumeration("transparent", "native")),
  type: optional(string, ""),
});

class Blob {
  constructor(parts = [], options = undefined) {
    const text = sequence(blobPart)(parts).join("");
    const { endings, type } = blobOptions(options);
    if (endings === "native") realm.unsupported("native line endings");
    contents.set(this, { text, type: /[^ -~]/.test(type) ? "" : type.toLowerCase() });
    brands.set(this, Blob);
  }
  get size() {
    return encodeURIComponent(contentsOf(this).text).replace(/%../g, "%").length;
  }
  get type() {
    return contentsOf(this).type;
  }
}
expose("Blob", declare(Blob), "platform-globals");

return { contentsOf, create: (text, type) => new (interfaceObjects.get(Blob))([text], { type }) };
