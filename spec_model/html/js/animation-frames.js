// Bindings for requestAnimationFrame. The algorithms are in animation_frames.py and rendering.py.
(function (realm) {
  "use strict";
  const { global } = realm;
  const { call, expectWindow, expose, functionCallback, get } = realm.require("dom/js/bridge.js");

  // A skewed run shows whether the program depends on timestamps, which no standard fixes.
  const skewed = get(global, "skewed");
  call("html.rendering.start_rendering", global);

  function requestAnimationFrame(callback) {
    expectWindow(this);
    const timed = skewed && typeof callback === "function";
    const held = functionCallback(timed ? (now) => callback(now * 61 + 1234.5) : callback);
    return call("html.animation_frames.request_animation_frame", global, held);
  }

  function cancelAnimationFrame(handle) {
    expectWindow(this);
    call("html.animation_frames.cancel_animation_frame", global, handle >>> 0);
  }

  expose("requestAnimationFrame", requestAnimationFrame, "animation-frames");
  expose("cancelAnimationFrame", cancelAnimationFrame, "animation-frames");
});
