// Math.random, the same in every run so that a replay follows the same path.

let state = 20250101;
const random = () => {
  // The Lehmer generator of Park and Miller.
  state = (state * 48271) % 2147483647;
  return realm.open("random", state / 2147483647);
};
realm.define("random", random, Math);
