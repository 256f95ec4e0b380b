"""The published JSON Schemas. `python -m conformance.cli.schemas DIR` writes them."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from conformance.scenario import ScenarioFile
from reports.folder import write_every
from reports.results import Results


def schemas() -> dict[str, str]:
    """Each schema's text, by file name."""
    return {
        "results.schema.json": _schema(Results, "loopspec result file"),
        "scenario.schema.json": _schema(ScenarioFile, "loopspec scenario"),
    }


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        """A title would only repeat the key."""
        return False


def _schema(model: type[BaseModel], title: str) -> str:
    head = {"$schema": _Untitled.schema_dialect, "$comment": "Written by loopspec."}
    body = model.model_json_schema(schema_generator=_Untitled) | {"title": title}
    return json.dumps(head | body, indent=2) + "\n"


if __name__ == "__main__":
    write_every({Path(sys.argv[1], name): text for name, text in schemas().items()})
