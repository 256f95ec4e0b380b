// The host's clock, which starts at the same moment in every run.
(function (realm) {
  "use strict";
  return {
    // 2025-01-01T00:00:00Z.
    timeOrigin: 1735689600000,
    read() {
      realm.uses("clock");
      return realm.host("read_clock");
    },
  };
});
