"""Why a program failed, and the scenario that keeps a shrunk failure."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

import spec_model
from conformance import scenario
from conformance.files.inputs import write_text
from conformance.generate.tree import Tree, render, walk
from conformance.scenario import Scenario
from conformance.suite.judge import Settings
from conformance.suite.known import FAILING
from reports.results import Result
from reports.text import file_names

FOLDER = "found"
_MOST_ORDERS_KEPT = 24
_EXAMPLES_PER_RULE = 3


class Cause(NamedTuple):
    """A departure that explains a failure; or else the rule that it breaks; or else its verdict."""

    kind: Literal["departure", "rule", "verdict"]
    name: str


def causes(result: Result) -> list[Cause]:
    if result.verdict not in FAILING:
        return []
    if result.diagnosis:
        return [Cause("departure", departure.name) for departure in result.diagnosis]
    return [Cause("rule", result.rule.name) if result.rule else Cause("verdict", result.verdict)]


def is_excused(cause: Cause, settings: Settings) -> bool:
    excused = settings.known.excused_departures(settings.strict)
    return cause.kind == "departure" and cause.name in excused


@dataclass(frozen=True)
class Finding:
    """A failing program, as small as it has been made so far."""

    cause: Cause
    origin: tuple[int, int]
    """The number of the program that it was shrunk from, and of the attempt on that program."""
    tree: Tree
    result: Result

    @property
    def name(self) -> str:
        """Tells programs apart, so that no later run overwrites a scenario with another."""
        digest = sha256(self.result.script.encode()).hexdigest()[:6]
        return f"{file_names([self.cause.name])[0]}-{digest}"

    def save(self, path: Path, origin: str) -> None:
        """Write the scenario. `origin` is a sentence on how it was found."""
        program, result = render(self.tree), self.result
        orders = spec_model.orders(program, limit=_MOST_ORDERS_KEPT)
        # Without a wrong line, the log is not what is wrong: the target hung or broke its contract.
        rejected = [result.log] if result.line else []
        kept = Scenario.of(
            program,
            title=result.rule.text if result.rule else "The target runs the program to its end",
            why=" ".join([result.reason, *(each.text for each in result.diagnosis), origin]),
            spec=[result.rule.url] if result.rule else [],
            permitted=orders.orders if orders.complete else [],
            late=[result.log] if result.verdict == "late" else [],
            forbidden=rejected if result.verdict == "fail" else [],
        )
        write_text(path, scenario.dumps(kept))


def may_be_another_fault(cause: Cause, tree: Tree, findings: Iterable[Finding]) -> bool:
    """Whether a failure may be a fault that none of `findings` shows.

    A departure is one fault. A rule can be broken in several ways that no departure names, so a
    failure that lacks an ingredient of each example so far is another example.
    """
    examples = [finding.tree for finding in findings if finding.cause == cause]
    if len(examples) >= (_EXAMPLES_PER_RULE if cause.kind == "rule" else 1):
        return False
    forms = {node.form for node in walk(tree)}
    return not any(all(node.form in forms for node in walk(example)) for example in examples)
