// The model never collects anything, which the standard allows. An engine that does collect prints
// something else, so relying on either steers.

const { apply, construct, defineProperty } = realm.primordials;
const { WeakRef: NativeWeakRef, FinalizationRegistry } = realm.primordials;
const collection = () => realm.steer("when garbage is collected");

// The engine frees an object as soon as nothing refers to it.
let kept;
const keep = (target) => (kept = { target, kept });

function WeakRef(target) {
  if (!new.target) throw new TypeError("WeakRef cannot be invoked without 'new'");
  keep(target);
  return construct(NativeWeakRef, [target], new.target);
}
const { prototype } = NativeWeakRef;
defineProperty(WeakRef, "prototype", { __proto__: null, value: prototype, writable: false });
realm.define("constructor", WeakRef, prototype);

const { deref } = prototype;
const { register } = FinalizationRegistry.prototype;
const methods = {
  deref() {
    collection();
    return apply(deref, this, []);
  },
  register(target, heldValue) {
    collection();
    keep(target);
    return apply(register, this, arguments);
  },
};
realm.define("deref", methods.deref, prototype);
realm.define("register", methods.register, FinalizationRegistry.prototype);
realm.define("WeakRef", WeakRef);
realm.define("FinalizationRegistry", FinalizationRegistry);
