// https://nodejs.org/docs/v24.19.0/api/modules.html#the-module-scope

const { partial } = realm.require("node/js/partial.js");
const { load } = realm.require("node/js/modules.js");
const paths = realm.require("node/js/paths.js");

const exports = (realm.moduleExports ??= {});
const module = partial("module", { exports });
const require = (specifier) => load(specifier);
require.main = module;

const lazily = (name, get) => realm.accessor(name, get, (value) => realm.define(name, value));
realm.define("exports", exports);
realm.define("module", module);
realm.define("require", partial("require", require));
lazily("__filename", paths.filename);
lazily("__dirname", paths.dirname);
