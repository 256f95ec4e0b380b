// Bindings for URL. What comes of an open URL is open too.

const { global } = realm;
const { brands, call, error, expect, expose } = realm.require("dom/js/bridge.js");
const { usvString } = realm.require("dom/js/conversions.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { hrefOf, hrefs, openPart, openUrl, urlOf } = realm.require("html/js/location.js");

function parse(url, base) {
  const given = [url, base].map((each) => realm.factsOf(hrefOf(each)));
  url = urlOf(url);
  const parts = call("html.urls.parts_of", url, base === undefined ? null : urlOf(base));
  // The page's own URL may have any query or fragment, and a reference that has no path keeps them.
  const whole = given[0] ?? (/^\s*([?#]|$)/.test(url) ? given[1] : undefined);
  return parts && { parts, isOpen: given.some(Boolean), isAllOpen: !!whole && !whole.tail };
}

const records = new WeakMap();
function read(url, key) {
  const { parts, isOpen, isAllOpen } = records.get(expect(url, URL));
  if (!isAllOpen) return isOpen ? openPart(parts, key) : parts[key];
  return key === "href" ? openUrl(parts.href, false) : realm.open("browser", parts[key]);
}

class URL {
  constructor(url, base = undefined) {
    const record = parse(url, base);
    if (!record) throw error("TypeError");
    records.set(this, record);
    brands.set(this, URL);
    hrefs.set(this, () => read(this, "href"));
  }
  static canParse(url, base = undefined) {
    return !!parse(url, base);
  }
  static parse() {
    realm.unsupported("URL.parse");
  }
  static createObjectURL(blob) {
    const { text, type } = realm.require("html/js/blob.js").contentsOf(blob);
    return openUrl(call("html.blob_urls.create_object_url", global, text, type));
  }
  static revokeObjectURL(url) {
    call("html.blob_urls.revoke_object_url", global, urlOf(url));
  }
  get searchParams() {
    const record = records.get(expect(this, URL));
    return (record.query ??= realm.require("html/js/url-search-params.js").of(() => this.search));
  }
  toString() {
    return read(this, "href");
  }
  toJSON() {
    return `${read(this, "href")}`;
  }
  // Only this can give an open value's text.
  [Symbol.toPrimitive]() {
    return `${read(this, "href")}`;
  }
}

for (const key of "href origin protocol username password host hostname port pathname search hash".split(
  " ",
)) {
  const get = function () {
    return read(this, key);
  };
  const set = function (value) {
    const record = records.get(expect(this, URL));
    if (record.isOpen && key !== "search" && key !== "hash")
      realm.steer("where the page is served from");
    const parts = call("html.urls.with_a_part", record.parts.href, key, usvString(value));
    if (!parts && key === "href") throw error("TypeError");
    record.parts = parts ?? record.parts;
  };
  realm.accessor(key, get, key === "origin" ? undefined : set, URL.prototype);
}
expose("URL", declare(URL), "platform-globals");
