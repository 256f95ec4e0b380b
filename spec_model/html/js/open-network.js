// An answer that the program's `responses` do not fix is open, and so is whether one comes at all.
// The model goes by an empty success, and a script steers as soon as it hears of that.

const { global } = realm;
const { call, get, interfaces, is } = realm.require("dom/js/bridge.js");
const { current } = realm.require("ecma262/engine/js/lines.js");

// Call this as the request is made.
const isOpen = (url) => call("html.network.note_request", global, url, current());

// A request whose promise nobody looks at makes no difference.
function noteArrival(promise, url) {
  const { Promise, stateOf } = realm.require("ecma262/js/promise.js");
  const steer = () => call("html.network.note_arrival", global, url);
  if (stateOf(promise).handled || realm.send("may_use", "rejection-events")) steer();
  // Both `then` and `await` read this.
  else realm.accessor("constructor", () => (steer(), Promise), undefined, promise);
}

// Responses, and requests that have one. Their members that the model lacks are open too.
const answers = new WeakSet();
const holdsAnswer = (object) =>
  is(object, interfaces.ProgressEvent)
    ? holdsAnswer(get(object, "target"))
    : answers.has(object) && !(is(object, interfaces.XMLHttpRequest) && get(object, "state") < 2);

return (realm.openNetwork = {
  ...{ isOpen, noteArrival, answers, holdsAnswer },
  status: (status) => realm.open("response", status, { least: 0, most: 999, whole: true }),
  text: (text) => realm.open("response", text),
  anything: () => realm.openValues?.anything("response") ?? (realm.send("opened", "anything"), {}),
});
