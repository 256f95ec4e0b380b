// The viewer's panels for the program: the file with the current line, and the console.

/** Readies the panels for one order, and gives the function that shows a step in them. */
function programPanels({ log }, steps) {
  const MOST_CONSOLE_ROWS = 8;
  const files = [...byId("program").querySelectorAll("[data-file]")];
  const output = byId("console").querySelector("ol");
  // The console has its full height from the start, so that stepping moves nothing.
  output.style.setProperty("--rows", Math.min(Math.max(log.length, 1), MOST_CONSOLE_ROWS));

  /** Scrolls a node's own box, and never the page. */
  function reveal(node) {
    const box = node.parentElement;
    const top = node.offsetTop - box.scrollTop;
    if (top < 0 || top + node.offsetHeight > box.clientHeight) {
      box.scrollTop = node.offsetTop - Math.max(0, box.clientHeight - node.offsetHeight) / 2;
    }
  }

  function showFile(url) {
    for (const file of files) file.hidden = file.dataset.file !== url;
    if (byId("file")) byId("file").value = url;
  }
  if (byId("file")) byId("file").onchange = ({ target }) => showFile(target.value);

  return function show(position, before) {
    const step = steps[position];
    // Between scripts, the file that ran last stays.
    showFile(steps.findLast(({ line }, at) => line && at <= position)?.file ?? "");
    byId("program").querySelector(".current")?.classList.remove("current");
    const line = files.find(({ hidden }) => !hidden)?.querySelector("pre").children[step.line - 1];
    line?.classList.add("current");
    if (line) reveal(line);

    const printed = log.slice(0, step.printed);
    output.replaceChildren(
      ...printed.map((text, index) => element(index < before.printed ? "li" : "li.added", text)),
    );
    byId("console").classList.toggle("changed", step.printed > before.printed);
    if (printed.length) reveal(output.lastChild);
  };
}
