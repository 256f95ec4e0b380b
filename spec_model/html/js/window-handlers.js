// A window's on-handlers for the events that the model never fires by itself.

const { call } = realm.require("dom/js/bridge.js");
const { defineHandlers } = realm.require("html/js/event-handlers.js");

realm.require("dom/js/events.js");
defineHandlers(realm.global, call("html.handler_names.of_a_window"));
