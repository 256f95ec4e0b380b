// Code whose course is open, and that steers only if it has an effect: the turns of a busy-wait,
// and the calls of a sort's comparator. While it runs, `runtime.watch` is set. A function that may
// have an effect (effects.py) then calls `runtime.effect` first, and so does a call of the host.

const { apply, getOwnPropertyDescriptor, uncurry } = realm.primordials;
const { runtime } = realm;
const { factsOf, derive, primitiveOf } = realm.require("ecma262/engine/js/open-values.js");

// `open` has the facts of what has made the course open, if anything has yet.
const begin = (open = undefined) => (runtime.watch = { open, isWait: !open, outer: runtime.watch });

function end(watch) {
  if (runtime.watch === watch) runtime.watch = watch.outer;
}

runtime.effect = () => {
  for (let watch = runtime.watch; watch; watch = watch.outer) {
    if (watch.open) realm.steer(watch.open.cause);
  }
  runtime.watch = undefined;
};

// Whether a condition on this open value only decides how long a wait lasts. With no `test` of the
// time between two readings, as in a wait for the next whole second, that length is open too.
function excuses(facts, test) {
  const { watch } = runtime;
  if (!watch?.isWait) return false;
  if (!test && !watch.isOpenEnded) {
    watch.isOpenEnded = true;
    realm.send("waited", facts.cause, realm.require("ecma262/engine/js/lines.js").current());
  }
  watch.open = facts;
  watch.test = test;
  return true;
}

// A built-in does not announce its effects.
const lineOf = uncurry(getOwnPropertyDescriptor(Function.prototype, "lineNumber").get);
const PURE = / (Boolean|BigInt|Number|String|isFinite|isNaN|now|parse\w+|abs|floor|round|max|min) /;
const exec = uncurry(RegExp.prototype.exec);
runtime.callee = (callee) => {
  if (runtime.watch && typeof callee === "function") {
    const isScripts = lineOf(callee) > 0 && lineOf(callee) < realm.modelLines;
    if (!isScripts && !exec(PURE, ` ${callee.name} `)) runtime.effect();
  }
  return callee;
};

runtime.beginWait = () => begin();
// True, once, if the wait's length was open. Each variable that it assigns then gets `afterWait`.
runtime.endWait = (watch, hasOneTest) => {
  end(watch);
  if (watch.hasEnded) return false;
  watch.hasEnded = true;
  const { test } = watch;
  if (hasOneTest && test?.hasPassed) realm.clock.noteWait(test.from, test.to, test.least);
  return !!watch.open;
};
runtime.afterWait = (watch, value) => {
  const facts = factsOf(value);
  if (facts) return derive(facts, primitiveOf(facts), { ticks: facts.ticks });
  return derive({ label: "number", cause: watch.open.cause }, value);
};

for (const name of ["host", "steps", "enqueuePromiseJob"]) {
  const call = realm[name];
  realm[name] = (...args) => {
    if (runtime.watch && args[0] !== "read_clock") runtime.effect();
    return apply(call, undefined, args);
  };
}

return { begin, end, excuses };
