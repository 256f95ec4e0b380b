// A realm is { global, run(vm.Script) }: a global object, and the way to run a classic script in it.
"use strict";

const fs = require("node:fs");
const { createRequire, isBuiltin } = require("node:module");
const vm = require("node:vm");
const settings = require("./settings.cjs");

/** A realm on a context that a library made. */
function realmOf(context) {
  return {
    global: vm.runInContext("globalThis", context),
    run: (script) => script.runInContext(context),
  };
}

/** A new global with only the language's own objects. It shares the process's microtask queue. */
function freshRealm() {
  return realmOf(vm.createContext(vm.constants?.DONT_CONTEXTIFY));
}

/** This process's real global, which is fresh only once. */
function ownRealm() {
  return { global: globalThis, run: (script) => script.runInThisContext(), own: true };
}

const compiled = new Map();

function compile(filename, before = "", after = "") {
  const key = before + filename;
  if (!compiled.has(key)) {
    const source = before + fs.readFileSync(filename, "utf8") + after;
    compiled.set(key, new vm.Script(source, { filename }));
  }
  return compiled.get(key);
}

const resolved = new Map();

function resolve(name, from) {
  const key = `${from}\0${name}`;
  if (!resolved.has(key)) resolved.set(key, createRequire(from).resolve(name));
  return resolved.get(key);
}

/** `require` as seen from the file `from`, but with each module made anew inside `realm`. */
function requireInto(realm, from, console, modules = new Map()) {
  return (name) => {
    if (isBuiltin(name)) return require(name);
    const filename = resolve(name, from);
    if (filename.endsWith(".json")) return require(filename);
    if (!modules.has(filename)) {
      const module = { exports: {} };
      modules.set(filename, module);
      const body = compile(filename, "(function (module, exports, require, console) {", "\n})");
      const nested = requireInto(realm, filename, console, modules);
      realm.run(body).call(module.exports, module, module.exports, nested, console);
    }
    return modules.get(filename).exports;
  };
}

/** Runs the user's preload files as classic scripts. While they load, they may call `require`. */
function preload(realm) {
  const modules = new Map();
  for (const file of settings.preload) {
    realm.global.require = realm.own
      ? createRequire(file)
      : requireInto(realm, file, realm.global.console, modules);
    try {
      realm.run(compile(file));
    } catch (error) {
      throw new Error(`Cannot preload ${file}: ${error}`);
    }
    delete realm.global.require;
  }
}

module.exports = { realmOf, freshRealm, ownRealm, requireInto, preload };
