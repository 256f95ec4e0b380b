"""Every report of a run, in one folder."""

import logging
import os
from pathlib import Path

from reports import badge, junit, markdown, matrix, storage, upstream, wpt
from reports.compare import Comparison
from reports.excerpts import excerpted
from reports.folder import write_beside
from reports.merge import merge
from reports.results import Results
from reports.tally import labels
from reports.text import file_names

RESULT_FILE = "results.json"
CAUSES = "causes"


def write_results(results: Results, directory: Path) -> Path:
    return write_beside({directory / RESULT_FILE: storage.dumps(results)})[0]


def write_reports(
    results: Results, directory: Path, comparison: Comparison | None = None
) -> list[Path]:
    """Returns the paths, the HTML report first."""
    results = Results(runs=[excerpted(run) for run in merge([results]).runs])
    page = matrix.render(results, comparison)
    if comparison:
        results = comparison.charged(results)
    files = {
        "report.html": page,
        "junit.xml": junit.render(results),
        "summary.md": markdown.summary(results, comparison),
        "table.md": markdown.table(results),
    }
    for stem, run in zip(file_names(labels(results.runs)), results.runs, strict=True):
        files[f"wptreport/{stem}.json"] = wpt.render(run)
        files[f"badges/{stem}.json"] = badge.endpoint(run)
        files[f"badges/{stem}.svg"] = badge.svg(run)
        for name, text in upstream.files(run).items():
            files[f"{CAUSES}/{stem}/{name}"] = text
    paths = write_beside({directory / name: text for name, text in files.items()})
    if step_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        _append_summary(Path(step_summary), results, comparison)
    return paths


def _append_summary(path: Path, results: Results, comparison: Comparison | None) -> None:
    try:
        with path.open("ab") as file:
            gap = "\n\n" if file.tell() else ""
            room = markdown.STEP_SUMMARY_LIMIT - file.tell() - len(gap)
            if text := markdown.summary(results, comparison, room):
                file.write((gap + text).encode())
    except OSError as error:
        # A container often inherits the variable without the file. That must not fail the run.
        logging.getLogger(__name__).warning("GITHUB_STEP_SUMMARY was not written: %s", error)
