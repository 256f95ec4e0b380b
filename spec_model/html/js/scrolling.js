// The model has no layout, and takes the page to fit its window. So nothing ever scrolls.

const { call, expectWindow, expose } = realm.require("dom/js/bridge.js");
const { dictionary, enumeration, optional } = realm.require("dom/js/conversions.js");

const scrollOptions = dictionary({ behavior: optional(enumeration("auto", "instant", "smooth")) });

for (const name of ["scroll", "scrollBy", "scrollTo"]) {
  const steps = function (options = undefined) {
    expectWindow(this);
    try {
      if (arguments.length < 2) scrollOptions(options);
    } catch (thrown) {
      realm.caught(thrown);
      realm.unsupported(`these arguments for ${name}`);
    }
    call("html.listeners.note_cause", realm.global, "scrolling");
    // Some browsers give a promise.
    return realm.open("browser", undefined, { unknown: true });
  };
  realm.define("name", name, steps);
  expose(name, steps, "platform-globals");
}
