// Date on the host's clock. Local time is UTC, whatever the zone of this process, and anything
// that would differ in another zone is an open value. open-dates.js tracks those through a Date.

const { Date: Native, apply, construct, defineProperty, uncurry } = realm.primordials;
const { prototype, UTC, parse: nativeParse } = Native;
const offsetOf = uncurry(prototype.getTimezoneOffset);
const utcText = uncurry(prototype.toUTCString);
const exec = uncurry(RegExp.prototype.exec);

const { readDate } = realm.require("ecma262/engine/js/clock.js");
const now = () => readDate();
const zone = () => realm.steer("the local time zone");

function parse(value) {
  const text = `${value}`;
  const time = nativeParse(text);
  if (exec(/^\d{4}(-\d\d){0,2}$|:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$|GMT|UTC/, text)) return time;
  zone();
  return time - offsetOf(new Native(time)) * 60000;
}

function Date(...args) {
  if (!new.target) return apply(toText, new Date(), []);
  let time = args.length ? args[0] : now();
  if (args.length > 1) time = realm.open("zone", apply(UTC, undefined, args));
  else if (typeof time === "string") time = parse(time);
  const make = (value) => construct(Native, [value], new.target);
  return tracker ? tracker.dateOf(time, make) : make(time);
}

function localText(date, part = "whole") {
  const match = exec(/^(\w+), (\d+) (\w+) (\S+) (\S+)/, utcText(date));
  if (!match) return "Invalid Date";
  const day = `${match[1]} ${match[3]} ${match[2]} ${match[4]}`;
  const time = `${match[5]} GMT+0000 (Coordinated Universal Time)`;
  return part === "day" ? day : part === "time" ? time : `${day} ${time}`;
}

function replace(name, steps, zoned = true) {
  const method = {
    [name](...args) {
      const result = steps(this, args);
      if (!zoned || result !== result) return result;
      if (name[0] === "s") return (zone(), result);
      return realm.open("zone", result, typeof result === "number" ? FIELD : undefined);
    },
  }[name];
  defineProperty(method, "length", { __proto__: null, value: prototype[name].length });
  realm.define(name, method, prototype);
}

const FIELD = { least: -Infinity, most: Infinity, whole: true };
const units = ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"];
for (let i = 0; i < units.length * 2; i++) {
  const verb = i % 2 ? "set" : "get";
  const unit = units[i >> 1];
  const inUTC = prototype[`${verb}UTC${unit}`];
  const zoned = unit !== "Seconds" && unit !== "Milliseconds";
  if (inUTC) replace(verb + unit, (date, args) => apply(inUTC, date, args), zoned);
}
replace("getTimezoneOffset", (date) => offsetOf(date) * 0 + 0);
replace("getYear", (date) => date.getUTCFullYear() - 1900);
replace("setYear", () => realm.unsupported("Date.prototype.setYear"));
replace("toString", (date) => localText(date));
replace("toLocaleString", (date) => localText(date));
replace("toDateString", (date) => localText(date, "day"));
replace("toLocaleDateString", (date) => localText(date, "day"));
replace("toTimeString", (date) => localText(date, "time"));
replace("toLocaleTimeString", (date) => localText(date, "time"));

const tracker = realm.openValues && realm.require("ecma262/engine/js/open-dates.js");
const toText = tracker ? tracker.toText : prototype.toString;

defineProperty(Date, "length", { __proto__: null, value: 7 });
defineProperty(Date, "prototype", { __proto__: null, value: prototype, writable: false });
realm.define("now", now, Date);
realm.define("parse", parse, Date);
realm.define("UTC", UTC, Date);
realm.define("constructor", Date, prototype);
realm.define("Date", Date);
