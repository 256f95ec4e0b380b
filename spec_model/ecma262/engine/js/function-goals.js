// Running a script that was lowered as the body of a function.

const { apply } = realm.primordials;
const { runtime } = realm;

runtime.commonjs = (body) => apply(body, (realm.moduleExports ??= {}), []);

// A browser's console runs a script with a top-level await as the body of an async function, and
// keeps its variables global.
runtime.console = (body) => {
  realm.uses("module-syntax");
  if (realm.native) apply(body, realm.global, []);
  else runtime.plain.start(body, realm.global, []);
};
runtime.expose = (name, get, set) => {
  realm.accessor(name, get, set, realm.global);
  realm.defined[name] = true; // The getter is the script's, and stays one.
};
