// A worker's global object. The algorithms are in workers.py.

const { global } = realm;
const { call, expectWindow, expose, get, run } = realm.require("dom/js/bridge.js");
const { operation } = realm.require("dom/js/interfaces.js");

const methods = {
  postMessage(message, options = undefined) {
    expectWindow(this);
    const { postThrough } = realm.require("html/js/messaging.js");
    postThrough(get(global, "inside_port"), message, options);
  },
  close() {
    expectWindow(this);
    call("html.workers.close_a_worker", global);
  },
  importScripts(...urls) {
    expectWindow(this);
    const { urlOf } = realm.require("html/js/location.js");
    for (let i = 0; i < urls.length; i++) urls[i] = urlOf(urls[i]);
    run("html.workers.import_scripts_into_worker_global_scope", global, urls);
  },
};
expose("postMessage", operation(methods.postMessage), "workers");
expose("close", methods.close, "workers");
expose("importScripts", methods.importScripts, "workers");
expose("name", get(global, "name"), "workers");
