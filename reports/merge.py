"""Several result files as one: a run for each target and version, a result for each program."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from reports.results import Result, Results, Seen, TargetRun, VerdictName
from reports.tally import STANDINGS, is_judged, is_unsettled, standing


def merge(files: Iterable[Results]) -> Results:
    shards: dict[tuple[str, str], list[TargetRun]] = defaultdict(list)
    for results in files:
        for run in results.runs:
            if run not in shards[run.target, run.version]:
                shards[run.target, run.version].append(run)
    return Results(runs=[_merge_runs(runs) for runs in shards.values()])


def _merge_runs(runs: list[TargetRun]) -> TargetRun:
    programs = _programs(result for run in runs for result in run.results)
    problems = [problem for run in runs for problem in run.problems]
    problems += [
        f"{name} is listed as a known failure, but passed in one of the merged runs."
        for name, copies in programs.items()
        if {"known", "unexpected"} <= set(map(standing, copies))
    ]
    seeds = {run.seed for run in runs} - {None}
    return runs[0].model_copy(
        update={
            "results": [_most_serious(name, copies) for name, copies in programs.items()],
            "unlisted": dict(sum((Counter(run.unlisted) for run in runs), Counter())),
            "rules": list({rule.name: rule for run in runs for rule in run.rules}.values()),
            "problems": list(dict.fromkeys(problems)),
            "notes": list(dict.fromkeys(note for run in runs for note in run.notes)),
            "left_out": list(dict.fromkeys(name for run in runs for name in run.left_out)),
            "interrupted": any(run.interrupted for run in runs),
            "seed": seeds.pop() if len(seeds) == 1 else None,
            "started": min((run.started for run in runs if run.started), default=0),
            "ended": max(run.ended for run in runs),
            "os": ", ".join(dict.fromkeys(run.os for run in runs if run.os)),
        }
    )


def _programs(results: Iterable[Result]) -> dict[str, list[Result]]:
    """The copies of each program. Two programs with one name, as from two seeds, both stay."""
    copies = defaultdict(list)
    for result in results:
        copies[result.name, result.program].append(result)
    taken = {name for name, _ in copies}
    numbers: Counter[str] = Counter()
    named: dict[str, list[Result]] = {}
    for (name, _), same in copies.items():
        unique = name
        while unique in named or (unique != name and unique in taken):
            numbers[name] += 1
            unique = f"{name} ({numbers[name] + 1})"
        named[unique] = same
    return named


def _most_serious(name: str, copies: list[Result]) -> Result:
    worst = min(copies, key=lambda result: STANDINGS.index(standing(result)))
    if len(copies) == 1:
        return worst if worst.name == name else worst.model_copy(update={"name": name})
    counts: Counter[tuple[tuple[str, ...], VerdictName]] = Counter()
    for result in copies:
        if is_judged(result) or is_unsettled(result):
            for seen in result.seen or [Seen(log=result.log, count=1, verdict=result.verdict)]:
                counts[tuple(seen.log), seen.verdict] += seen.count
    orders = [
        Seen(log=list(log), count=number, verdict=verdict)
        for (log, verdict), number in counts.most_common()
    ]
    repeated = len(orders) > 1 or any(result.seen for result in copies)
    return worst.model_copy(update={"name": name, "seen": orders if repeated else []})
