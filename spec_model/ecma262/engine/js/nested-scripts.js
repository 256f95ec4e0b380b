// Runs a script while another is on the stack, as inserting a script element does.
//
// Each entry from Python makes the engine measure its stack from there. So first find out how much
// of it is in use, for Python to take off the limit.

const nothing = () => {};

function stackInUse() {
  for (let size = 1 << 12; ; size *= 2) {
    try {
      realm.python("_limit_stack", size);
      nothing();
      return size;
    } catch {
      // It takes more than that.
    } finally {
      realm.python("_limit_stack", 0);
    }
  }
}

return { run: () => realm.outsideScripts("_evaluate_nested", stackInUse()) };
