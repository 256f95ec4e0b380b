// The causes, each with its smallest program.

function causesView({ targets, causes }, page) {
  const FEW = 8;
  const folds = new Folds(byId("cause-list"), (why) => page.note({ why }));
  const none = element("p.muted");
  byId("cause-list").after(none);

  function item(cause, number) {
    const { key, title, text, standing, extent, results, examples } = cause;
    return {
      key,
      isOpen: failsTheRun(cause) && (number === 0 || examples.some(({ shrunk }) => shrunk)),
      summary: [
        element(
          `span.tag.${standing}`,
          standing === "known" ? counted(results, "known failure") : extent,
        ),
        element("span.name", title, element("small", prose(text))),
        targets.length > 1 && element("span.target", targets[cause.target]),
      ],
      content: () => [...examples.flatMap(example), listButton(cause)],
    };
  }

  function example(result, number) {
    const lead = result.shrunk ? "Shrunk to" : number ? "Another is" : "The smallest is";
    const name = element("b", result.name);
    const title = result.title && [": ", ...prose(result.title)];
    return [element("p.example", `${lead} `, name, title), detail.of(result, targets)];
  }

  function listButton({ title, target, results }) {
    const button = element("button", `List its ${counted(results, "result")}`);
    button.addEventListener("click", () => page.narrow("cause", title, target));
    return element("p.example", button);
  }

  byId("more-causes").addEventListener("click", () => {
    page.redraw({ causes: "all" });
    folds.focus(FEW);
  });

  return (selection, state) => {
    const wanted = new Set(selection.shown.map(({ cause }) => cause));
    const all = causes.filter((cause) => wanted.has(cause));
    const isWhole = state.causes || selection.picked.length || targets.length === 1;
    const shown = isWhole ? all : all.slice(0, FEW);
    folds.show(shown.map(item), state.why);
    byId("more-causes").hidden = shown.length === all.length;
    byId("more-causes").textContent = `Show all ${counted(all.length, "cause")}`;
    none.hidden = all.length > 0;
    none.textContent = page.nothingLeft("cause");
  };
}
