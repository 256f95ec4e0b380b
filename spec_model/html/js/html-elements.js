// Bindings for HTMLElement. Each kind of element gets its class when it is first needed, and each
// plain member when it is first touched.

const { global } = realm;
const { call, expect, expose, get, interfaces, put, run } = realm.require("dom/js/bridge.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { childrenOf, include, sameObject, setText, storable, textOrEmpty } =
  realm.require("dom/js/nodes.js");
const { Element, attribute, attributeView, changeAttribute, reflect } =
  realm.require("dom/js/elements.js");

// Members that only mirror an attribute, on whichever kinds of element have them.
const TEXT =
  /^(accessKey|alt|charset|content|dateTime|download|event|hreflang|htmlFor|httpEquiv|integrity|lang|media|name|pattern|placeholder|rel|target|title|type)$/;
const FLAG =
  /^(autofocus|autoplay|controls|defer|disabled|inert|loop|multiple|noModule|noValidate|open|readOnly|required|reversed)$/;
const ADDRESS = /^(href|src)$/;
const ATTRIBUTES = { __proto__: null, htmlFor: "for", httpEquiv: "http-equiv" };
const NO_MIRRORS =
  /^HTML(Style\w+disabled|Output\w+htmlFor|(FieldSet|Output|Select|TextArea)\w+type)$/;

// These give a keyword that they know. First comes what they give with no attribute.
const KEYWORDS = {
  __proto__: null,
  as: ["", "font", "image", "script", "style"],
  crossOrigin: [null, "anonymous", "use-credentials"],
  fetchPriority: ["auto", "high", "low"],
  referrerPolicy: ["", "no-referrer", "origin", "same-origin", "strict-origin", "unsafe-url"],
};
function keyword(key, value) {
  const known = KEYWORDS[key];
  if (value === null) return known[0];
  if (known.includes(value.toLowerCase())) return value.toLowerCase();
  return key === "crossOrigin" ? "anonymous" : realm.open("browser", value);
}

const setFlag = (element, name, value) =>
  changeAttribute(element, name, realm.isTruthy(value) ? "" : null);
const urls = () => realm.require("html/js/location.js");

const supplyFor = (Interface) => (key) => {
  const mirror = (read, write) =>
    realm.accessor(
      key,
      function () {
        return read(attribute(expect(this, Interface), key));
      },
      function (value) {
        write(expect(this, Interface), value);
      },
      Interface.prototype,
    );
  if (NO_MIRRORS.test(Interface.name + key)) return false;
  if (TEXT.test(key)) reflect(Interface, key, ATTRIBUTES[key]);
  else if (FLAG.test(key))
    mirror(
      (value) => value !== null,
      (element, value) => setFlag(element, key, value),
    );
  else if (ADDRESS.test(key))
    mirror(
      Interface.name === "HTMLBaseElement" ? (value) => resolved(value ?? "", true) : resolved,
      (element, value) => changeAttribute(element, key, urls().storableUrl(value)),
    );
  else if (key in KEYWORDS)
    mirror(
      (value) => keyword(key, value),
      (element, value) =>
        changeAttribute(element, key, value === null && key === "crossOrigin" ? null : `${value}`),
    );
  else return realm.require("html/js/event-handlers.js").supplyHandler(Interface, key);
  return true;
};

function resolved(value, isABase = false) {
  const url = value === null ? null : call("html.urls.resolve", global, value, isABase);
  return url ? urls().openUrl(url) : (value ?? "");
}

// What the elements of all three languages share.
class HTMLOrSVGElement {
  get style() {
    return sameObject(this, "style", () =>
      realm.require("dom/js/style.js").style(expect(this, Element)),
    );
  }
  set style(text) {
    this.style.cssText = text;
  }
  get dataset() {
    return attributeView(this, "dataset");
  }
  // Setting it leaves the attribute as it is.
  get nonce() {
    return get(expect(this, Element), "cryptographic_nonce");
  }
  set nonce(value) {
    put(expect(this, Element), "cryptographic_nonce", `${value}`);
  }
  focus() {
    call("html.listeners.note_cause", expect(this, Element), "focus");
  }
  blur() {
    call("html.listeners.note_cause", expect(this, Element), "focus");
  }
}

class HTMLElement extends Element {
  // What it gives depends on layout.
  get innerText() {
    return realm.open("browser", childrenOf(this, "text_content"), { shape: "lines" });
  }
  set innerText(value) {
    const text = textOrEmpty(value);
    if (/[\n\r]/.test(text)) run("html.inner_html.set_lines", expect(this, HTMLElement), text);
    else setText(expect(this, HTMLElement), text);
  }
  get hidden() {
    const value = attribute(this, "hidden");
    return value?.toLowerCase() === "until-found" ? "until-found" : value !== null;
  }
  set hidden(value) {
    if (typeof value === "string" && value) realm.unsupported("a string as hidden");
    changeAttribute(this, "hidden", value ? "" : null);
  }
  click() {
    run("html.user_interaction.click", expect(this, HTMLElement));
  }
}

include(HTMLElement, HTMLOrSVGElement);
expose("HTMLElement", declare(HTMLElement, {}, supplyFor(HTMLElement)), "dom");

// The kinds that have more than plain members, and the files that have their classes.
const FILES = {
  __proto__: null,
  HTMLScriptElement: "html/js/script-element.js",
  HTMLButtonElement: "html/js/forms.js",
  HTMLFormElement: "html/js/forms.js",
  HTMLInputElement: "html/js/forms.js",
  HTMLSelectElement: "html/js/forms.js",
  HTMLTextAreaElement: "html/js/forms.js",
};

class HTMLTemplateElement extends HTMLElement {
  get content() {
    return get(expect(this, HTMLTemplateElement), "template_contents");
  }
}

class HTMLAnchorElement extends HTMLElement {
  toString() {
    return `${resolved(attribute(expect(this, HTMLAnchorElement), "href"))}`;
  }
}
// What a browser makes of the number is open.
class HTMLProgressElement extends HTMLElement {
  get value() {
    const value = +attribute(expect(this, HTMLProgressElement), "value") || 0;
    return realm.open("browser", value, { least: 0, most: Infinity });
  }
  set value(value) {
    const number = realm.factsOf(value)?.value ?? +value;
    if (!Number.isFinite(number)) throw realm.error(TypeError, "Not a finite number");
    const text = realm.open("browser", `${number}`, { isLong: true });
    changeAttribute(expect(this, HTMLProgressElement), "value", storable(text));
  }
}
class HTMLLinkElement extends HTMLElement {
  get relList() {
    return attributeView(expect(this, HTMLLinkElement), "relList");
  }
  set relList(value) {
    this.relList.value = value;
  }
}
const CLASSES = {
  __proto__: null,
  HTMLAnchorElement,
  HTMLLinkElement,
  HTMLProgressElement,
  HTMLTemplateElement,
};

const interfaceCalled = (name) => realm.lazily(findOrDeclare, name);
function findOrDeclare(name) {
  if (name in interfaces) return interfaces[name];
  const isMedia = name === "HTMLAudioElement" || name === "HTMLVideoElement";
  const Parent = isMedia ? interfaceCalled("HTMLMediaElement") : HTMLElement;
  const Interface =
    (name in FILES ? realm.require(FILES[name]) : CLASSES)[name] ?? class extends Parent {};
  realm.define("name", name, Interface);
  return declare(Interface, {}, supplyFor(Interface));
}

return { HTMLElement, HTMLOrSVGElement, interfaceCalled, setFlag };
