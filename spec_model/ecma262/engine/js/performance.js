// https://w3c.github.io/hr-time/#sec-performance

const { timeOrigin, read } = realm.require("ecma262/engine/js/clock.js");

const performance = {
  now: () => read(),
  get timeOrigin() {
    return realm.open("time", timeOrigin);
  },
};
realm.define("performance", performance, realm.holderOf("performance"));
return { performance };
