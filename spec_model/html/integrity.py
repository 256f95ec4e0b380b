"""Whether a file is the one that was meant: https://w3c.github.io/webappsec-subresource-integrity/"""

import hashlib
import re
from base64 import b64encode

from spec_model.errors import Unsupported

_METADATA = re.compile(r"(sha256|sha384|sha512)-([A-Za-z0-9+/]+={0,2})(?:\?.*)?")


def matches(text: str, metadata_list: str) -> bool:
    """Only the strongest algorithm counts, and a list that names none lets any file pass."""
    hashes: dict[str, set[str]] = {}
    for item in metadata_list.split():
        if found := _METADATA.fullmatch(item):
            hashes.setdefault(found[1], set()).add(found[2])
        elif re.match("sha-?(256|384|512)|ed25519", item, re.IGNORECASE):
            raise Unsupported(f"The model lacks what browsers make of the hash {item[:20]}…")
    if not hashes:
        return True
    algorithm = max(hashes)
    bodies = (f"{mark}{text}".encode(errors="replace") for mark in ("", "\ufeff"))
    actual, marked = (b64encode(hashlib.new(algorithm, body).digest()).decode() for body in bodies)
    if actual in hashes[algorithm]:
        return True
    if marked in hashes[algorithm]:
        # A file's text has lost the mark, here and where a browser is given it.
        raise Unsupported("The model lacks the hash of a file with a byte order mark.")
    if actual.rstrip("=") in {each.rstrip("=") for each in hashes[algorithm]}:
        raise Unsupported("The model lacks what browsers make of a hash with the wrong padding.")
    return False
