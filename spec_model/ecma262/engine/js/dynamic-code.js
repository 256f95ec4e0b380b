// eval and the Function constructors: code that a script makes is lowered like the script itself.

const { Function: Native, evaluate, defineProperty } = realm.primordials;
const { getPrototypeOf, setPrototypeOf, uncurry } = realm.primordials;
const exec = uncurry(RegExp.prototype.exec);

// Where the code is taken to start. For import(), it belongs to the file that evaluates it.
function firstLine(source) {
  if (!exec(/import|eval|Function/, source)) return 1;
  const line = realm.require("ecma262/engine/js/lines.js").current();
  if (!line && exec(/import/, source)) realm.steer("which script an import() belongs to");
  return line ?? 1;
}

// `imported` is given for a direct eval: the imports in its scope.
function lowered(source, imported = undefined) {
  if (typeof source !== "string") return source;
  const answer = realm.send("_lower", realm.pack(source), firstLine(source), imported ?? "");
  const { error, plan, code } = realm.unpack(answer);
  const direct = imported !== undefined;
  if (error !== null) {
    // These are errors in a script, but not always in the scope of a direct eval.
    if (direct && exec(/super|target|#/, source)) realm.unsupported("eval with a class's syntax");
    throw new SyntaxError(error);
  }
  realm.prepare(realm.unpack(plan));
  return code;
}

/** https://tc39.es/ecma262/2025/#sec-createdynamicfunction */
function createFunction(keywords, texts, newTarget) {
  let parameters = "";
  for (let i = 0; i < texts.length - 1; i++) parameters += `${i ? "," : ""}${texts[i]}`;
  const body = texts.length ? `${texts[texts.length - 1]}` : "";
  // Each part must stand alone, so that neither can end the function early.
  lowered(`(${keywords}(${parameters}\n){})`);
  lowered(`${keywords} f(){\n${body}\n}`);
  const created = evaluate(lowered(`(${keywords}(${parameters}\n){\n${body}\n})`));
  defineProperty(created, "name", { __proto__: null, value: "anonymous" });
  if (newTarget) setPrototypeOf(created, newTarget.prototype);
  return created;
}

function replaceConstructor(prototype, name, keywords) {
  const constructor = function (...texts) {
    return createFunction(keywords, texts, new.target);
  };
  defineProperty(constructor, "name", { __proto__: null, value: name });
  defineProperty(constructor, "length", { __proto__: null, value: 1 });
  defineProperty(constructor, "prototype", {
    __proto__: null,
    value: prototype,
    writable: false,
  });
  defineProperty(prototype, "constructor", { __proto__: null, value: constructor });
  return constructor;
}

const Function = (realm.Function = replaceConstructor(Native.prototype, "Function", "function"));
const generators = getPrototypeOf(function* () {});
setPrototypeOf(replaceConstructor(generators, "GeneratorFunction", "function*"), Function);
if (realm.global.Function === Native) realm.define("Function", Function);

realm.runtime.code = lowered;
return { createFunction, indirectEval: { eval: (source) => evaluate(lowered(source)) }.eval };
