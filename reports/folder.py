"""Writing into a folder that may hold other people's files. Nothing is ever deleted."""

import errno
import os
import re
from collections.abc import Mapping
from pathlib import Path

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
    return bool(start) and not _OURS.search(start)


def write_beside(path: Path, text: str) -> Path:
    """Write the file or, if a foreign `junit.xml` is in the way, `junit.loopspec.xml`."""
    if is_foreign(path):
        path = path.with_suffix(".loopspec" + path.suffix)
    write_every({path: text})
    return path


def write_every(files: Mapping[Path, str]) -> None:
    """Write all of the files or, if a foreign one is in the way, none."""
    for path in filter(is_foreign, files):
        cause = "loopspec did not write this file and will not replace it; choose another --out"
        raise FileExistsError(errno.EEXIST, cause, str(path))
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
        try:
            draft.write_bytes(text.encode())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
