// Bindings for requestAnimationFrame. The algorithms are in animation_frames.py and rendering.py.

const { global } = realm;
const { call, expectWindow, expose, functionCallback } = realm.require("dom/js/bridge.js");
const { operation } = realm.require("dom/js/interfaces.js");

// A frame's timestamp is a clock reading, and all its callbacks get the same one. A callback that
// was requested after the last frame began is in a new one.
let frames = 0;
let timestamp;
function timed(callback) {
  const requestedIn = frames;
  return (now) => {
    if (requestedIn === frames) {
      const reading = { clock: "frames", moment: ++frames, scale: 1, offset: 0, isLoose: true };
      timestamp = realm.open("time", now, { reading });
    }
    return callback(timestamp);
  };
}

let hasStarted = false;

function requestAnimationFrame(callback) {
  expectWindow(this);
  const held = functionCallback(typeof callback === "function" ? timed(callback) : callback);
  if (!hasStarted) call("html.rendering.start_rendering", global);
  hasStarted = true;
  const handle = call("html.animation_frames.request_animation_frame", global, held);
  return realm.runtime.notes?.hide(handle) ?? handle;
}

function cancelAnimationFrame(handle) {
  expectWindow(this);
  const number = (realm.runtime.notes?.reveal(handle) ?? handle) >>> 0;
  call("html.animation_frames.cancel_animation_frame", global, number);
}

expose("requestAnimationFrame", requestAnimationFrame, "animation-frames");
expose("cancelAnimationFrame", operation(cancelAnimationFrame), "animation-frames");
