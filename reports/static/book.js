// The search of the index, and the ways from a step of the transcription into the traces.

whenPresent("search", () => {
  const PAGE = 20;
  const [box, hits, more] = ["search", "hits", "more"].map(byId);
  const entries = [...byId("entries").content.children];
  let search;

  function read(entry) {
    const text = (selector) =>
      [...entry.querySelectorAll(selector)].map((node) => node.textContent).join("\n");
    return {
      title: text(".title"),
      name: entry.dataset.name,
      // A file's name starts with what it is about.
      subject: entry.dataset.name.split("/").at(-1).split("-", 2).join(" "),
      text: text(".text"),
      program: text(".listing :is(pre, code, .setting)"),
      appeal: Number(entry.dataset.appeal),
    };
  }

  function show({ q = "", shown }) {
    if (box.value !== q) box.value = q;
    const asked = q.trim() !== "";
    const { ranked, missing } = asked
      ? (search ??= searcher(entries.map(read)))(q)
      : { ranked: [] };
    const count = Math.max(PAGE, Number(shown) || 0);
    hits.replaceChildren(...ranked.slice(0, count).map((at) => entries[at]));
    hits.hidden = !ranked.length;
    more.hidden = ranked.length <= count;
    byId("main").classList.toggle("searching", asked);
    byId("found").textContent = asked ? summary(ranked.length, missing) : "";
  }

  function summary(found, missing) {
    if (!found) return "Nothing found.";
    const lacking = missing.length ? ` Nothing here mentions “${missing.join("” or “")}”.` : "";
    return `${counted(found, "result")}, the best first.${lacking}`;
  }

  function change(state) {
    address.replace(state);
    show(state);
  }

  address.follow(show);
  // Back may lead to a section's anchor, which the results would hide.
  addEventListener("hashchange", () => {
    const section = byId(location.hash.slice(1));
    if (!section?.closest(".contents")) return;
    show({});
    section.scrollIntoView();
  });
  box.addEventListener("input", () => change({ q: box.value }));
  box.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) hits.querySelector("a")?.click();
  });
  more.addEventListener("click", () => {
    const before = hits.children.length;
    change({ q: box.value, shown: before + PAGE });
    hits.children[before].querySelector("a").focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.focus();
  });
});

whenPresent("cases", () => {
  const cases = byId("cases").content.children;

  /** From a scenario's number and the place in its trace, as in `12#order=1&step=40`. */
  function row(reference) {
    const [number, place] = reference.split("#");
    const item = document.importNode(cases[number], true);
    if (place) item.querySelector("a").hash = place;
    else item.append(" (in a run that its trace does not show)");
    return item;
  }

  for (const details of document.querySelectorAll("[data-cases]")) {
    const references = details.dataset.cases.trim().split(" ");
    const fill = () => details.lastElementChild.append(...references.map(row));
    details.addEventListener("toggle", fill, { once: true });
  }
});
