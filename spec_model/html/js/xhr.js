// Bindings for XMLHttpRequest. The algorithms are in xhr.py.

const { call, construct, error, expect, expose, get, run } = realm.require("dom/js/bridge.js");
const { byteString, usvString } = realm.require("dom/js/conversions.js");
const { constants, declare } = realm.require("dom/js/interfaces.js");
const { Target } = realm.require("dom/js/events.js");
const { defineHandlers } = realm.require("html/js/event-handlers.js");
const open = realm.require("html/js/open-network.js");

// Only its subclass can be constructed.
class XMLHttpRequestEventTarget extends Target {
  constructor(key = undefined) {
    if (key !== Target) throw error("TypeError");
    super();
  }
}
declare(XMLHttpRequestEventTarget);
defineHandlers(XMLHttpRequestEventTarget, ["loadstart", "progress", "abort", "error"]);
defineHandlers(XMLHttpRequestEventTarget, ["load", "timeout", "loadend"]);

class XMLHttpRequest extends XMLHttpRequestEventTarget {
  #responseType = "";

  constructor() {
    super(Target);
    construct(this, "html.xhr.XMLHttpRequest", realm.global);
  }

  open(method, url, isAsync = undefined) {
    const request = expect(this, XMLHttpRequest);
    method = byteString(method);
    url = usvString(url);
    isAsync = arguments.length < 3 || realm.isTruthy(isAsync);
    run("html.xhr.xhr_open", request, method, url, isAsync, this.#responseType !== "");
  }

  setRequestHeader(name, value) {
    const request = expect(this, XMLHttpRequest);
    call("html.xhr.set_request_header", request, byteString(name), byteString(value));
  }

  send() {
    open.answers[open.isOpen(get(expect(this, XMLHttpRequest), "url")) ? "add" : "delete"](this);
    run("html.xhr.xhr_send", expect(this, XMLHttpRequest));
  }

  abort() {
    run("html.xhr.xhr_abort", expect(this, XMLHttpRequest));
  }

  get status() {
    const status = get(expect(this, XMLHttpRequest), "status");
    return open.holdsAnswer(this) ? open.status(status) : status;
  }

  get responseType() {
    return this.#responseType;
  }

  set responseType(type) {
    if (!["", "text", "json"].includes(type)) realm.unsupported(`the responseType ${type}`);
    if (this.readyState >= this.LOADING) throw error("InvalidStateError");
    if (realm.isWindow && get(this, "synchronous")) throw error("InvalidAccessError");
    this.#responseType = type;
  }

  get responseText() {
    if (this.#responseType === "json") throw error("InvalidStateError");
    const text = get(this, "received_text");
    return open.holdsAnswer(this) && text ? open.text(text) : text;
  }

  get response() {
    if (this.#responseType !== "json") return this.responseText;
    if (open.holdsAnswer(this) && this.readyState === this.DONE) return open.anything();
    try {
      return this.readyState === this.DONE ? JSON.parse(get(this, "received_text")) : null;
    } catch (thrown) {
      realm.caught(thrown);
      return null;
    }
  }
}
declare(XMLHttpRequest, { readyState: "state" });
constants(XMLHttpRequest, { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 });
defineHandlers(XMLHttpRequest, ["readystatechange"]);

expose("XMLHttpRequest", XMLHttpRequest, "xhr");
