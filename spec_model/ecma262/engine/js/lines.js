// Lines of the script: the one that is running, and the one that each exception comes from.

const MOST_FRAMES = 200;
const MOST_PRIMITIVES = 1000;

// The engine's call sites, innermost first.
function frames() {
  const limit = Error.stackTraceLimit;
  let sites = [];
  realm.onCallSites = (callSites) => (sites = callSites);
  Error.stackTraceLimit = MOST_FRAMES;
  new Error();
  Error.stackTraceLimit = limit;
  realm.onCallSites = undefined;
  return sites;
}

// The innermost line that is a script's and not the model's.
function among(sites) {
  for (let i = 0; i < sites.length; i++) {
    const line = sites[i].isNative() ? 0 : sites[i].getLineNumber();
    if (line > 0 && line < realm.modelLines) return line;
  }
}

const current = () => among(frames());

// A subclass of this puts its private fields on any object.
class Returning {
  constructor(object) {
    return object;
  }
}
class Located extends Returning {
  #line;
  // It has been thrown on another line than the one that made it.
  #hasMoved = false;
  static get = (object) => (#line in object ? object.#line : undefined);
  static hasMoved = (object) => #line in object && object.#hasMoved;
  static set(object, line) {
    if (!(#line in object)) new Located(object);
    else if (object.#line !== line) object.#hasMoved = true;
    return (object.#line = line);
  }
}

// A primitive has no identity, so equal ones share a line.
let primitives = { __proto__: null };
let count = 0;
const isObject = (value) => Object(value) === value;
const keyOf = (value) => (typeof value === "symbol" ? value : `${typeof value} ${value}`);

const of = (value) => (isObject(value) ? Located.get(value) : primitives[keyOf(value)]);

function note(value, line) {
  if (!line) return;
  if (isObject(value)) return Located.set(value, line);
  if (!(keyOf(value) in primitives) && ++count % MOST_PRIMITIVES === 0) {
    primitives = { __proto__: null };
  }
  primitives[keyOf(value)] = line;
}

// A rejection passes down a chain of promises, and comes from where it began.
const noteRejection = (reason) => of(reason) ?? note(reason, current());

const { hasMoved } = Located;
return { MOST_FRAMES, Returning, frames, among, current, of, note, noteRejection, hasMoved };
