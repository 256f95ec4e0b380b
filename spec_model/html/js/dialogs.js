// https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#simple-dialogs
// The user closes each at once, and nothing runs meanwhile. An alert is a line of the log. What the
// user answers to the others is open, and the model goes by a click on OK.

const { print } = realm.require("ecma262/engine/js/console.js");
const text = (value) => realm.runtime.text?.(value) ?? `${value}`;

const dialogs = {
  alert: (...args) => print([text(args.length ? args[0] : "")], { stream: "alert" }),
  confirm: (message = "") => (text(message), realm.open("answer", true)),
  prompt: (message = "", answer = "") => (text(message), realm.open("answer", `${answer}`)),
};
for (const name in dialogs) {
  const { [name]: dialog } = {
    [name]: (...args) => (realm.uses("alert"), realm.primordials.apply(dialogs[name], null, args)),
  };
  realm.define(name, dialog);
}
