// A result in full: its program, what was printed, and why that is wrong.

const detail = (() => {
  const CONTEXT = 100;

  /** `other` is the result of the target that it is being compared with, if any. */
  function of(result, targets, other) {
    const { reason, excuse, note, change } = result;
    const printedBy = ({ target }) => `Printed by ${targets[target]}`;
    const then = `Printed in the old run${change?.edited ? ", by another program" : ""}`;
    return element(
      "div.detail",
      reason && element("p.reason", prose(reason)),
      excuse && element(`p.note.${result.standing}`, excuse),
      note && element("p.note", note),
      element(
        "div.evidence",
        program(result.program),
        element(
          "div.outputs",
          output(result, other ? printedBy(result) : change?.old && "Printed now"),
          other && output(other, printedBy(other), other.reason),
          change?.old && output(change.old, then, change.old.reason),
        ),
      ),
      facts(result),
    );
  }

  function facts(result) {
    const { rule, expected = [], diagnosis = [], rules = [], spec = [], seen = [] } = result;
    const fact = (name, ...values) =>
      values.some(Boolean) ? [element("dt", name), element("dd", ...values)] : [];
    const codes = (names) => names.flatMap((name) => [element("code", name), " "]);
    const place = result.line ? `Line ${result.line} may be` : "It may print";
    return element(
      "dl.facts",
      fact(place, ...codes(expected.slice(0, 20)), expected.length > 20 && "and more"),
      fact("Breaks", rule && element("p", codes([rule.name]), prose(rule.text))),
      fact("Diagnosis", ...diagnosis.map(departure)),
      fact("Bears on", ...codes(rules.filter((name) => name !== rule?.name))),
      fact("Standard", ...spec.map(({ url, text }) => element("p", link(url, text)))),
      fact("Seen", ...seen.map(seenOrder)),
      fact("Stderr", result.stderr && scrollable(element("pre", result.stderr))),
      fact("Rerun", result.rerun && command(result.rerun)),
    );
  }

  const scrollable = (node) => Object.assign(node, { tabIndex: 0 });

  function program({ parts, clicks }) {
    if (!parts.length) return null;
    return element(
      "section.panel.program",
      parts.flatMap((part) => [element("h3", part.name), code(part)]),
      clicks && element("p.empty", `A user clicks ${clicks.join(", then ")}.`),
    );
  }

  function code({ text, markup }) {
    const node = scrollable(element("pre.code"));
    if (markup)
      node.innerHTML = markup; // Escaped when the page was made.
    else for (const line of text.split("\n")) node.append(element("span.line", `${line}\n`));
    return node;
  }

  /** A program that was not run has no log, which is not the same as an empty one. */
  function output(outcome, heading, reason) {
    const table = (outcome.log || isJudged(outcome)) && logs(outcome);
    if (!table && !heading) return null;
    return element(
      "section.panel",
      heading && element("h3", heading, " ", verdictTag(outcome)),
      reason && element("p.empty", prose(reason)),
      table || element("p.empty", "There is no log."),
    );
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
    const names = ["Line", "Printed", line ? "Nearest permitted" : "Permitted"];
    const head = names.slice(0, columns.length + 1).map((name) => element("th", name));
    const table = element(
      "table.logs",
      element("thead", element("tr", head)),
      element("tbody", rows),
    );
    const isCut = first > 1 || last < length;
    return [
      scrollable(element("div.scroll", table)),
      isCut && element("p.empty", `Lines ${first} to ${last} of ${length}.`),
    ];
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
    const standing = { pass: "passed", undecided: "undecided" }[verdict] ?? "failed";
    return element(
      "div.seen",
      `${count}×`,
      verdictTag({ standing, label: verdict }),
      sequence(log),
    );
  }

  function command(text) {
    const line = element("pre", text);
    const copy = element("button", "Copy");
    copy.addEventListener("click", async () => {
      getSelection().selectAllChildren(line);
      copy.textContent = "Selected";
      await navigator.clipboard?.writeText(text).then(
        () => (copy.textContent = "Copied"),
        () => {}, // Without the permission, the selection has to do.
      );
    });
    return element("div.command", line, copy);
  }

  function verdictTag({ standing, label }) {
    return element(`span.tag.${standing}`, label);
  }

  /** Brings each first wrong line to the middle of its log. `node` must be laid out. */
  function scrollToWrongLines(node) {
    for (const row of node.querySelectorAll("tr.wrong")) {
      const box = row.closest(".scroll");
      box.scrollTop = row.offsetTop - box.clientHeight / 2;
    }
  }

  return { of, verdictTag, scrollToWrongLines };
})();
