"""A shrunk failure, and the scenario that keeps it."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import spec_model
from conformance import scenario
from conformance.diagnosis.effort import text_of
from conformance.files.inputs import write_text
from conformance.generate.tree import Tree, render
from conformance.scenario import Scenario
from reports.results import Result
from reports.text import file_names

FOLDER = "found"
_MOST_ORDERS_KEPT = 24


@dataclass(frozen=True)
class Finding:
    """A failing program, as small as it has been made."""

    cause: str
    tree: Tree
    result: Result

    @property
    def name(self) -> str:
        """Tells programs apart, so that no later run overwrites a scenario with another."""
        digest = sha256(text_of(render(self.tree)).encode()).hexdigest()[:6]
        return f"{file_names([self.cause])[0]}-{digest}"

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
