// The report's state and its controls. The address holds all of the state, and each view is drawn
// from that alone:
//
//   target, versus            the targets that are picked
//   show, q                   the filter, and the search
//   of, section|rule|cause    the one target's cell or cause that the list is narrowed to
//   why, open                 the causes and the results that are open
//   causes, rows              how much of each list is shown

whenPresent("filters", () => {
  const report = readReport();
  const form = byId("filters");
  const controls = form.elements;
  const radios = [...controls.show];
  const WIDE = { of: null, section: null, rule: null, cause: null };
  const NEW_LIST = { open: null, rows: null };
  const leftAt = new Map(); // By address, how far each view was scrolled.
  let state, selection;

  /** What the views can ask for. */
  const page = {
    note: (changes) => address.replace(Object.assign(state, changes)),
    redraw: (changes) => go(changes, address.replace),
    narrow(kind, name, target) {
      // A cell counts all of its results, so a filter that would leave none of them has to go.
      const scope = { ...WIDE, of: report.targets[target], [kind]: name, q: null };
      const isKept = kind !== "cause" && selectFor({ ...state, ...scope }).listed.length;
      go({ ...NEW_LIST, ...scope, show: isKept ? state.show : null });
      goTo(byId("results"));
    },
    widen: () => go({ ...NEW_LIST, ...WIDE }),
    filterName: () => form.querySelector("[name=show]:checked").parentNode.textContent,
    nothingLeft(kind) {
      const whose = selection.picked.map((number) => report.targets[number]).join(" and ");
      if (selection.show === "all") return `There is no ${kind} to show for ${whose}.`;
      return `The filter “${page.filterName()}” hides every ${kind}. “All” shows them.`;
    },
  };
  const views = [
    causesView(report, page),
    ...[...document.querySelectorAll(".matrix")].map((table) => matrixView(table, page)),
    listView(report, page),
  ];

  function selectFor(someState) {
    const filters = radios.map(({ value }) => value);
    return select(report, someState, filters);
  }

  function go(changes, write = address.push) {
    leftAt.set(address.of(state), scrollY);
    write((state = { ...state, ...changes }));
    draw();
  }

  function draw() {
    selection = selectFor(state);
    drawControls();
    for (const view of views) view(selection, state);
  }

  function drawControls() {
    const { picked, offered, show, hasTarget } = selection;
    controls.target.value = report.targets[picked[0]] ?? "";
    controls.versus.value = report.targets[picked[1]] ?? "";
    controls.versus.hidden = !picked.length || report.targets.length < 2;
    for (const option of controls.versus.options) option.disabled = option.index === picked[0] + 1;
    for (const radio of radios) radio.parentNode.hidden = !offered.includes(radio.value);
    controls.show.value = show;
    if (controls.q.value !== (state.q ?? "")) controls.q.value = state.q ?? "";
    for (const row of document.querySelectorAll(".targets li")) {
      row.hidden = !hasTarget(Number(row.dataset.target));
    }
  }

  function goTo(section) {
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  }

  /** Scrolls to what an address is about. */
  function reveal() {
    const lastOpen = (list) => [...byId(list).querySelectorAll("[open]")].at(-1);
    const isList = selection.scope || state.q || isAboutTheList(selection.show);
    const places = [
      state.open && lastOpen("list"),
      isList && byId("results"),
      state.why && lastOpen("cause-list"),
    ];
    places.find(Boolean)?.scrollIntoView();
  }

  const isAboutTheList = (show) => ["unjudged", "changed", "different"].includes(show);

  function pickTargets(target, versus) {
    const isPair = target && versus && target !== versus;
    const kept = state.show === "different" ? null : state.show;
    const changes = { target, versus: isPair && versus, show: isPair ? "different" : kept };
    go({ ...NEW_LIST, ...WIDE, why: null, ...changes });
  }

  function onInput({ target: { name, value } }) {
    const wasAtTheList = byId("results").getBoundingClientRect().top < innerHeight / 2;
    if (name === "q")
      go({ ...NEW_LIST, q: value }, state.q && value ? address.replace : address.push);
    else if (name === "show") go({ ...NEW_LIST, why: null, show: value !== "all" && value });
    else pickTargets(controls.target.value, controls.versus.value);
    if (wasAtTheList || name === "q" || isAboutTheList(selection.show)) {
      byId("results").scrollIntoView();
    }
  }

  function onClick(event) {
    const { target } = event;
    const anchor = target.closest("a[href^='#']");
    if (anchor && !event.ctrlKey && !event.metaKey) {
      // Followed as a link, it would take the state's place in the address.
      event.preventDefault();
      goTo(Object.assign(byId(anchor.hash.slice(1)), { tabIndex: -1 }));
    } else if (target.closest(".pick")) {
      pickTargets(report.targets[target.closest("li").dataset.target]);
      scrollTo(0, 0);
      controls.target.focus();
    } else if (target.id === "list-changes") {
      go({ ...NEW_LIST, ...WIDE, target: null, versus: null, q: null, why: null, show: "changed" });
      goTo(byId("results"));
    } else if (target.id === "clear") {
      page.widen();
      goTo(byId("results"));
    }
  }

  function measureBar() {
    document.documentElement.style.setProperty("--bar", `${form.offsetHeight}px`);
  }

  document.addEventListener("click", onClick);
  form.addEventListener("change", (event) => event.target !== controls.q && onInput(event));
  controls.q.addEventListener("input", onInput);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    goTo(byId("results"));
  });
  new ResizeObserver(measureBar).observe(form);
  address.follow((read) => {
    if (state && address.of(read) === address.of(state)) return drawControls();
    state = read;
    draw();
    measureBar();
    if (leftAt.has(address.of(state))) scrollTo(0, leftAt.get(address.of(state)));
    else reveal();
  });
});
