// Bindings for fetch and its Response. The algorithms are in fetch.py.

const { global } = realm;
const { error, expect, expectWindow, expose, get, interfaces, promiseFrom, run } =
  realm.require("dom/js/bridge.js");
const { any, byteString, dictionary, enumeration, nullable, object, optional } =
  realm.require("dom/js/conversions.js");
const { isObject, sequence, sequenceOr, usvString } = realm.require("dom/js/conversions.js");
const { declare } = realm.require("dom/js/interfaces.js");

const urlOf = (value) => realm.require("html/js/location.js").urlOf(value);
const open = realm.require("html/js/open-network.js");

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

  get status() {
    const status = get(expect(this, Response), "status");
    return open.holdsAnswer(this) ? open.status(status) : status;
  }

  get statusText() {
    return (expect(this, Response), open.text(""));
  }

  get url() {
    return open.text(get(expect(this, Response), "url"));
  }

  get ok() {
    return this.status >= 200 && this.status <= 299;
  }

  text() {
    return consume(this, open.holdsAnswer(this) ? open.text : undefined);
  }

  json() {
    return consume(this, open.holdsAnswer(this) ? open.anything : realm.primordials.parse);
  }
}
declare(Response, { bodyUsed: "disturbed" });

const HARMLESS_OPTIONS = ["method", "signal", "body", "headers", "cache", "credentials"];

const headersInit = sequenceOr(sequence(byteString), (record) =>
  Object.keys(object(record)).map((name) => [byteString(name), byteString(record[name])]),
);
const requestInit = dictionary({
  body: any,
  cache: optional(
    enumeration("default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"),
  ),
  credentials: optional(enumeration("omit", "same-origin", "include")),
  headers: optional(headersInit, []),
  method: optional(byteString, "GET"),
  signal: nullable((signal) => expect(signal, interfaces.AbortSignal)),
});

function fetch(input, init = undefined) {
  for (const key of isObject(init) ? Object.keys(init) : []) {
    if (key === "mode" && init.mode === "cors") continue;
    if (!HARMLESS_OPTIONS.includes(key)) realm.unsupported(`fetch's option ${key}`);
  }
  let openUrl;
  const start = (resolve, reject) => {
    expectWindow(this);
    if (arguments.length === 0) throw error("TypeError");
    const url = isObject(input) || realm.factsOf(input) ? urlOf(input) : usvString(input);
    const { body, cache, headers, method, signal } = requestInit(init);
    const request = { cache, headers, method, signal, has_body: body != null };
    run("html.fetch.fetch", global, url, request, resolve, reject);
    if (open.isOpen(url)) openUrl = url;
  };
  const promise = promiseFrom(start, (response) => {
    if (openUrl !== undefined) {
      open.answers.add(response);
      open.noteArrival(promise, openUrl);
    }
    return response;
  });
  return promise;
}

expose("fetch", fetch, "fetch");
expose("Response", Response, "fetch");
