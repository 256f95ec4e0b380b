// Bindings for the script element. The algorithms are in script_element.py.

const { expect, get, put, run } = realm.require("dom/js/bridge.js");
const { attribute } = realm.require("dom/js/elements.js");
const { HTMLElement, setFlag } = realm.require("html/js/html-elements.js");

const script = (thisValue) => expect(thisValue, HTMLScriptElement);

class HTMLScriptElement extends HTMLElement {
  static supports(type) {
    type = `${type}`;
    if (type === "speculationrules") realm.steer("what the browser supports");
    return type === "classic" || type === "module" || type === "importmap";
  }
  get async() {
    return get(script(this), "force_async") || attribute(this, "async") !== null;
  }
  set async(value) {
    put(script(this), "force_async", false);
    setFlag(this, "async", value);
  }
  get text() {
    return get(script(this), "child_text_content");
  }
  set text(value) {
    run("dom.mutation.set_text_content", script(this), `${value}`);
  }
}

return { HTMLScriptElement };
