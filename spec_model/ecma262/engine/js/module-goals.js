// Running a script that was lowered as the body of a function.

const { apply } = realm.primordials;
const { runtime } = realm;
// The host's module under the key "import" of its globals.
const importer = () => realm.require(realm.send("_importer"));

runtime.commonjs = (body) => apply(body, (realm.moduleExports ??= {}), []);

// A browser's console runs a script with a top-level await as the body of an async function, and
// keeps its variables global.
runtime.console = (body) => {
  realm.uses("module-syntax");
  if (realm.native) apply(body, realm.global, []);
  else runtime.plain.start(body, realm.global, []);
};
runtime.expose = (name, get, set) => realm.accessor(name, get, set);

runtime.import = (specifier, names) => {
  const namespace = importer().namespace(specifier);
  for (let i = 0; i < names.length; i++) {
    if (!(names[i] in namespace)) realm.unsupported(`the export ${names[i]} of ${specifier}`);
  }
  return namespace;
};
runtime.meta = () => importer().meta();

// https://tc39.es/ecma262/2025/#sec-source-text-module-record-execute-module
runtime.module = (body, hasTopLevelAwait) => {
  // 9. An exception leaves the evaluation at once.
  if (!hasTopLevelAwait) return body();
  // 10. The body starts synchronously, as an async function's does.
  importer().evaluated(realm.native ? body() : runtime.plain.start(body, undefined, []));
};
