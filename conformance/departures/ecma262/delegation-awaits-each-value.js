/* yield* in an async generator awaits each value that it passes on, which takes a tick more.
url = "https://tc39.es/ecma262/2025/#sec-generator-function-definitions-runtime-semantics-evaluation"
rule = "promise-ticks"
features = ["async-generators"]
[seen."async-generators/delegating-to-a-generator-takes-three-ticks"]
webkit = { log = ["tick 1", "tick 2", "tick 3", "tick 4", "value"], times = 100 }
*/

step("ecma262/js/async-generator.js", "YieldStar", "7.a.vi", function* (received, innerResult) {
  received = yield* Yield(innerResult.value);
});
