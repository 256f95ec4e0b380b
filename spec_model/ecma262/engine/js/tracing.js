// Tells the host what the script is doing, and which of its functions are on the stack.

const { stringify, getPrototypeOf, defineProperty, create } = realm.primordials;
const { frames, MOST_FRAMES, Returning } = realm.require("ecma262/engine/js/lines.js");
const { runtime } = realm;

// A statement is reported this often, until the script next calls the host.
const MOST_REPEATS = 3;

// What the tracer knows of an object, where no script can see it.
class Noted extends Returning {
  #note;
  static get = (object) => (object && #note in object ? object.#note : undefined);
  static set = (object, note) => ((#note in object ? object : new Noted(object)).#note = note);
}

const SCRIPT = "(script)";
const FROM_TEXT = "made from text";
const isOwn = (site) => !site.isNative() && site.getLineNumber() < realm.modelLines;

// The script's frames, innermost first, as a linked list.
function stack() {
  const sites = frames();
  const first = { outer: undefined };
  let last = first;
  let inner;
  for (let i = 0; i < sites.length; i++) {
    const site = sites[i];
    if (site.isNative()) continue;
    const name = site.getFunctionName() ?? "";
    // An async method is two frames, with `startMethod` between: its body and its wrapper.
    const isWrapper = inner === "startMethod";
    inner = name;
    if (isWrapper || !isOwn(site)) continue;
    const note = Noted.get(site.getFunction());
    const isBody = note === SCRIPT;
    // Any other top level starts a module's body, or was made from text and has no line of a file.
    const isLoose = name === "<eval>" && !isBody;
    if (isLoose && last.label === SCRIPT) continue;
    const label = isBody || isLoose ? SCRIPT : name || "(anonymous)";
    last = last.outer = {
      label,
      line: isLoose || note === FROM_TEXT ? null : site.getLineNumber(),
      outer: undefined,
    };
  }
  if (sites.length === MOST_FRAMES) last.outer = { label: "…", line: null, outer: undefined };
  return first.outer;
}

const pair = (label, line) => `[${stringify(label)},${line ?? null}]`;

let held;
let repeats = create(null);
let isWatched = true;

// What Await calls, such as a getter, goes on top of the function that is held.
function shown() {
  const live = stack();
  if (!held) return live;
  const depth = (frame) => (frame ? 1 + depth(frame.outer) : 0);
  const onTop = (frame, count) =>
    count > 0
      ? { label: frame.label, line: frame.line, outer: onTop(frame.outer, count - 1) }
      : held;
  return onTop(live, depth(live) - depth(held.outer));
}

function report(event) {
  if (!isWatched || realm.inBinding()) return;
  let text = "";
  for (let frame = shown(); frame; frame = frame.outer) {
    text = pair(frame.label, frame.line) + (text && ",") + text;
  }
  isWatched = realm.send("at", event, `[${text}]`) !== false;
}

function noteTheRunningFunction(note) {
  const sites = frames();
  for (let i = 0; i < sites.length; i++) {
    if (isOwn(sites[i])) return void Noted.set(sites[i].getFunction(), note);
  }
}

// For statement_marks.py.
runtime.body = () => noteTheRunningFunction(SCRIPT);
runtime.statement = (line) => {
  repeats[line] = (repeats[line] ?? 0) + 1;
  if (repeats[line] <= MOST_REPEATS) report("statement");
};

// The context whose Await is being carried out.
let awaiting;
const nameOf = ({ body }) => Noted.get(getPrototypeOf(body)) ?? "an async function";

return {
  report,

  enters(isOfAFile) {
    if (isWatched && !isOfAFile) noteTheRunningFunction(FROM_TEXT);
    report("call");
  },

  callsTheHost() {
    repeats = create(null);
    report("host");
  },

  // Await runs once the body has left the engine's stack. Until `release`, it is shown there still.
  hold() {
    report("await");
    if (isWatched) held = stack();
  },
  awaits: (context) => (awaiting = context),
  release: () => (held = awaiting = undefined),

  resumed: (value) => (report("resume"), value),

  // An async function's generator gets its name.
  names(lowered, name) {
    defineProperty(lowered, "name", { __proto__: null, value: name, configurable: true });
    Noted.set(lowered.prototype, name || "(anonymous)");
  },

  // A reaction is named for the place where it is added, not the one that settles its promise.
  reacts(reaction) {
    if (!isWatched) return;
    const isAwait = awaiting && !reaction.capability;
    const frame = held ?? (awaiting ? undefined : stack());
    const resumes = isAwait && (frame?.label ?? nameOf(awaiting));
    Noted.set(reaction, { resumes, line: frame?.line });
  },
  queues(reaction, type) {
    const note = Noted.get(reaction);
    if (!isWatched || !note) return;
    const hasHandler = type === "fulfill" ? reaction.onFulfilled : reaction.onRejected;
    let purpose = hasHandler ? "calls a handler" : "passes a result on";
    if (note.resumes) purpose = `resumes ${note.resumes}`;
    realm.send("at", "job", `[${pair(purpose, note.line)}]`);
  },
  adopts() {
    if (isWatched)
      realm.send("at", "job", `[${pair("adopts a thenable", (held ?? stack())?.line)}]`);
  },
};
