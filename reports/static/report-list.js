// The results, a page at a time.

function listView({ targets }, page) {
  const PAGE = 50;
  const folds = new Folds(byId("list"), (open) => page.note({ open }));

  function item(result, number, { others, show, picked, listed, scope }) {
    const { key, name, title, reason, change, cause } = result;
    const other = others.get(result);
    const isPair = show === "different";
    const pair = () => picked.map((target) => (target === result.target ? result : other));
    const named = ({ standing, label, target }) => ({
      standing,
      label: `${targets[target]}: ${label}`,
    });
    const why = isFailure(result) ? cause.title : !isJudged(result) && reason;
    const whose = isPair && why ? `${targets[result.target]}: ` : "";
    return {
      key,
      isOpen: number === 0 && (listed.length === 1 || (scope && isFailure(result))),
      summary: [
        ...(isPair ? pair().map(named) : [result]).map(detail.verdictTag),
        element(
          "span.name",
          name,
          title && element("small", prose(title)),
          why && element("small.why", whose, prose(why)),
        ),
        change && element(`span.tag.change.${change.tone}`, change.label),
        !isPair && targets.length > 1 && element("span.target", targets[result.target]),
      ],
      content: () => [detail.of(result, targets, other)],
    };
  }

  function count({ listed, scope, picked, show }, query) {
    const whose = scope ? [scope.target] : picked;
    const joint = { section: "in", rule: "under the rule", cause: "with the cause" };
    return [
      counted(listed.length, show === "different" ? "difference" : "result"),
      whose.length && `for ${whose.map((number) => targets[number]).join(" and ")}`,
      scope && `${joint[scope.kind]} ${scope.name}`,
      query?.trim() && `matching “${query.trim()}”`,
      !["all", "different"].includes(show) && `(only “${page.filterName()}”)`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  function differences({ picked, own, others }) {
    const firsts = own.filter((result) => result.target === picked[0]);
    const pairs = firsts.map((result) => [result, others.get(result)]);
    const judged = pairs.filter((pair) => pair[1] && pair.every(isJudged));
    const different = judged.filter((pair) => differ(...pair));
    const number = (...failures) =>
      different.filter((pair) => pair.every((each, at) => isFailure(each) === failures[at])).length;
    const [one, other] = picked.map((target) => targets[target]);
    const parts = [
      [number(false, true), `only ${one} passes`],
      [number(true, false), `only ${other} passes`],
      [number(true, true), "both fail, with different logs"],
      [number(false, false), "both pass, with different logs"],
    ].flatMap(([many, what]) => (many ? [`${many} that ${what}`] : []));
    const alone = own.filter(isJudged).length - 2 * judged.length;
    return (
      `Of ${counted(judged.length, "program")} judged on both, ${one} and ${other} differ on ` +
      (parts.length ? `${different.length}: ${parts.join("; ")}.` : "none.") +
      (alone ? ` Judged on only one of them: ${alone}.` : "")
    );
  }

  byId("more").addEventListener("click", () => {
    const before = byId("list").childElementCount;
    page.redraw({ rows: before + PAGE });
    folds.focus(before);
  });

  return (selection, state) => {
    const { listed, scope, picked } = selection;
    // An address may open a result that has moved down since, in a later report.
    const open = new Set(state.open?.split(","));
    const last = listed.findLastIndex(({ key }) => open.has(key));
    const shown = listed.slice(0, Math.max(Number(state.rows) || 0, PAGE, last + 1));
    folds.show(
      shown.map((result, number) => item(result, number, selection)),
      state.open,
    );
    const left = listed.length - shown.length;
    byId("more").hidden = !left;
    byId("more").textContent = `Show more (${left.toLocaleString("en")} left)`;
    byId("count").textContent = count(selection, state.q);
    byId("clear").hidden = !scope;
    byId("clear").textContent = `Show every ${scope?.kind}`;
    byId("differences").hidden = picked.length < 2;
    if (picked.length === 2) byId("differences").textContent = differences(selection);
  };
}
