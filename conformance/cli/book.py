"""`loopspec book`: the scenarios as a static site."""

from contextlib import closing
from pathlib import Path

import click

from conformance import scenario
from conformance.cli import options
from conformance.cli.report import out_option, read_results
from conformance.cli.schemas import schemas
from conformance.cli.terminal import progress
from conformance.cli.text import printable
from conformance.files.inputs import unwritable
from conformance.suite import book
from reports.book import site
from reports.text import count


@click.command("book")
@click.argument("paths", metavar="[RESULTS]...", type=options.PATH, nargs=-1)
@out_option("book")
@click.option(
    "--scenarios",
    type=options.PATH,
    metavar="PATH",
    help="A scenario, or a folder of them, in place of the shipped suite.",
)
@click.option(
    "--jobs", "-j", type=click.IntRange(min=1), default=1, metavar="N", help="Use N processes."
)
def command(paths: tuple[Path, ...], out: Path, scenarios: Path | None, jobs: int) -> None:
    """Build the book of edge cases, a static site.

    With RESULTS, each page also shows what those implementations printed.
    """
    results = read_results(paths)
    suite = scenario.load_all(scenarios)
    with progress() as bar, closing(book.cases(suite, jobs)) as ready:
        cases = list(bar.track(ready, total=len(suite), description="Tracing"))
    published = {f"schemas/{name}": text for name, text in schemas().items()}
    try:
        front = site.write(book.gather(cases, results), out, published)
    except OSError as error:
        raise unwritable(error, out) from None
    click.echo(f"A book of {count(len(cases), 'edge case')}: {printable(str(front))}")
