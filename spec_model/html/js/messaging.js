// Bindings for postMessage, MessageChannel and BroadcastChannel.
(function (realm) {
  "use strict";
  const { global } = realm;
  const { box, call, construct, declare, error, expect, expectWindow, expose, put } =
    realm.require("dom/js/bridge.js");
  const { Target, Unconstructible, defineHandlers } = realm.require("dom/js/events.js");

  function serialize(count, message, transfer) {
    if (count === 0) throw error("TypeError");
    const isPrimitive = Object(message) !== message && typeof message !== "symbol";
    if (isPrimitive && transfer === undefined) return box(message);
    return box(realm.require("html/js/structured-clone.js").cloneWithTransfer(message, transfer));
  }

  function postMessage(message, options = undefined, transfer = undefined) {
    expectWindow(this);
    const hasOptions = Object(options) === options;
    const origin = `${(hasOptions ? options.targetOrigin : options) ?? "/"}`;
    if (origin !== "*" && origin !== "/") {
      const isOwn = origin === realm.require("html/js/location.js").origin();
      if (!isOwn) realm.unsupported("a target origin other than the page's own");
    }
    const serialized = serialize(arguments.length, message, hasOptions ? options : transfer);
    call("html.window_messages.window_post_message_steps", global, serialized);
  }

  class MessagePort extends Unconstructible {
    postMessage(message, transfer = undefined) {
      const port = expect(this, MessagePort);
      const serialized = serialize(arguments.length, message, transfer);
      call("html.message_ports.message_port_post_message_steps", port, serialized);
    }

    start() {
      call("html.message_ports.start_a_port", expect(this, MessagePort));
    }

    close() {
      call("html.message_ports.close_a_port", expect(this, MessagePort));
    }
  }
  defineHandlers(MessagePort.prototype, ["messageerror"]);
  defineHandlers(MessagePort.prototype, ["message"], (handler, type, port) => {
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
      if (arguments.length === 0) throw error("TypeError");
      super();
      construct(this, "html.broadcast_channels.BroadcastChannel", global, `${name}`);
    }

    postMessage(message) {
      const channel = expect(this, BroadcastChannel);
      const serialized = serialize(arguments.length, message);
      call("html.broadcast_channels.broadcast_channel_post_message", channel, serialized);
    }

    close() {
      put(expect(this, BroadcastChannel), "closed_flag", true);
    }
  }
  defineHandlers(BroadcastChannel.prototype, ["message", "messageerror"]);

  expose("postMessage", postMessage, "window-messages");
  expose("MessagePort", declare(MessagePort), "message-channel");
  expose("MessageChannel", declare(MessageChannel), "message-channel");
  expose(
    "BroadcastChannel",
    declare(BroadcastChannel, { name: "channel_name" }),
    "broadcast-channel",
  );
});
