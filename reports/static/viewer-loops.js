// The viewer's panels for each event loop: its task, its stack, its queues and what it waits for.

/** Makes the panels for one order, and gives the function that shows a step in them. */
function loopPanels(steps) {
  const MOST_STACK_ROWS = 5;
  const milliseconds = (time) => `${Number(time.toFixed(2))} ms`;

  function labelOf({ label, kind, due }) {
    const name = !kind || label.toLowerCase().includes(kind) ? label : `${kind}: ${label}`;
    return typeof due === "number" ? `${name}, due at ${milliseconds(due)}` : name;
  }

  function items(before, after, empty = "empty") {
    const nodes = difference(before, after).map((entry) =>
      element(`li.item.${entry.count ? "aside" : entry.mark}`, labelOf(entry)),
    );
    return nodes.length ? nodes : [element("li.item.aside", empty)];
  }

  function statusOf(state, step) {
    if (!state) return "not started";
    if (state === step) return "running";
    return state.ended ? "ended" : "waiting";
  }

  function panelsOf(name, states) {
    const node = byId("loop-panels").content.firstElementChild.cloneNode(true);
    const part = (key) => node.querySelector(`[data-part=${key}]`);
    const sources = [...new Set(states.flatMap(({ queues }) => Object.keys(queues)))].sort();
    // The stack has its full height from the start, so that stepping moves nothing.
    const deepest = states.reduce((most, { stack }) => Math.max(most, stack.length), 1);
    part("stack").style.setProperty("--rows", Math.min(deepest, MOST_STACK_ROWS));
    part("name").textContent = name;

    function fill(key, nodes) {
      part(key).replaceChildren(...nodes);
      const changed = part(key).querySelector(".added, .removed") !== null;
      part(key).parentElement.classList.toggle("changed", changed);
    }

    function gauge(key, text, changed) {
      part(key).textContent = text;
      part(key).classList.toggle("added", changed);
    }

    function showState(now, before) {
      const running = (state) => (state.running ? [state.running] : []);
      const queue = ({ queues }, source) => (Object.hasOwn(queues, source) ? queues[source] : []);
      gauge("flag", `performing a checkpoint: ${now.flag}`, now.flag !== before.flag);
      part("flag").classList.toggle("on", now.flag);
      gauge("clock", `clock: ${milliseconds(now.clock)}`, now.clock !== before.clock);
      fill("running", items(running(before), running(now), "none").slice(-1));
      const bare = now.contexts ? "not empty, but in none of the program's functions" : "empty";
      fill("stack", items(before.stack, now.stack, bare).reverse());
      fill("microtasks", items(before.microtasks, now.microtasks));
      fill("parallel", items(before.parallel, now.parallel, "nothing"));
      const rows = sources.flatMap((source) => [
        element("dt", source),
        element("dd", element("ol.items", items(queue(before, source), queue(now, source)))),
      ]);
      fill("queues", rows);
    }

    function show(step, before) {
      const own = (each) => loopsOf(each).find(({ loop }) => loop === name);
      const now = own(step);
      const status = statusOf(now, step);
      node.dataset.status = part("status").textContent = status;
      if (now) showState(now, own(before) ?? now);
    }

    return { node, show };
  }

  const states = new Map();
  for (const state of steps.flatMap(loopsOf)) {
    if (!states.has(state.loop)) states.set(state.loop, []);
    states.get(state.loop).push(state);
  }
  const loops = [...states].map(([name, each]) => panelsOf(name, each));
  byId("loops").replaceChildren(...loops.map(({ node }) => node));
  byId("loops").classList.toggle("several", loops.length > 1);
  return (step, before) => loops.forEach(({ show }) => show(step, before));
}
