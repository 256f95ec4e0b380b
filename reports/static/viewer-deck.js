// The viewer's deck: the timeline of an order, and the words for the current step.

/** Draws the timeline of one order, and gives the function that shows a step on the deck. */
function deckPanels(trace, order, steps) {
  const TAGS = {
    start: "start",
    spec: trace.host === "node" ? "Node" : "spec",
    script: "script",
    log: "console",
    choice: "choice",
    error: "uncaught",
    fold: "folded",
  };
  const last = steps.length - 1;

  function timeline() {
    const phase = (step) => (step.flag ? "microtask" : step.running || step.contexts ? "task" : "");
    const percent = (count) => `${(100 * count) / Math.max(1, last)}%`;
    const mark = (kind, from, to) => {
      const node = element(`span.${kind}`);
      Object.assign(node.style, { left: percent(from), width: percent(to - from) });
      return node;
    };
    const marks = [];
    let start = 0;
    steps.forEach((step, at) => {
      if (at && STOPS.line(step, steps[at - 1])) marks.push(mark("printed", at, at));
      if (step.action.kind === "error") marks.push(mark("printed.uncaught", at, at));
      if (phase(step) === phase(steps[start]) && at < last) return;
      if (phase(steps[start])) marks.push(mark(phase(steps[start]), start, at));
      start = at;
    });
    return marks;
  }

  function where({ action: { algorithm, number }, file, line }) {
    if (algorithm) return `${algorithm}, step ${number}`;
    return line ? `line ${line}${file && ` of ${trace.names[file]}`}` : "";
  }

  byId("phases").replaceChildren(...timeline());
  byId("slider").max = last;

  return function show(position) {
    const step = steps[position];
    const { url, text, remark, kind } = step.action;
    const others = order.choices.find((choice) => choice.step === position)?.others ?? [];
    const ending = order.truncated ? "The trace is cut off here; the program goes on." : "The end.";
    const loop = step.others.length > 0 && element("span.muted", ` in the ${step.loop}`);

    byId("slider").value = position;
    byId("position").textContent = `Step ${position + 1} of ${steps.length}`;
    for (const button of byId("viewer").querySelectorAll("[data-move]")) {
      button.ariaDisabled = position === (button.dataset.by > 0 ? last : 0);
    }
    byId("action").dataset.kind = kind;
    byId("action").replaceChildren(
      element("p.where", element("span.tag", TAGS[kind]), link(url, where(step)), loop),
      element(
        "p.what",
        kind === "spec" ? prose(text) : text,
        remark && element("b", ` ${remark}`),
        others.length > 0 && element("span.muted", ` Also permitted: ${others.join("; ")}.`),
        position === last && element("b", ` ${ending}`),
        position === 0 && element("span.muted", " Press Next to see the program run."),
      ),
    );
  };
}
