// Bindings for postMessage, MessageChannel and BroadcastChannel.

const { global } = realm;
const { box, call, construct, error, expect, expectWindow, expose, get, put } =
  realm.require("dom/js/bridge.js");
const { dictionary, isObject, object, optional, sequence, sequenceOr, usvString } =
  realm.require("dom/js/conversions.js");
const { declare, operation } = realm.require("dom/js/interfaces.js");
const { Target, Unconstructible, defineHandlers } = realm.require("dom/js/events.js");

const transferList = optional(sequence(object), []);
const windowOptions = dictionary({
  transfer: transferList,
  targetOrigin: optional(usvString, "/"),
});
const listOrOptions = sequenceOr(
  object,
  (options) => dictionary({ transfer: transferList })(options).transfer,
);

function serialize(message, transfer) {
  const isPrimitive = !isObject(message) && typeof message !== "symbol";
  if (isPrimitive && transfer.length === 0) return box(message);
  return box(realm.require("html/js/structured-clone.js").cloneWithTransfer(message, transfer));
}

function postMessage(message, options = undefined, list = undefined) {
  expectWindow(this);
  const hasOptions = arguments.length < 3 && (options == null || isObject(options));
  const { targetOrigin, transfer } = hasOptions
    ? windowOptions(options)
    : { targetOrigin: usvString(options), transfer: transferList(list) };
  if (targetOrigin !== "*" && targetOrigin !== "/") {
    const origin = call("html.urls.origin_of", targetOrigin);
    if (origin === null) throw error("SyntaxError");
    const isOwn = origin === `${realm.require("html/js/location.js").origin()}`;
    if (!isOwn) realm.unsupported("a target origin other than the page's own");
  }
  call("html.window_messages.window_post_message_steps", global, serialize(message, transfer));
}

class MessagePort extends Unconstructible {
  postMessage(message, options = undefined) {
    const port = expect(this, MessagePort);
    const serialized = serialize(message, listOrOptions(options));
    call("html.message_ports.message_port_post_message_steps", port, serialized);
  }

  start() {
    call("html.message_ports.start_a_port", expect(this, MessagePort));
  }

  close() {
    call("html.message_ports.close_a_port", expect(this, MessagePort));
  }
}
defineHandlers(MessagePort, ["messageerror"]);
defineHandlers(MessagePort, ["message"], (handler, type, port) => {
  call("html.message_ports.start_a_port", port);
  return handler;
});

class MessageChannel {
  #ports = call("html.message_ports.new_message_channel", global);

  get port1() {
    return this.#ports[0];
  }

  get port2() {
    return this.#ports[1];
  }
}

class BroadcastChannel extends Target {
  constructor(name) {
    super();
    construct(this, "html.broadcast_channels.BroadcastChannel", global, `${name}`);
  }

  postMessage(message) {
    const channel = expect(this, BroadcastChannel);
    if (get(channel, "closed_flag")) throw error("InvalidStateError");
    const serialized = serialize(message, []);
    call("html.broadcast_channels.broadcast_channel_post_message", channel, serialized);
  }

  close() {
    put(expect(this, BroadcastChannel), "closed_flag", true);
  }
}
defineHandlers(BroadcastChannel, ["message", "messageerror"]);

expose("postMessage", operation(postMessage), "window-messages");
expose("MessagePort", declare(MessagePort), "message-channel");
expose("MessageChannel", declare(MessageChannel), "message-channel");
expose(
  "BroadcastChannel",
  declare(BroadcastChannel, { name: "channel_name" }),
  "broadcast-channel",
);
