// For a script that may take `eval` as a value. A direct call needs the engine's own function under
// that name, so lowered code swaps it in for just as long as it takes to look the name up.

const { global, runtime } = realm;
const { evaluate } = realm.primordials;
const { indirectEval } = realm.require("ecma262/engine/js/dynamic-code.js");

global.eval = indirectEval;
runtime.beforeEval = () => {
  if (global.eval === indirectEval) global.eval = evaluate;
};
runtime.afterEval = () => {
  if (global.eval === evaluate) global.eval = indirectEval;
  return runtime.code;
};
