"""The book's pages. Every link is relative, so it reads from disk as well as from a server."""

import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

from reports import matrix, pages, viewer
from reports.book import printed
from reports.book.documents import AlgorithmListing, Book, Case, Deviation, Exhibit, StepListing
from reports.book.titles import Titles
from reports.folder import write_every
from reports.tally import section
from reports.text import file_names

INTRODUCTORY = ("basics", "tutorials")
READING_ORDER = (
    *INTRODUCTORY,
    "processing-model",
    "task-queues",
    "microtask-checkpoint",
    "running-script",
    "timers",
    "promises",
    "async-functions",
    "async-generators",
    "events",
)
"""The sections that come first. The others follow by name, and then Node's."""

_TITLES = {"webidl": "Web IDL", "xhr": "XMLHttpRequest"}


def write(book: Book, directory: Path, extras: dict[str, str] | None = None) -> Path:
    """Write the site, with `extras` (text by relative path) in it. Returns the front page."""
    files = render(book) | (extras or {})
    write_every({directory / name: text for name, text in files.items()})
    return directory / "index.html"


def render(book: Book) -> dict[str, str]:
    """Each file's text, by its path in the site."""
    cases = sorted(book.cases, key=_place)
    sections = defaultdict(list)
    for case in cases:
        sections[section(case.name)].append(case)
    places = {case.name: viewer.places(case.trace) if case.trace else {} for case in cases}
    reached_by = {
        step.id: reaching
        for algorithm in book.algorithms
        for step in algorithm.steps
        if (reaching := _reaching(algorithm, step, cases, places))
    }
    chapters = defaultdict(list)
    for algorithm in book.algorithms:
        chapters[_chapter(algorithm)].append(algorithm)
    case_pages = _pages("cases", [case.name for case in cases])
    chapter_pages = _pages("transcription", list(chapters))
    seen = printed.by_case(book)
    titles = _titles(book)
    programs = {case.name: case.program for case in cases}

    def page(path: str, template: str, **values: object) -> tuple[str, str]:
        return path, pages.render(
            f"book/{template}.html",
            root="../" * path.count("/"),
            book=book,
            cases=cases,
            sections=sections,
            chapters=chapters,
            reached_by=reached_by,
            case_pages=case_pages,
            chapter_pages=chapter_pages,
            places=places,
            programs=programs,
            seen=seen,
            titles=titles,
            **values,
        )

    files = [
        ("book.css", pages.static("base.css", "viewer.css", "book.css")),
        (
            "book.js",
            pages.static("dom.js", "address.js", "viewer*.js", "book-search.js", "book.js"),
        ),
        page("index.html", "index", introductory=INTRODUCTORY),
        page("claims.html", "claims"),
        page("departures.html", "departures", departing=_departing(cases)),
        page("web-platform-tests.html", "web-platform-tests"),
        page("transcription.html", "transcription"),
    ]
    for before, case, after in zip([None, *cases], cases, [*cases[1:], None], strict=False):
        around = {"before": before, "after": after, "section": section(case.name)}
        sighted = _sighted(case, book)
        files.append(page(case_pages[case.name], "case", case=case, sighted=sighted, **around))
    for name, algorithms in chapters.items():
        steps = {step.id for algorithm in algorithms for step in algorithm.steps}
        members = [case for case in cases if case.steps & steps]
        numbers = {case.name: number for number, case in enumerate(members)}
        files.append(
            page(chapter_pages[name], "chapter", chapter=name, members=members, numbers=numbers)
        )
    if book.results.runs:
        files.append(("report.html", matrix.render(book.results, home="index.html")))
    return dict(files)


def _place(case: Case) -> tuple[int, bool, str, str]:
    name = section(case.name)
    rank = READING_ORDER.index(name) if name in READING_ORDER else len(READING_ORDER)
    return rank, case.program.host == "node", name, case.name


def _reaching(
    algorithm: AlgorithmListing,
    step: StepListing,
    cases: list[Case],
    places: dict[str, dict[str, str]],
) -> list[Case]:
    """The cases that reach a step. Those that seem to be about it come first."""
    words = _long_words(step.text)
    return sorted(
        (case for case in cases if step.id in case.steps),
        key=lambda case: (
            step.id not in places[case.name],
            algorithm.url not in case.spec,
            -len(words & _long_words(case.title)),
            len(case.steps),
        ),
    )


def _long_words(text: str) -> set[str]:
    return set(re.findall(r"\w{5,}", text.lower()))


def _titles(book: Book) -> Titles:
    texts = (f"{case.title} {case.why} {case.program.source}" for case in book.cases)
    names = {algorithm.url: algorithm.name for algorithm in book.algorithms}
    return Titles(" ".join([book.vocabulary, *texts]), names)


def _sighted(case: Case, book: Book) -> list[tuple[Deviation, Exhibit]]:
    """What browsers are on record as printing for this very program."""
    return [
        (deviation, exhibit)
        for deviation in book.deviations
        for exhibit in deviation.exhibits
        if exhibit.example.program == case.program
    ]


def _departing(cases: list[Case]) -> dict[str, list[Case]]:
    """For each departure the cases that it changes: forbidden before late, then short first."""
    departing = defaultdict(list)
    for case in sorted(cases, key=lambda case: len(case.program.source)):
        for name in case.departures:
            departing[name].append(case)
    for name, showing in departing.items():
        showing.sort(key=lambda case: case.departures[name].late)
    return departing


def _chapter(algorithm: AlgorithmListing) -> str:
    file = PurePosixPath(algorithm.file)
    title = _TITLES.get(file.stem) or pages.heading(file.stem)
    return f"Node: {title}" if file.parts[0] == "node" else title


def _pages(folder: str, names: list[str]) -> dict[str, str]:
    stems = file_names(names)
    return {name: f"{folder}/{stem}.html" for name, stem in zip(names, stems, strict=True)}
