// https://nodejs.org/docs/v24.19.0/api/globals.html#global
(function (realm) {
  "use strict";
  realm.define("global", realm.global);
});
