"""FILE, as `orders`, `check`, `explain` and `run` take it."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urljoin, urlsplit

import click

from conformance.cli import options
from conformance.cli.text import printable
from conformance.files.inputs import STDIN, BadInput, bad_file, read_text
from reports.text import clip, count
from spec_model.answers import Uncaught
from spec_model.errors import BadProgram
from spec_model.folder import Folder
from spec_model.overrides import Override
from spec_model.program import BrowserName, HostName, Program, Response

if TYPE_CHECKING:
    from conformance.scenario import Scenario

_ERRORS_SHOWN = 10
_COMPILED = {
    ".ts": ("TypeScript", ".js"),
    ".tsx": ("TypeScript", ".js"),
    ".mts": ("TypeScript", ".mjs"),
    ".cts": ("TypeScript", ".cjs"),
    ".jsx": ("JSX", ".js"),
}
"""A source's language, and the extension of what it compiles to."""


@dataclass(frozen=True)
class Subject:
    """The program in FILE."""

    path: Path
    program: Program
    scenario: "Scenario | None" = None
    inputs: tuple[Path, ...] = ()
    """Every file that was read for it."""

    @property
    def browser(self) -> BrowserName | None:
        """With --as: whose departures and features apply."""
        return self.program.browser

    @property
    def overrides(self) -> tuple[Override, ...]:
        if not self.browser:
            return ()
        from conformance.diagnosis.browser_model import overrides_of

        return overrides_of(self.browser)

    @property
    def name(self) -> str:
        return "program" if self.path == STDIN else self.path.stem

    def uncaught(self, errors: Sequence[Uncaught]) -> list[str]:
        """A sentence or two about each error, and about the rest if there are many."""
        own = "page" if self.program.page else "script"
        sentences = []
        for error in errors[:_ERRORS_SHOWN]:
            file = error.file or (f"the {own}" if self.scenario else "")
            place = f" on line {error.line}{file and f' of {file}'}" if error.line else ""
            what = clip(": ".join(filter(None, [error.name, error.message])), 300)
            hint = f"{'' if what.endswith('.') else '.'} {error.hint}" if error.hint else ""
            sentences.append(f"Uncaught{place}: {what}{hint}")
        more = len(errors) - _ERRORS_SHOWN
        return sentences + ([f"And {count(more, 'more uncaught error')}."] if more > 0 else [])

    def missing_files(self) -> str:
        """A sentence about those that the program has asked for in vain, if any."""
        files = self.program.files
        if not (isinstance(files, Folder) and files.missing):
            return ""
        names = clip(", ".join(f"/{name}" for name in files.missing), 300)
        return f"Not found in {files.root}: {names}. If / stands for another folder, give --root."

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn a fault in the program into a message about its file."""
        try:
            yield
        except BadProgram as error:
            if self.scenario:
                raise self.scenario.blame(error) from None
            raise bad_file(self.path, error.cause, error.line, error.column) from None


def _load(
    path: Path,
    host: HostName | None,
    body: Path | None,
    clicks: Sequence[str],
    responses: Mapping[str, Path],
    browser: BrowserName | None,
    root: Path | None,
) -> Subject:
    scenario = None
    if path != STDIN and not path.suffix:
        from conformance.scenario import locate

        path = locate(path)
    suffix = path.suffix.lower()
    if suffix == ".toml":
        from conformance.scenario import load

        scenario = load(path)
        program = scenario.program
    elif suffix in (".html", ".htm"):
        program = Program(read_text(path), page=True)
    elif suffix in _COMPILED:
        raise bad_file(path, _needs_compiling(path))
    else:
        node = suffix in (".mjs", ".cjs")
        program = Program(read_text(path), host="node" if node else "html", module=suffix == ".mjs")
        if program.script.lstrip().startswith("```"):  # As JavaScript, a template that throws.
            raise bad_file(path, "this starts with a Markdown fence; remove the ``` lines")
    program = replace(
        program,
        host=host or program.host,
        html=read_text(body) if body else program.html,
        clicks=tuple(clicks) or program.clicks,
        responses={
            **program.responses,
            **{url: Response(body=read_text(file)) for url, file in responses.items()},
        },
        browser=browser,
    )
    if program.module and program.host != "node":
        tag = f'<script type="module" src="{quote(path.name)}"></script>'
        raise bad_file(path, f"for a browser's order, give a page that loads this module: {tag}")
    if program.page and body:
        raise bad_file(path, "a page has its own markup, so it takes no --html-body")
    if scenario and root:
        raise bad_file(path, "a scenario has its own [files], so it takes no --root")
    if program.host == "node" and (program.html or program.clicks or program.page):
        raise bad_file(path, "the Node host has no page, so it takes no markup and no clicks")
    if program.host == "node" and (responses or browser or root):
        option = f"--as {browser}" if browser else "--root" if root else "--response"
        raise bad_file(path, f"{option} needs a page, and the Node host has none")
    if program.host == "html" and not scenario:
        program = _in_its_folder(program, path, root)
    inputs = [path, *filter(None, [body]), *responses.values()]
    return Subject(path, program, scenario, tuple(inputs))


def _in_its_folder(program: Program, path: Path, root: Path | None) -> Program:
    if path == STDIN:
        return replace(program, files=Folder(root)) if root else program
    place = path.parent.resolve() / path.name
    folder = Folder(root or place.parent)
    if not place.is_relative_to(folder.root):
        raise bad_file(path, f"this is not inside --root {root}")
    name = place.relative_to(folder.root).as_posix()
    if not program.page:  # Its page is taken to be the folder's index.
        name = name.removesuffix(path.name)
    return replace(program, files=folder, path=name)


def _responses(ctx: click.Context, param: click.Parameter, texts: Sequence[str]) -> dict[str, Path]:
    """Only the path of a URL picks a response, so a whole URL may be given too."""
    files: dict[str, Path] = {}
    for text in texts:
        url, _, file = text.rpartition("=")
        if not (url and file):
            raise click.BadParameter(f"{text!r} is not PATH=FILE, such as /data=data.json")
        try:
            path = urlsplit(urljoin("http://page/", url)).path or "/"
        except ValueError as error:
            raise click.BadParameter(f"{url!r} is not a URL or its path: {error}") from None
        if files.setdefault(path, Path(file)) != Path(file):
            raise click.BadParameter(f"{path} has two files; its host and query do not count")
    return files


def _needs_compiling(path: Path) -> str:
    language, suffix = _COMPILED[path.suffix.lower()]
    # A name that starts with a dash would be taken for an option.
    source = f"./{path}" if str(path).startswith("-") else str(path)
    output = path.with_suffix(f".out{suffix}")
    node = ["--platform=node", f"--format={'esm' if suffix == '.mjs' else 'cjs'}"]
    flags = ["--bundle", *(node if suffix != ".js" else ["--format=esm"]), f"--outfile={output}"]
    command = shlex.join(["npx", "esbuild", source, *flags])
    return f"{language} needs compiling first. Give the file that this writes: {command}"


def subject(command: options.Command) -> options.Command:
    """Add FILE and the options that go with it, and pass the command `subject: Subject`.

    It also takes in `options.as_browser`, if the command has that.
    """

    @wraps(command)
    def with_subject(
        file: Path,
        host: HostName | None,
        html_body: Path | None,
        clicks: Sequence[str],
        responses: Mapping[str, Path],
        root: Path | None,
        browser: BrowserName | None = None,
        **rest: Any,
    ) -> Any:
        if [file, html_body, rest.get("log"), *responses.values()].count(STDIN) > 1:
            raise BadInput("only one file can be read from standard input")
        loaded = _load(file, host, html_body, clicks, responses, browser, root)
        try:
            with loaded.blamed():
                return command(subject=loaded, **rest)
        finally:
            if note := loaded.missing_files():
                click.echo(printable(note), err=True)

    decorators: list[Callable[[options.Command], options.Command]] = [
        click.option(
            "--root",
            type=click.Path(exists=True, file_okay=False, path_type=Path),
            metavar="DIR",
            help='The folder that "/" stands for, outside which nothing is read. '
            "By default, the one that FILE is in.",
        ),
        click.option(
            "--response",
            "responses",
            metavar="PATH=FILE",
            multiple=True,
            callback=_responses,
            help="A request for this URL path is answered with the text in FILE. Repeatable.",
        ),
        click.option(
            "--click",
            "clicks",
            metavar="SELECTOR",
            multiple=True,
            help="A user clicks this element after the script. Repeat it for more clicks.",
        ),
        click.option(
            "--html-body", type=options.PATH, metavar="FILE", help="The markup of the page's body."
        ),
        options.host,
        click.argument("file", type=options.PATH),
    ]
    for decorate in decorators:
        decorate(with_subject)
    return with_subject
