// A match cannot be interrupted here, so one that might backtrack for ever is tried first where it
// can be: see regexp.py. Every method that matches goes through `exec`.

const { getOwnPropertyDescriptor, uncurry } = realm.primordials;
const getter = (name) => uncurry(getOwnPropertyDescriptor(RegExp.prototype, name).get);
const nativeExec = uncurry(RegExp.prototype.exec);
const sourceOf = getter("source");
const flagsOf = getter("flags");

// Too short to take long, whatever the pattern.
const SHORT = 12;
let lastSubject;

const methods = {
  exec(string) {
    const subject = `${string}`;
    const source = sourceOf(this);
    if (subject.length > SHORT && nativeExec(/\)[*+{]|(?:[*+}?][^*+}?]*){3}/, source)) {
      const packed = subject === lastSubject ? null : realm.pack(subject);
      const index = typeof this.lastIndex === "number" ? this.lastIndex : 0;
      lastSubject = subject;
      realm.send("_try_match", realm.pack(source), flagsOf(this), packed, index);
    }
    return nativeExec(this, subject);
  },
};
realm.define("exec", methods.exec, RegExp.prototype);
