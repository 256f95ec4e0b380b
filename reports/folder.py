"""Writing into a folder that may hold other people's files. Nothing is ever deleted."""

import errno
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path

from reports.writing import write_files

# Each format says near its start that loopspec wrote it. A list of written files would not do:
# it gets lost when CI artifacts are copied around.
_OURS = re.compile(
    rb'generator(" content=|": |=)"loopspec"'  # pages, wptreport, SVG
    rb'|(\A(<!--|/\*|//) |"\$comment": ")Written by loopspec\.'  # Markdown, CSS, JS, schemas
    rb'|<testsuites [^>]*name="loopspec"'
    rb'|"schemaVersion": 1, "label": "event loop: '
    rb'|\A\s*\{\s*"format": ?\d+,\s*"runs":'
)


def is_foreign(path: Path) -> bool:
    """Whether writing here would destroy something that loopspec did not make."""
    if not path.is_file():
        return path.exists() or path.is_symlink()
    with path.open("rb") as file:
        start = file.read(512)
    return bool(start) and not _OURS.search(start.removeprefix(BOM_UTF8))


def write_beside(files: Mapping[Path, str]) -> list[Path]:
    """Write each file or, if a foreign `junit.xml` is in the way, `junit.loopspec.xml`."""
    placed = {
        path.with_suffix(".loopspec" + path.suffix) if is_foreign(path) else path: text
        for path, text in files.items()
    }
    write_every(placed)
    return list(placed)


def write_every(files: Mapping[Path, str]) -> None:
    """Write all of the files or, if a foreign one is in the way, none."""
    for path in filter(is_foreign, files):
        cause = "loopspec did not write this file and will not replace it; choose another --out"
        raise FileExistsError(errno.EEXIST, cause, str(path))
    write_files(files)
