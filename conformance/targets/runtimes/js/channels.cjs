// A port with a listener keeps a runtime alive for ever, and one that is let go may have a message
// on its way. So ports are let go, and the program ends after a spell in which nothing was posted.
"use strict";

const { BroadcastChannel: NodeBroadcastChannel } = require("node:worker_threads");

const { setTimeout, setInterval, clearInterval, setImmediate } = globalThis;
const { MessageChannel, MessagePort, BroadcastChannel } = globalThis;
const QUIET_MS = 2;
const QUIET_MS_WHILE_LINES_ARE_MISSING = 20;

let posted = false;

for (const { prototype } of [MessagePort, BroadcastChannel]) {
  const { postMessage } = prototype;
  prototype.postMessage = function (...args) {
    posted = true;
    return Reflect.apply(postMessage, this, args);
  };
}

/** Gives `realm` the channel constructors, and the `idle` and `close` that go with them. */
exports.addChannels = (realm, run) => {
  const ports = [];
  let releasing = null;

  function release() {
    // Deno's global BroadcastChannel has no unref, but Node's method works on it.
    for (const port of ports) (port.unref ?? NodeBroadcastChannel.prototype.unref).call(port);
  }

  const watched = (Channel, portsOf) =>
    new Proxy(Channel, {
      construct(...args) {
        const channel = Reflect.construct(...args);
        ports.push(...portsOf(channel));
        // Again and again, because adding a listener takes hold of the loop anew.
        releasing ??= setInterval(release, QUIET_MS).unref();
        return channel;
      },
    });

  realm.global.MessageChannel = watched(MessageChannel, ({ port1, port2 }) => [port1, port2]);
  realm.global.BroadcastChannel = watched(BroadcastChannel, (channel) => [channel]);

  let waited = 0;
  posted = false;
  realm.idle = () => {
    if (!ports.length) return false;
    if (posted) waited = 0;
    posted = false;
    const { lines, patience } = run.request;
    const quiet = run.log.length < lines ? QUIET_MS_WHILE_LINES_ARE_MISSING : QUIET_MS;
    if (waited >= quiet * patience) return false;
    waited += QUIET_MS;
    // The immediate makes the loop poll for messages after the timer, however late that was.
    setTimeout(() => setImmediate(() => {}), QUIET_MS);
    return true;
  };
  realm.close = () => {
    clearInterval(releasing);
    for (const port of ports) port.close();
    return ports.length > 0;
  };
};
