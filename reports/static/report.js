// Filters the matrix, and lists results a page at a time. Details are built when they are opened.

whenPresent("filters", () => {
  const PAGE = 50;
  const CONTEXT = 100;
  const SHOWN = {
    all: () => true,
    failures: (result) => ["failed", "unexpected", "undecided", "known"].includes(result.standing),
    failed: (result) => ["failed", "unexpected", "undecided"].includes(result.standing),
    unjudged: (result) => ["undecided", "unjudged"].includes(result.standing),
    changed: (result) => result.change,
  };

  const { targets, coloured, plain, results } = JSON.parse(byId("data").textContent);
  const form = byId("filters");
  let picked = null;
  let matches = [];

  function inPickedCell(result) {
    if (!picked) return true;
    const { target, section, rule } = picked.dataset;
    if (result.target !== Number(target)) return false;
    return rule === undefined ? result.section === section : result.rules?.includes(rule);
  }

  function searchText(result) {
    const { name, title, verdict, reason, diagnosis = [] } = result;
    const parts = [targets[result.target], name, title, verdict, reason];
    return [...parts, ...diagnosis.map((departure) => departure.name)].join(" ").toLowerCase();
  }

  function filterMatrix(table, show) {
    const wanted = {
      failures: (cell) => Number(cell.dataset.failures) > 0,
      failed: (cell) => cell.querySelector(".failed"),
    }[show];
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) row.hidden = Boolean(wanted) && ![...row.cells].some(wanted);
    table.hidden = Boolean(wanted) && rows.every((row) => row.hidden);
    table.nextElementSibling.hidden = !table.hidden;
    makeTabStop(table, table.querySelector("tr:not([hidden]) .cell"));
  }

  /** A matrix is one stop for the Tab key, and the arrow keys move inside it. */
  function makeTabStop(table, stop) {
    for (const cell of table.querySelectorAll(".cell")) cell.tabIndex = cell === stop ? 0 : -1;
  }

  function moveInMatrix(event) {
    const { target, key } = event;
    const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
    if (!by || event.altKey || !target.matches(".cell")) return;
    event.preventDefault();
    const table = target.closest("table");
    const column = `tr:not([hidden]) [data-target="${target.dataset.target}"]`;
    const cells = ["ArrowUp", "ArrowDown"].includes(key)
      ? [...table.querySelectorAll(column)]
      : [...target.closest("tr").querySelectorAll(".cell")];
    const next = cells[cells.indexOf(target) + by] ?? target;
    makeTabStop(table, next);
    next.focus();
  }

  function filter() {
    const show = form.elements.show.value;
    const words = form.elements.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    matches = results.filter(
      (result) =>
        SHOWN[show](result) &&
        inPickedCell(result) &&
        words.every((word) => (result.text ??= searchText(result)).includes(word)),
    );
    for (const table of document.querySelectorAll(".matrix")) filterMatrix(table, show);
    const { target, section, rule } = picked?.dataset ?? {};
    const scope = picked ? ` for ${targets[target]} in ${section ?? rule}` : "";
    byId("count").textContent = counted(matches.length, "result") + scope;
    byId("clear").hidden = !picked;
    byId("list").replaceChildren();
    showMore();
    const first = byId("list").firstChild;
    if (first && (matches.length === 1 || SHOWN.failures(matches[0]))) first.open = true;
  }

  function showMore() {
    const list = byId("list");
    list.append(...matches.slice(list.childElementCount, list.childElementCount + PAGE).map(row));
    const left = matches.length - list.childElementCount;
    list.hidden = !matches.length;
    byId("more").hidden = !left;
    byId("more").textContent = `Show more (${left.toLocaleString("en")} left)`;
  }

  function row(result) {
    const { standing, verdict, change } = result;
    const label = { known: `known ${verdict}`, unexpected: "unexpected pass" }[standing] ?? verdict;
    const node = element(
      "details.result",
      element(
        "summary",
        element(`span.tag.${standing}`, label),
        element("span.name", result.name, element("small", prose(result.title ?? ""))),
        change && element("span.tag", `${change.kind} (was ${change.before})`),
        element("span.target", targets[result.target]),
      ),
    );
    node.addEventListener("toggle", () => node.append(details(result)), { once: true });
    return node;
  }

  function details(result) {
    const { reason, excuse, rule, expected = [], diagnosis = [], spec = [], seen = [] } = result;
    const fact = (name, ...values) =>
      values.some(Boolean) ? [element("dt", name), element("dd", ...values)] : [];
    return element(
      "div.detail",
      reason && element("p.reason", prose(reason)),
      excuse && element(`p.note.${result.standing}`, excuse),
      element("div.evidence", program(result), logs(result)),
      element(
        "dl.facts",
        fact("Could be", ...expected.slice(0, 20).map((line) => element("code", line))),
        fact("Rule", rule && prose(rule)),
        fact("Diagnosis", ...diagnosis.map(departure)),
        fact("Standard", ...spec.map(({ url, text }) => element("p", link(url, text)))),
        fact("Seen", ...seen.map(seenOrder)),
        fact("Stderr", result.stderr && element("pre", result.stderr)),
        fact("Rerun", result.rerun && command(result.rerun)),
      ),
    );
  }

  function program(result) {
    if (result.program === undefined) return null;
    const code = Object.assign(element("pre.code"), { tabIndex: 0 });
    if (result.program < coloured.length) {
      code.innerHTML = coloured[result.program]; // Escaped when the page was made.
    } else {
      const lines = plain[result.program - coloured.length].split("\n");
      for (const line of lines) code.append(element("span.line", `${line}\n`));
    }
    const page = result.html && element("pre.markup", result.html);
    const clicks =
      result.clicks && element("p.empty", `A user clicks ${result.clicks.join(", then ")}.`);
    return element("section.panel", element("h3", "Program"), page, code, clicks);
  }

  /** The printed log beside the nearest permitted one, around the first wrong line. */
  function logs({ log = [], nearest, line = 0 }) {
    const columns = nearest || line ? [log, nearest ?? []] : [log];
    const length = Math.max(...columns.map((column) => column.length));
    const first = Math.max(1, Math.min(line, length) - CONTEXT);
    const last = Math.min(Math.max(length, line, 1), first + 2 * CONTEXT);
    const rows = [];
    for (let number = first; number <= last; number++) {
      const cells = columns.map((column) => {
        if (number <= column.length) return element("td", column[number - 1]);
        const ends = number === column.length + 1 && (number === line || number === 1);
        return element("td.aside", ends && "end of the log");
      });
      rows.push(element(number === line ? "tr.wrong" : "tr", element("th", `${number}`), cells));
    }
    const names = ["", "Printed", "Nearest permitted"].slice(0, columns.length + 1);
    const head = element("thead", element("tr", ...names.map((name) => element("th", name))));
    const cut = first > 1 || last < length;
    return element(
      "section.panel.scroll",
      element("table.logs", head, element("tbody", rows)),
      cut && element("p.empty", `Lines ${first} to ${last} of ${length}.`),
    );
  }

  function departure({ name, text, url, step, browsers }) {
    return element(
      "p",
      element("code", name),
      " ",
      prose(text),
      " ",
      url && link(url, step ? `Step ${step}.` : "The algorithm."),
      browsers.length > 0 && ` Shared by ${browsers.join(", ")}.`,
    );
  }

  function seenOrder({ log, count, verdict }) {
    const tag = element(verdict === "pass" ? "span.tag.passed" : "span.tag.failed", verdict);
    return element("div.seen", `${count}×`, tag, sequence(log));
  }

  function command(text) {
    const line = element("pre", text);
    const copy = element("button", "Copy");
    copy.addEventListener("click", async () => {
      getSelection().selectAllChildren(line);
      await navigator.clipboard?.writeText(text);
      copy.textContent = navigator.clipboard ? "Copied" : "Selected";
    });
    return element("div.command", line, copy);
  }

  function pick(cell) {
    picked?.setAttribute("aria-pressed", "false");
    picked = cell === picked ? null : cell;
    picked?.setAttribute("aria-pressed", "true");
    filter();
    if (picked) goToResults();
  }

  function goToResults() {
    byId("results").focus({ preventScroll: true });
    byId("results").scrollIntoView();
  }

  document.addEventListener("click", ({ target }) => target.matches(".cell") && pick(target));
  document.addEventListener("keydown", moveInMatrix);
  form.addEventListener("input", ({ target }) => {
    filter();
    // These filters leave the matrix as it is, so what they do would be out of sight.
    const listOnly = target.type === "search" || ["unjudged", "changed"].includes(target.value);
    if (listOnly) byId("results").scrollIntoView();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    goToResults();
  });
  byId("clear").addEventListener("click", () => pick(null));
  byId("more").addEventListener("click", showMore);
  filter();
});
