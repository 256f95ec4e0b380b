"""The one way in which loopspec writes files: a reader finds the old text or the new, whole."""

import errno
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


def write_files(files: Mapping[Path, str]) -> None:
    """Write UTF-8 files, and the folders that lead to them. Raises an OSError that names the file.

    No file is replaced until the new text of all of them is on the disk. A file keeps its owner
    and permissions, and a symbolic link goes on pointing at it.
    """
    with ExitStack() as clean_up:
        drafts = []
        for path, text in files.items():
            content = text.encode(errors="backslashreplace")
            with _blaming(path):
                if (stream := _stream(path)) is not None:
                    with open(stream, "wb") as file:
                        file.write(content)
                    continue
                path.parent.mkdir(parents=True, exist_ok=True)
                real = Path(os.path.realpath(path))
                draft = real.with_name(f".loopspec-{os.urandom(8).hex()}.tmp")
                clean_up.callback(draft.unlink, missing_ok=True)
                _write_draft(draft, content, real)
                drafts.append((path, draft, real))
        for path, draft, real in drafts:
            with _blaming(path):
                draft.replace(real)


def _stream(path: Path) -> int | None:
    """A new descriptor for what cannot be replaced: a device, a pipe, or our own output."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    for output in (1, 2):
        with suppress(OSError):  # It may be closed.
            if os.path.samestat(status, os.fstat(output)):
                return os.dup(output)
    return None if stat.S_ISREG(status.st_mode) else os.open(path, os.O_WRONLY)


def _write_draft(draft: Path, content: bytes, original: Path) -> None:
    with draft.open("xb") as file:
        if original.exists():
            if not os.access(original, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            status = original.stat()
            if hasattr(os, "chown"):
                with suppress(OSError):  # Not everyone may give a file away.
                    os.chown(draft, status.st_uid, status.st_gid)
            draft.chmod(stat.S_IMODE(status.st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
