// A matrix of targets by section or by rule. Its head and body are boxes of their own, since a
// head cannot stick to the window from inside a box that scrolls sideways.

function matrixView(table, page) {
  const FEW = 4;
  const { kind } = table.dataset;
  const [head, body] = [table.tHead, table.tBodies[0]];
  const cells = [...table.querySelectorAll(".cell")];
  const place = (cell) => [cell.closest("tr").dataset.name, Number(cell.parentNode.dataset.target)];
  const isShown = (cell) => !cell.closest("[hidden]");

  function alignColumns() {
    const { gridTemplateColumns } = getComputedStyle(head.rows[0]);
    if (!table.hidden) body.style.setProperty("--columns", gridTemplateColumns);
  }

  /** A matrix is one stop for the Tab key, and the arrow keys move inside it. */
  function makeTabStop(stop) {
    for (const cell of cells) cell.tabIndex = cell === stop ? 0 : -1;
  }

  function move(event) {
    const { target, key } = event;
    const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
    if (!by || event.altKey || !target.matches(".cell")) return;
    event.preventDefault();
    const axis = ["ArrowUp", "ArrowDown"].includes(key) ? 1 : 0;
    const line = cells.filter((cell) => isShown(cell) && place(cell)[axis] === place(target)[axis]);
    const next = line[line.indexOf(target) + by] ?? target;
    makeTabStop(next);
    next.focus();
  }

  table.addEventListener("keydown", move);
  table.addEventListener("click", ({ target }) => {
    const cell = target.closest(".cell");
    if (cell?.getAttribute("aria-pressed") === "true") page.widen();
    else if (cell) page.narrow(kind, ...place(cell));
  });
  body.addEventListener("scroll", () => (head.scrollLeft = body.scrollLeft));
  new ResizeObserver(alignColumns).observe(head.rows[0]);

  return ({ show, shown, scope, hasTarget }) => {
    const wanted = show !== "all" && new Set(shown.flatMap(SCOPES[kind]));
    for (const row of body.rows) row.hidden = wanted && !wanted.has(row.dataset.name);
    for (const cell of table.querySelectorAll("[data-target]")) {
      cell.hidden = !hasTarget(Number(cell.dataset.target));
    }
    table.hidden = [...body.rows].every((row) => row.hidden);
    table.nextElementSibling.hidden = !table.hidden;
    table.nextElementSibling.textContent = page.nothingLeft(kind);
    table.classList.toggle(
      "few",
      head.querySelectorAll("[data-target]:not([hidden])").length <= FEW,
    );
    alignColumns();

    const isPicked = (cell) =>
      scope?.kind === kind && place(cell)[0] === scope.name && place(cell)[1] === scope.target;
    for (const cell of cells) cell.setAttribute("aria-pressed", isPicked(cell));
    makeTabStop(cells.filter(isShown).find(isPicked) ?? cells.find(isShown));
  };
}
