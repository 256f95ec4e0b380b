// Bindings for fetch and its Response. The algorithms are in fetch.py.
(function (realm) {
  "use strict";
  const { global } = realm;
  const { declare, error, expect, expectWindow, expose, promiseFrom, run } =
    realm.require("dom/js/bridge.js");

  function consume(response, convert) {
    const start = (resolve, reject) =>
      run("html.fetch.consume_body", global, expect(response, Response), resolve, reject);
    return promiseFrom(start, convert);
  }

  class Response {
    constructor() {
      realm.unsupported("new Response()");
    }

    static json() {
      realm.unsupported("Response.json()");
    }

    static error() {
      realm.unsupported("Response.error()");
    }

    static redirect() {
      realm.unsupported("Response.redirect()");
    }

    get ok() {
      return this.status >= 200 && this.status <= 299;
    }

    text() {
      return consume(this);
    }

    json() {
      return consume(this, realm.primordials.parse);
    }
  }
  declare(Response, { status: "status", bodyUsed: "disturbed" });

  const HARMLESS_OPTIONS = ["method", "signal", "body", "headers", "cache", "credentials"];

  function fetch(input, init = undefined) {
    for (const key of Object.keys(init ?? {})) {
      if (key === "mode" && init.mode === "cors") continue;
      if (!HARMLESS_OPTIONS.includes(key)) realm.unsupported(`fetch's option ${key}`);
    }
    return promiseFrom((resolve, reject) => {
      expectWindow(this);
      const method = `${init?.method ?? "GET"}`;
      const bodiless = ["GET", "HEAD"].includes(method.toUpperCase());
      if (arguments.length === 0 || (bodiless && init?.body != null)) throw error("TypeError");
      const signal = init?.signal && realm.require("dom/js/abort.js").optionalSignal(init.signal);
      run("html.fetch.fetch", global, `${input}`, method, signal, resolve, reject);
    });
  }

  expose("fetch", fetch, "fetch");
  expose("Response", Response, "fetch");
});
