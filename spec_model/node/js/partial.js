// Objects of Node's that the model has only a part of. Touching the rest is unsupported.
(function (realm) {
  "use strict";
  const { Proxy, TypeError, hasOwn } = realm.primordials;

  function partial(name, members) {
    const lacks = (key) => typeof key === "string" && key !== "then" && !(key in members);
    const check = (key) => lacks(key) && realm.unsupported(`${name}.${key}`);
    return new Proxy(members, {
      __proto__: null,
      get: (_, key) => (check(key), members[key]),
      has: (_, key) => (check(key), key in members),
      set(_, key, value) {
        if (!hasOwn(members, key)) check(key);
        members[key] = value;
        return true;
      },
      ownKeys: () => realm.unsupported(`the list of the members of ${name}`),
      getOwnPropertyDescriptor(_, key) {
        check(key);
        return realm.primordials.getOwnPropertyDescriptor(members, key);
      },
    });
  }

  function invalidArgument(message) {
    const error = realm.error(TypeError, message);
    error.code = "ERR_INVALID_ARG_TYPE";
    return error;
  }

  function validateFunction(callback) {
    if (typeof callback !== "function") throw invalidArgument("The callback must be a function");
  }

  return { partial, invalidArgument, validateFunction };
});
