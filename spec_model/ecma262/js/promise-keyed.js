// Promise.allKeyed and Promise.allSettledKeyed. They are a proposal, which an engine may lack.
// https://tc39.es/proposal-await-dictionary/

const { Promise } = realm.require("ecma262/js/promise.js");

function offer(name) {
  const combinator = realm.require("ecma262/js/promise-combinators.js")[name];
  const { [name]: method } = {
    [name](promises) {
      return combinator(this, promises);
    },
  };
  const get = () => (realm.steer(`Promise.${name}, which is not standard yet`), method);
  realm.accessor(name, get, (value) => realm.define(name, value, Promise), Promise);
}

offer("allKeyed");
offer("allSettledKeyed");
