// A lowered async method is an ordinary one. For a script that could tell, this gives it the
// prototype of its kind.

const { getOwnPropertyDescriptor, ownKeys, uncurry, sourceOf } = realm.primordials;
const exec = uncurry(RegExp.prototype.exec);
const { runtime } = realm;

// `marker` is how the wrapper's body starts, and the name of its kind follows.
runtime.adopt = (marker, object) => {
  const pattern = new RegExp(`^[^{]*\\{[^{]*${marker}(\\w+)`);
  const keys = ownKeys(object);
  for (let i = 0; i < keys.length; i++) {
    const { value } = getOwnPropertyDescriptor(object, keys[i]);
    const match = typeof value === "function" && exec(pattern, sourceOf(value));
    if (match) runtime[match[1]].adopt(value);
  }
  return object;
};
