import json
from pathlib import Path

import pytest
import tomli
from jsonschema import Draft202012Validator
from made_up_results import every_standing

from conformance.cli.schemas import schemas
from conformance.scenario import SHIPPED
from reports import storage

PUBLISHED = Path(__file__).parents[2] / "schemas"


def published(name):
    return json.loads((PUBLISHED / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", schemas())
def test_the_published_schema_is_current(name):
    Draft202012Validator.check_schema(published(name))
    remedy = "python -m conformance.cli.schemas schemas"
    assert published(name) == json.loads(schemas()[name]), remedy


def test_the_result_schema_takes_what_is_written_and_no_other_verdict():
    validator = Draft202012Validator(published("results.schema.json"))
    document = json.loads(storage.dumps(every_standing()))
    validator.validate(document)
    document["runs"][0]["results"][0]["verdict"] = "ok"
    assert not validator.is_valid(document)


def test_the_scenario_schema_takes_the_suite_and_no_mistyped_key():
    validator = Draft202012Validator(published("scenario.schema.json"))
    for path in SHIPPED.rglob("*.toml"):
        validator.validate(tomli.loads(path.read_text(encoding="utf-8")))
    assert not validator.is_valid({"script": "", "permited": []})
    assert not validator.is_valid({"title": "no script"})
