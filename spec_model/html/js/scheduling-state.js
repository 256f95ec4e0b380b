// The priority and signal that scheduler.yield() inherits. They follow promise reactions and
// queueMicrotask, from where these are set up:
// https://wicg.github.io/scheduling-apis/#sec-patches-html-hostmakejobcallback
(function (realm) {
  "use strict";
  const { apply } = realm.primordials;
  let current;

  const within = (state, callback) =>
    function (...args) {
      const outer = current;
      current = state;
      try {
        return apply(callback, this, args);
      } finally {
        current = outer;
      }
    };

  realm.makeJobCallback = (callback) => (current ? within(current, callback) : callback);

  return { within, current: () => current };
});
