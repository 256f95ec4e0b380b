// Stand-ins for the globals that a script can reach: those not loaded yet, and those that the
// model lacks. global_names.py decides which is which.

const { global, globalClass, accessor, define, holderOf } = realm;
const { hasOwn, ownKeys, uncurry } = realm.primordials;
const split = uncurry(String.prototype.split);

// What to do when a name is touched, for as long as its stand-in is there.
const touches = { __proto__: null };

const TRAPS = ownKeys(Reflect).filter((key) => typeof key === "string");

// The interface of each platform object that has no binding, such as `location`.
const classNames = new WeakMap();

// A script can see that it exists, and its type. Anything more is unsupported.
function opaque(name, type) {
  const refuse = () => realm.unsupported(name);
  const isInstance = (value) =>
    value === global
      ? name === globalClass || name === "WorkerGlobalScope"
      : classNames.get(value) === name || !!realm.hasInterface?.(value, name);
  const traps = { __proto__: null };
  for (let i = 0; i < TRAPS.length; i++) traps[TRAPS[i]] = refuse;
  traps.get = (_, key) => {
    if (key === Symbol.hasInstance) return isInstance;
    return key === "name" && name === globalClass ? name : refuse();
  };
  return new Proxy(type === "function" ? function () {} : {}, traps);
}

const values = { __proto__: null };
const valueOf = (name, type) => (values[name] ??= newValue(name, type));

function newValue(name, type) {
  if (type === "function" || type === "object") return opaque(name, type);
  if (type === "null") return null;
  if (type === "number") return realm.open("browser", 1, { least: -Infinity, most: Infinity });
  if (type === "string") return realm.open("browser", "");
  realm.steer(`the value of ${name}`);
  return type === "boolean" ? false : undefined;
}

function standIn({ 0: name, 1: type, 2: isCertain, 3: isReadOnly }) {
  if (hasOwn(holderOf(name), name)) return;
  const get = (touches[name] = () => {
    realm.uses("platform-globals");
    if (!isCertain) realm.steer(`whether ${name} exists`);
    return valueOf(name, type);
  });
  const isHandler = type === "null" && name[0] === "o" && name[1] === "n";
  function set(replacement) {
    if (Object(replacement) === replacement) realm.unsupported(name);
    else get();
  }
  // With no setter, an assignment does nothing, or in strict code throws.
  if (isReadOnly) accessor(name, get, undefined);
  else if (isHandler) accessor(name, get, set);
  else realm.replaceable(name, get);
}

function loadWhenTouched(name, module) {
  const load = () => {
    delete holderOf(name)[name];
    realm.require(module);
    return global[name];
  };
  touches[name] = load;
  accessor(name, load, function (value) {
    load();
    (this ?? global)[name] = value;
  });
}

function guardMember(path) {
  const names = split(path, ".");
  let owner = global;
  for (let i = 0; i < names.length - 1; i++) owner = owner[names[i]];
  const name = names[names.length - 1];
  const assign = function (value) {
    define(name, value, this);
  };
  accessor(name, () => realm.unsupported(path), assign, owner);
}

function install({ lazy, absent, standIns, members }) {
  for (let i = 0; i < members.length; i++) guardMember(members[i]);
  for (let i = 0; i < absent.length; i++) delete holderOf(absent[i])[absent[i]];
  for (let i = 0; i < standIns.length; i++) standIn(standIns[i]);
  for (let i = 0; i < lazy.length; i++) {
    if (!realm.defined[lazy[i][0]]) loadWhenTouched(lazy[i][0], lazy[i][1]);
  }
}

return { install, opaque, valueOf, touches, classNames };
