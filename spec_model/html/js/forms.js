// Bindings for a form and its controls. Nobody types, so a value is the markup's or a script's.

const { call, expect, get, put, wrapperMakers } = realm.require("dom/js/bridge.js");
const { textOrEmpty } = realm.require("dom/js/nodes.js");
const { attribute, changeAttribute, reflect } = realm.require("dom/js/elements.js");
const { HTMLElement } = realm.require("html/js/html-elements.js");

class HTMLButtonElement extends HTMLElement {
  get type() {
    return get(expect(this, HTMLButtonElement), "type");
  }
  set type(value) {
    changeAttribute(expect(this, HTMLButtonElement), "type", `${value}`);
  }
  get form() {
    return get(expect(this, HTMLButtonElement), "form_owner");
  }
}
reflect(HTMLButtonElement, "value");

// What each type of input makes of a value. Of any other type, the value is the attribute.
const oneLine = (value) => value.replace(/[\r\n]/g, "");
const trimmed = (value) => oneLine(value).replace(/^[ \t\f]+|[ \t\f]+$/g, "");
const SANITIZERS = {
  __proto__: null,
  ...{ text: oneLine, search: oneLine, tel: oneLine, password: oneLine, url: trimmed },
  email: (value) => (/[^!-+\--~]/.test(value) ? undefined : value),
  number: (value) => (/^(-?\d{1,99}(\.\d+)?)?$/.test(value) ? value : undefined),
};
const mirrorsItsAttribute = (type) =>
  /^(button|checkbox|hidden|image|radio|reset|submit)$/.test(type);
const typeOf = (input) => get(expect(input, HTMLInputElement), "type");

function setValue(control, value) {
  call("html.listeners.note_cause", control, "selection");
  put(control, "dirty_value", textOrEmpty(value));
}

class HTMLInputElement extends HTMLElement {
  get type() {
    return typeOf(this);
  }
  set type(value) {
    changeAttribute(expect(this, HTMLInputElement), "type", `${value}`);
  }
  get form() {
    return get(expect(this, HTMLInputElement), "form_owner");
  }
  get value() {
    const type = typeOf(this);
    if (mirrorsItsAttribute(type)) {
      return attribute(this, "value") ?? (type === "checkbox" || type === "radio" ? "on" : "");
    }
    const value = get(this, "dirty_value") ?? attribute(this, "value") ?? "";
    return SANITIZERS[type]?.(value) ?? realm.open("browser", value);
  }
  set value(value) {
    if (mirrorsItsAttribute(typeOf(this))) changeAttribute(this, "value", textOrEmpty(value));
    else setValue(this, value);
  }
  get checked() {
    return get(expect(this, HTMLInputElement), "checkedness");
  }
  set checked(value) {
    put(expect(this, HTMLInputElement), "checkedness", realm.isTruthy(value));
  }
}
reflect(HTMLInputElement, "defaultValue", "value");

class HTMLTextAreaElement extends HTMLElement {
  get value() {
    const value = get(expect(this, HTMLTextAreaElement), "dirty_value");
    return (value ?? get(this, "child_text_content")).replace(/\r\n?/g, "\n");
  }
  set value(value) {
    setValue(expect(this, HTMLTextAreaElement), value);
  }
}

// Only its markup can choose an option.
class HTMLSelectElement extends HTMLElement {
  get value() {
    const isPlain =
      attribute(expect(this, HTMLSelectElement), "multiple") === null &&
      attribute(this, "size") === null;
    const find = (selectors) => call("dom.selectors.query_selector_all", this, selectors);
    const chosen = find("option[selected]");
    if (!isPlain || (!chosen.length && find("[disabled]").length))
      realm.unsupported("the value of this <select>");
    const option = chosen[chosen.length - 1] ?? find("option")[0];
    const text = () =>
      get(option, "text_content")
        .replace(/[ \t\n\f\r]+/g, " ")
        .replace(/^ | $/g, "");
    return option ? (attribute(option, "value") ?? text()) : "";
  }
  set value(_) {
    realm.unsupported("a new value for a <select>");
  }
}

// A form has its controls as properties, which even hide its members.
class HTMLFormElement extends HTMLElement {}
wrapperMakers.HTMLFormElement = (object) => {
  function named(key) {
    if (typeof key !== "string") return undefined;
    if (`${key >>> 0}` === key) realm.unsupported("a form's controls by number");
    const found = call("html.named_access.in_a_form", form, key);
    return found.length > 1 ? realm.unsupported("several controls of one name") : found[0];
  }
  const form = new Proxy(object, {
    __proto__: null,
    get: (_, key, receiver) => named(key) ?? Reflect.get(object, key, receiver),
    has: (_, key) => !!named(key) || key in object,
  });
  return form;
};

return {
  HTMLButtonElement,
  HTMLFormElement,
  HTMLInputElement,
  HTMLSelectElement,
  HTMLTextAreaElement,
};
