"""Running an extractor on one file, within the size limit."""

import os
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from mnemo.extract.document import read_doc, read_frozen_text
from mnemo.extract.facts import Doc, Ledger, Mark, Source, Store
from mnemo.extract.source import read_source
from mnemo.extract.store import read_records, read_store
from mnemo.extract.symbols import Symbols, read_symbols
from mnemo.model.errors import UnreadableError
from mnemo.model.text import SNIFF_BYTES, detect_encoding
from mnemo.snapshot.objects import Objects, blob_id
from mnemo.snapshot.tree import Node, node_size, read_node

T = TypeVar("T")


class Extractor(NamedTuple, Generic[T]):
    name: str
    read: Callable[[bytes, Any], T]
    result: type[T]


DOC = Extractor("doc", read_doc, Doc)
SOURCE = Extractor("source", read_source, Source)
STORE = Extractor("store", read_store, Store)
SYMBOLS = Extractor("symbols", read_symbols, Symbols)
FROZEN_TEXT = Extractor("frozen text", read_frozen_text, Ledger)
RECORDS = Extractor("records", read_records, Ledger)


class Job(NamedTuple):
    extractor: Extractor[Any]
    options: object
    limit: int
    node: Node
    path: str


class Outcome(NamedTuple):
    facts: Any = None
    failure: Mark | None = None


def run(job: Job, objects: Objects | None) -> Outcome:
    try:
        return Outcome(job.extractor.read(content(job, objects), job.options))
    except UnreadableError as error:
        return Outcome(failure=Mark(str(error), error.offset, error.offset))


def content(job: Job, objects: Objects | None) -> bytes:
    """The file's bytes, or for a binary file past the limit only enough to show that it is one."""
    node = job.node
    try:
        size = node_size(node, objects)
        if size <= job.limit:
            return _checked_out(job, size, objects) or read_node(node, objects)
        start = _first_bytes(node, objects)
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from None
    if detect_encoding(start) is None:
        return start
    raise UnreadableError(f"it has {size:,} bytes, past the limit of {job.limit:,}")


def _checked_out(job: Job, size: int, objects: Objects | None) -> bytes | None:
    """The blob from the working tree, if it is there: hashing is much faster than inflating."""
    if objects is None or job.node.content is not None:
        return None
    location = os.path.join(objects.git.folder, job.path)
    try:
        if size == 0 or os.lstat(location).st_size != size or os.path.islink(location):
            return None
        with open(location, "rb", buffering=0) as file:
            data = file.read(size)
    except OSError:
        return None
    return data if blob_id(data, len(job.node.oid)) == job.node.oid else None


def _first_bytes(node: Node, objects: Objects | None) -> bytes:
    if isinstance(node.content, bytes):
        return node.content[:SNIFF_BYTES]
    if node.content is not None:
        with open(node.content, "rb") as file:
            return file.read(SNIFF_BYTES)
    assert objects is not None
    return objects.first_bytes(node.oid, SNIFF_BYTES)
