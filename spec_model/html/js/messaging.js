// Bindings for MessageChannel and BroadcastChannel.

const { global } = realm;
const { call, construct, error, expect, expose, get, put } = realm.require("dom/js/bridge.js");
const { dictionary, object, optional, sequence, sequenceOr } =
  realm.require("dom/js/conversions.js");
const { declare } = realm.require("dom/js/interfaces.js");
const { Target, Unconstructible } = realm.require("dom/js/events.js");
const { defineHandlers } = realm.require("html/js/event-handlers.js");
const { serializeWithTransfer } = realm.require("html/js/structured-clone.js");

const withOptions = dictionary({ transfer: optional(sequence(object), []) });
const listOrOptions = sequenceOr(object, (options) => withOptions(options).transfer);

function postThrough(port, message, options) {
  const transfer = listOrOptions(options);
  if (transfer.includes(port)) throw error("DataCloneError");
  const { text, ports } = serializeWithTransfer(message, transfer);
  call("html.message_ports.message_port_post_message_steps", port, text, ports);
}

class MessagePort extends Unconstructible {
  postMessage(message, options = undefined) {
    postThrough(expect(this, MessagePort), message, options);
  }

  start() {
    call("html.message_ports.start_a_port", expect(this, MessagePort));
  }

  close() {
    call("html.message_ports.close_a_port", expect(this, MessagePort));
  }
}
defineHandlers(MessagePort, ["messageerror"]);
defineHandlers(MessagePort, ["message"], (port) => call("html.message_ports.start_a_port", port));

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
    if (!realm.isWindow && get(global, "closing")) return;
    if (get(channel, "closed_flag")) throw error("InvalidStateError");
    const serialized = serializeWithTransfer(message, []).text;
    call("html.broadcast_channels.broadcast_channel_post_message", channel, serialized);
  }

  close() {
    put(expect(this, BroadcastChannel), "closed_flag", true);
  }
}
defineHandlers(BroadcastChannel, ["message", "messageerror"]);

expose("MessagePort", declare(MessagePort), "message-channel");
expose("MessageChannel", declare(MessageChannel), "message-channel");
expose(
  "BroadcastChannel",
  declare(BroadcastChannel, { name: "channel_name" }),
  "broadcast-channel",
);

return { postThrough };
