"""Reading and writing the result file."""

import json
from pathlib import Path

from pydantic import ValidationError

from reports.causes import summarised
from reports.results import FORMAT, Origin, Results
from reports.tally import section
from reports.text import json_line

_ORIGINS: dict[str, Origin] = {
    "generated": "generated",
    "exhaustive": "generated",
    "remembered": "generated",
    "found": "shrunk",
}


class BadResults(ValueError):
    """A result file cannot be used. The message gives the file, the place and the cause."""


def dumps(results: Results) -> str:
    runs = [run.model_copy(update={"causes": summarised(run)}) for run in results.runs]
    return json_line(Results(runs=runs).model_dump()) + "\n"


def load(path: Path) -> Results:
    document = _parse(path)
    if not isinstance(document, dict) or not {"format", "runs"} & document.keys():
        raise BadResults(f'{path}: not a result file: it has no "format" and no "runs"')
    stated = document.get("format")
    if isinstance(stated, int) and stated > FORMAT:
        raise BadResults(
            f"{path}: format {stated} is newer than format {FORMAT}, which this loopspec reads; "
            "upgrade loopspec"
        )
    try:
        return _with_origins(Results.model_validate(document))
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in first["loc"])
        raise BadResults(f"{path}: {place.lstrip('.')}: {first['msg']}") from None


def _with_origins(results: Results) -> Results:
    """In a file that has no `origin` keys, only the folder in a name tells what `fuzz` made."""
    for run in results.runs:
        for result in run.results:
            if "origin" not in result.model_fields_set:
                result.origin = _ORIGINS.get(section(result.name))
    return results


def _parse(path: Path) -> object:
    try:
        content = path.read_bytes()
        return json.loads(content)
    except OSError as error:
        raise BadResults(f"{path}: {error.strerror}") from None
    except RecursionError:
        raise BadResults(f"{path}: not a result file: it is nested too deeply") from None
    except ValueError as error:
        raise BadResults(f"{path}: {_why_not_json(content, error)}") from None


def _why_not_json(content: bytes, error: ValueError) -> str:
    if not content.strip():
        return "the file is empty; was the run that wrote it stopped?"
    if isinstance(error, json.JSONDecodeError):
        # What is left is at most one unfinished token.
        rest = error.doc[error.pos :].strip()
        unfinished = error.msg.startswith("Unterminated") or not set(rest) & set(',:"[]{}')
        if not (unfinished and error.doc.lstrip().startswith("{") and error.msg != "Extra data"):
            return f"line {error.lineno}, column {error.colno}: not JSON: {error.msg}"
    elif not isinstance(error, UnicodeDecodeError) or error.end < len(content):
        return f"not JSON: {error}"
    return f"the file is cut short after {len(content):,} bytes; copy it again or repeat the run"
