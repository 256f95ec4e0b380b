"""The URLs that stand for blobs: https://w3c.github.io/FileAPI/#url"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .urls import ORIGIN

if TYPE_CHECKING:
    from .global_scope import Global


@dataclass(eq=False)
class BlobUrlEntry:
    text: str
    type: str
    is_revoked: bool = False
    users: set[Global] = field(default_factory=set)
    """Those that have looked it up or revoked it."""


def create_object_url(global_: Global, text: str, type_: str) -> str:
    store = global_.blob_url_store
    url = f"blob:{ORIGIN}/00000000-0000-4000-8000-{len(store):012}"
    store[url] = BlobUrlEntry(text, type_)
    return url


def revoke_object_url(global_: Global, url: str) -> None:
    if entry := global_.blob_url_store.get(url):
        entry.is_revoked = True
        _note_use(global_, entry)


def resolve_a_blob_url(global_: Global, url: str) -> BlobUrlEntry | None:
    entry = global_.blob_url_store.get(url.partition("#")[0])
    if entry:
        # A worker's own URL is looked up when its owner makes it.
        worker = global_.event_loop.worker_global_scope
        _note_use(worker.worker.global_ if worker and url == worker.url else global_, entry)
    return None if entry is None or entry.is_revoked else entry


def _note_use(global_: Global, entry: BlobUrlEntry) -> None:
    entry.users.add(global_)
    if entry.is_revoked and len(entry.users) > 1:
        global_.session.steer("whether another event loop has revoked a blob's URL by then")
