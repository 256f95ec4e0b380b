// A worker's script has declared its globals before the harness runs, and may have hidden some of
// the browser's. Those that it declares cannot be configured, which tells them apart.
({
  /** The object, or the prototype of it, that has the browser's own property. */
  holderOf(owner, name) {
    while (owner && !Reflect.getOwnPropertyDescriptor(owner, name)?.configurable) {
      owner = Reflect.getPrototypeOf(owner);
    }
    return owner;
  },

  global(name) {
    const holder = this.holderOf(globalThis, name);
    return holder ? Reflect.get(holder, name, globalThis) : undefined;
  },
});
