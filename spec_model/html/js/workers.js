// Bindings for Worker. The algorithms are in workers.py.

const { global } = realm;
const { call, construct, expect, expose, get } = realm.require("dom/js/bridge.js");
const { dictionary, enumeration, optional, string } = realm.require("dom/js/conversions.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { Target } = realm.require("dom/js/events.js");
const { defineHandlers } = realm.require("html/js/event-handlers.js");
const { postThrough } = realm.require("html/js/messaging.js");

const workerOptions = dictionary({
  credentials: optional(enumeration("omit", "same-origin", "include")),
  name: optional(string, ""),
  type: optional(enumeration("classic", "module"), "classic"),
});

class Worker extends Target {
  constructor(scriptURL, options = undefined) {
    super();
    scriptURL = realm.require("html/js/location.js").urlOf(scriptURL);
    const { type, name } = workerOptions(options);
    construct(this, "html.workers.new_worker", global, scriptURL, type, name);
  }

  postMessage(message, options = undefined) {
    postThrough(get(expect(this, Worker), "outside_port"), message, options);
  }

  terminate() {
    call("html.workers.terminate", expect(this, Worker));
  }
}
defineHandlers(Worker, ["message", "messageerror", "error"]);
expose("Worker", declare(Worker), "workers");
