"""Which scenarios a run is about."""

from collections.abc import Sequence
from pathlib import Path

from conformance.files.inputs import BadInput, did_you_mean
from conformance.scenario import SHIPPED, Scenario, load_all
from conformance.suite.judge import profile_of
from conformance.targets.base import Target
from spec_model.errors import BadProgram
from spec_model.limits import Limits


def gather(paths: Sequence[Path]) -> list[Scenario]:
    """The scenarios in some files and folders, or else the shipped ones."""
    named: dict[str, Scenario] = {}
    for scenario in [each for path in paths or [SHIPPED] for each in load_all(path)]:
        other = named.setdefault(scenario.name, scenario)
        if other.path and scenario.path and not other.path.samefile(scenario.path):
            raise BadInput(
                f"{other.path} and {scenario.path} are both called {scenario.name!r}; "
                "rename one, or give a folder that holds both"
            )
    return list(named.values())


def choose(scenarios: list[Scenario], texts: Sequence[str], host: str | None) -> list[Scenario]:
    """Those for `host` that one of `texts` names: by their whole name, or else by part of it."""
    if host and not (scenarios := [each for each in scenarios if each.host == host]):
        raise BadInput(f"none of the scenarios is for the {host} host")
    names = {each.name for each in scenarios}
    chosen = set() if texts else names
    for text in texts:
        found = {text} & names or {name for name in names if text.lower() in name.lower()}
        if not found:
            raise BadInput(f"no scenario has {text!r} in its name{did_you_mean(text, names)}")
        chosen |= found
    return [each for each in scenarios if each.name in chosen]


def is_left_out(scenario: Scenario, target: Target) -> bool:
    """Whether a scenario is for another kind of target: one with another host, or one that reads
    more. A user's own that the target cannot read stays in, so that its result names the line."""
    if scenario.host not in target.hosts:
        return True
    return bool(target.cannot_read(scenario.program)) and scenario.shipped


def reject_bad_programs(scenarios: Sequence[Scenario], limits: Limits) -> None:
    """Raise `BadInput` for a syntax error in a user's scenario before any target is started."""
    for scenario in scenarios:
        try:
            if not scenario.shipped:
                profile_of(scenario.program, limits)
        except BadProgram as error:
            raise scenario.blame(error) from None
