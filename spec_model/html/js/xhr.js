// Bindings for XMLHttpRequest. The algorithms are in xhr.py.
(function (realm) {
  "use strict";
  const { constants, construct, declare, error, expect, expose, get, run } =
    realm.require("dom/js/bridge.js");
  const { Target, defineHandlers } = realm.require("dom/js/events.js");

  class XMLHttpRequest extends Target {
    #responseType = "";

    constructor() {
      super();
      construct(this, "html.xhr.XMLHttpRequest", realm.global);
    }

    open(method, url, isAsync) {
      if (arguments.length < 2) throw error("TypeError");
      if (arguments.length > 2 && !isAsync) realm.unsupported("a synchronous XMLHttpRequest");
      run("html.xhr.xhr_open", expect(this, XMLHttpRequest), `${method}`, `${url}`);
    }

    setRequestHeader() {
      if (expect(this, XMLHttpRequest).readyState !== this.OPENED || get(this, "send_flag"))
        throw error("InvalidStateError");
    }

    send() {
      run("html.xhr.xhr_send", expect(this, XMLHttpRequest));
    }

    abort() {
      run("html.xhr.xhr_abort", expect(this, XMLHttpRequest));
    }

    get responseType() {
      return this.#responseType;
    }

    set responseType(type) {
      if (!["", "text", "json"].includes(type)) realm.unsupported(`the responseType ${type}`);
      if (this.readyState >= this.LOADING) throw error("InvalidStateError");
      this.#responseType = type;
    }

    get responseText() {
      if (this.#responseType === "json") throw error("InvalidStateError");
      return get(this, "received_text");
    }

    get response() {
      if (this.#responseType !== "json") return this.responseText;
      try {
        return this.readyState === this.DONE ? JSON.parse(get(this, "received_text")) : null;
      } catch (thrown) {
        realm.caught(thrown);
        return null;
      }
    }
  }
  declare(XMLHttpRequest, { readyState: "state", status: "status" });
  constants(XMLHttpRequest, ["UNSENT", "OPENED", "HEADERS_RECEIVED", "LOADING", "DONE"]);
  defineHandlers(XMLHttpRequest.prototype, ["readystatechange", "loadstart", "progress", "abort"]);
  defineHandlers(XMLHttpRequest.prototype, ["error", "load", "timeout", "loadend"]);

  expose("XMLHttpRequest", XMLHttpRequest, "xhr");
});
