// Objects of Node's that the model has only a part of. Touching the rest is unsupported.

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

function coded(type, code, message) {
  const error = realm.error(type, message);
  error.code = code;
  return error;
}

const invalidArgument = (message) => coded(TypeError, "ERR_INVALID_ARG_TYPE", message);

function validateType(value, type) {
  value = realm.exact(value);
  if (typeof value !== type) throw invalidArgument(`The argument must be a ${type}`);
  return value;
}

const validateFunction = (value) => validateType(value, "function");

return { partial, coded, invalidArgument, validateType, validateFunction };
