// Reads a trace: its steps, what each one changed, and where each kind of move stops.

/** The steps of one order, from the form that `compact` in viewer.py makes. */
function expand(trace, order) {
  let step = {};
  return order.steps.map((number) => {
    const change = trace.changes[number];
    step = { ...step };
    for (let at = 0; at < change.length; at += 2) {
      step[trace.fields[change[at]]] = trace.values[change[at + 1]];
    }
    return step;
  });
}

/** The state of each loop, the running one first. */
const loopsOf = (step) => [step, ...step.others];

/** The entries of both lists, in order, each with a `mark`: "added", "removed" or "". */
function difference(before, after) {
  const absentFrom = (list) => (entry) => entry.id !== null && !list.some((e) => e.id === entry.id);
  const length = (list) => list.reduce((sum, entry) => sum + (entry.count ?? 1), 0);
  // Of a long list a trace has only the ends, and entries slide into and out of the gap.
  const hasGap = [...before, ...after].some((entry) => entry.count);
  const growth = hasGap ? length(after) - length(before) : 0;
  const isNew = (entry) => growth >= 0 && absentFrom(before)(entry);
  const marked = after.map((entry) => ({ ...entry, mark: isNew(entry) ? "added" : "" }));
  let place = 0;
  for (const entry of before) {
    if (!absentFrom(after)(entry)) {
      place = marked.findIndex(({ id }, at) => id === entry.id && (id || at >= place)) + 1 || place;
    } else if (growth <= 0) {
      marked.splice(place++, 0, { ...entry, mark: "removed" });
    }
  }
  return marked;
}

/** Whether a move stops at a step. Equal values in an expanded trace are the same object. */
const STOPS = {
  step: () => true,
  end: () => false,
  change: (step, before) =>
    step.action.kind !== "spec" ||
    step.action.remark !== "" ||
    (step.flag && !before.flag) ||
    ["stack", "queues", "microtasks", "running", "parallel", "clock", "others"].some(
      (key) => step[key] !== before[key],
    ),
  task: (step, before) =>
    step.running !== null && step.running.id !== before.running?.id && !step.flag,
  line: (step, before) => step.printed > before.printed,
};

/** Where a move by one `unit` leads, forward if `by` is 1 and back if it is -1. */
function nextStop(steps, from, unit, by) {
  let at = from + by;
  while (at > 0 && at < steps.length && !STOPS[unit](steps[at], steps[at - 1])) at += by;
  return Math.max(0, Math.min(at, steps.length - 1));
}
