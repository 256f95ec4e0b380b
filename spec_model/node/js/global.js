// https://nodejs.org/docs/v24.19.0/api/globals.html#global

realm.define("global", realm.global);
