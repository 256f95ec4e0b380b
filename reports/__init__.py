"""Result and trace documents in; pages, badges and CI reports out. Runs nothing."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reports.results import Results


def write_all(results: "Results", directory: Path) -> list[Path]:
    """Write results.json and every report, and add the summary to GITHUB_STEP_SUMMARY.

    Returns the paths: the result file first, then the HTML report, then the rest.
    Raises OSError if the directory cannot be written.
    """
    # Imported here, so that code which only makes results does not load the template engine.
    from reports import bundle

    return [bundle.write_results(results, directory), *bundle.write_reports(results, directory)]
