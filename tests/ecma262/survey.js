// Prints the globals of the engine that runs it, and the members of the built-ins in OWNERS.
{
  const chain = (object, end) =>
    object && object !== end
      ? [...Object.getOwnPropertyNames(object), ...chain(Object.getPrototypeOf(object), end)]
      : [];
  const typeOf = (name) => {
    try {
      return globalThis[name] === null ? "null" : typeof globalThis[name];
    } catch {
      return "object";
    }
  };
  const names = chain(globalThis, Object.prototype);
  const types = Object.fromEntries(names.map((name) => [name, typeOf(name)]));
  const readOnly = names.filter((name) => {
    let owner = globalThis;
    while (!Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner);
    const field = Object.getOwnPropertyDescriptor(owner, name);
    return !field.set && !field.writable;
  });
  const inherited = names.filter((name) => !Object.hasOwn(globalThis, name));
  const members = [];
  for (const name of OWNERS) {
    const owner = globalThis[name];
    if (Object(owner) !== owner || owner === globalThis) continue;
    const plain = name === "performance" || name === "console";
    const own = plain ? chain(owner, Object.prototype) : Object.getOwnPropertyNames(owner);
    for (const key of own) members.push(`${name}.${key}`);
    for (const key of Object.getOwnPropertyNames(owner.prototype ?? {})) {
      members.push(`${name}.prototype.${key}`);
    }
  }
  console.log(JSON.stringify({ types, readOnly, inherited, members }));
}
