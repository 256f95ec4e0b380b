// Bindings for window.postMessage.

const { global } = realm;
const { call, error, expectWindow, expose } = realm.require("dom/js/bridge.js");
const { dictionary, isObject, object, optional, sequence, usvString } =
  realm.require("dom/js/conversions.js");
const { operation } = realm.require("dom/js/interfaces.js");
const { serializeWithTransfer } = realm.require("html/js/structured-clone.js");

const transferList = optional(sequence(object), []);
const windowOptions = dictionary({
  transfer: transferList,
  targetOrigin: optional(usvString, "/"),
});

function isOwnOrigin(targetOrigin) {
  if (targetOrigin === "*" || targetOrigin === "/") return true;
  const origin = call("html.urls.origin_of", targetOrigin);
  if (origin === null) throw error("SyntaxError");
  return origin === `${realm.require("html/js/location.js").origin()}`;
}

function postMessage(message, options = undefined, list = undefined) {
  expectWindow(this);
  const hasOptions = arguments.length < 3 && (options == null || isObject(options));
  const { targetOrigin, transfer } = hasOptions
    ? windowOptions(options)
    : { targetOrigin: usvString(options), transfer: transferList(list) };
  const isOwn = isOwnOrigin(targetOrigin);
  const { text, ports } = serializeWithTransfer(message, transfer);
  call("html.window_messages.window_post_message_steps", global, text, ports, isOwn);
}

expose("postMessage", operation(postMessage), "window-messages");
