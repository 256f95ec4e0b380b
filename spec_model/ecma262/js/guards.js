// Stand-ins for the globals that a script can reach: those not loaded yet, and those that the
// model lacks. global_names.py decides which is which.
(function (realm) {
  "use strict";
  const { global, accessor, define } = realm;
  const { hasOwn, uncurry } = realm.primordials;
  const split = uncurry(String.prototype.split);

  // What to do when a name is touched, for as long as its stand-in is there.
  const touches = { __proto__: null };
  const lack = (name) => realm.send("_lack", name);

  function guard(name, set) {
    if (hasOwn(global, name)) return;
    const touch = (touches[name] = () => lack(name));
    accessor(name, touch, set ?? touch);
  }

  // `var status = "done"` is the script's own variable from its first assignment on.
  function guardUntilAssigned(name, readOnly) {
    guard(name, (value) => {
      const handler = name[0] === "o" && name[1] === "n" && typeof value === "function";
      if (handler || name === "location") lack(name);
      const keeps = name === "name" || name === "status" ? typeof value === "string" : !readOnly;
      if (!keeps) realm.unfixed(`var ${name}, which in a browser is the window's own property`);
      define(name, value);
    });
  }

  function loadWhenTouched(name, module) {
    const load = () => {
      delete global[name];
      realm.require(module);
      return global[name];
    };
    touches[name] = load;
    accessor(name, load, (value) => {
      load();
      global[name] = value;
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
    accessor(name, () => lack(path), assign, owner);
  }

  function install({ lazy, guarded, declared, members }) {
    for (let i = 0; i < members.length; i++) guardMember(members[i]);
    for (let i = 0; i < guarded.length; i++) guard(guarded[i]);
    for (let i = 0; i < declared.length; i++) guardUntilAssigned(declared[i][0], declared[i][1]);
    for (let i = 0; i < lazy.length; i++) {
      if (!realm.defined[lazy[i][0]]) loadWhenTouched(lazy[i][0], lazy[i][1]);
    }
  }

  return { install, touches };
});
