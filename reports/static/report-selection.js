// Which results a state of the page stands for.

/** What a cell or a cause can narrow the list to: the names of this kind that a result is under. */
const SCOPES = {
  section: (result) => [result.section],
  rule: (result) => result.rules ?? [],
  cause: (result) => (result.cause ? [result.cause.title] : []),
};

/** Whatever a state names and this report lacks, as an address from another may, is ignored. */
function select(report, state, filters) {
  const [target, versus, of] = [state.target, state.versus, state.of].map((label) =>
    report.targets.indexOf(label),
  );
  const picked = target < 0 ? [] : [...new Set([target, versus])].filter((number) => number >= 0);
  const isPair = picked.length === 2;
  const offered = filters.filter((name) => name !== "different" || isPair);
  const show = offered.includes(state.show) ? state.show : "all";
  const hasTarget = (number) => !picked.length || picked.includes(number);

  const own = report.results.filter((result) => hasTarget(result.target));
  const others = isPair ? counterparts(own) : new Map();
  const shown = own.filter(
    {
      all: () => true,
      failures: isFailure,
      unexpected: failsTheRun,
      unjudged: (result) => !isJudged(result),
      changed: (result) => result.change,
      different: (result) => differ(result, others.get(result)),
    }[show],
  );

  const kind = of >= 0 && Object.keys(SCOPES).find((each) => state[each]);
  const scope = kind ? { kind, name: state[kind], target: of } : null;
  const inScope = (result) => result.target === of && SCOPES[kind](result).includes(scope.name);
  let listed = search(scope ? shown.filter(inScope) : shown, state.q ?? "", report.targets);
  if (show === "different") listed = oneOfEachPair(listed, others);
  return { picked, offered, show, hasTarget, own, others, shown, scope, listed };
}

/** For each result of two targets, the other's result of the same program. */
function counterparts(results) {
  const [byName, others] = [new Map(), new Map()];
  for (const result of results) {
    const other = byName.get(result.name);
    if (other?.program === result.program) others.set(result, other).set(other, result);
    byName.set(result.name, result);
  }
  return others;
}

function differ(one, other) {
  if (!other || !isJudged(one) || !isJudged(other)) return false;
  const printed = ({ log = [] }) => JSON.stringify(log);
  return isFailure(one) !== isFailure(other) || printed(one) !== printed(other);
}

/** Those that only one of the targets passes come first. */
function oneOfEachPair(results, others) {
  const kept = new Set();
  for (const result of results) if (!kept.has(others.get(result))) kept.add(result);
  const isSplit = (result) => isFailure(result) !== isFailure(others.get(result));
  return [...kept].sort((a, b) => isSplit(b) - isSplit(a));
}
