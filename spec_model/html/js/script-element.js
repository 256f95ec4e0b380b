// Bindings for the script element. The algorithms are in script_element.py.

const { global } = realm;
const { call, expect, expose, get, put, run } = realm.require("dom/js/bridge.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { HTMLElement, attribute, changeAttribute, reflect } = realm.require("dom/js/nodes.js");

const script = (thisValue) => expect(thisValue, HTMLScriptElement);
const setFlag = (element, name, value) =>
  changeAttribute(element, name, realm.isTruthy(value) ? "" : null);

class HTMLScriptElement extends HTMLElement {
  static supports(type) {
    type = `${type}`;
    if (type === "speculationrules") realm.steer("what the browser supports");
    return type === "classic" || type === "module" || type === "importmap";
  }
  get src() {
    const src = attribute(script(this), "src");
    const url = src && call("html.urls.resolve", global, src);
    return url ? realm.require("html/js/location.js").openUrl(url) : (src ?? "");
  }
  set src(value) {
    changeAttribute(script(this), "src", `${value}`);
  }
  get async() {
    return get(script(this), "force_async") || attribute(this, "async") !== null;
  }
  set async(value) {
    put(script(this), "force_async", false);
    setFlag(this, "async", value);
  }
  get defer() {
    return attribute(script(this), "defer") !== null;
  }
  set defer(value) {
    setFlag(script(this), "defer", value);
  }
  get noModule() {
    return attribute(script(this), "nomodule") !== null;
  }
  set noModule(value) {
    setFlag(script(this), "nomodule", value);
  }
  get text() {
    return get(script(this), "child_text_content");
  }
  set text(value) {
    run("dom.mutation.set_text_content", script(this), `${value}`);
  }
}
for (const name of ["type", "charset", "event", "integrity"]) reflect(HTMLScriptElement, name);
reflect(HTMLScriptElement, "htmlFor", "for");
expose("HTMLScriptElement", declare(HTMLScriptElement), "script-elements");
