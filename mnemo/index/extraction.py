"""Running an extractor on one file, within the size limit."""

import os
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

from mnemo.extract.facts import (
    Attachment,
    Claims,
    Doc,
    Ledger,
    Mark,
    Rendering,
    Source,
    Store,
    Style,
)
from mnemo.extract.symbols import Symbols
from mnemo.model.errors import UnreadableError
from mnemo.model.text import SNIFF_BYTES, detect_encoding
from mnemo.snapshot.objects import Objects, blob_id
from mnemo.snapshot.tree import Node, node_size, read_node

T = TypeVar("T")


class Extractor(NamedTuple, Generic[T]):
    # The module and function. It is imported only when there is something to extract.
    name: str
    result: type[T]

    def read(self, data: bytes, options: object) -> T:
        module, _, function = self.name.rpartition(".")
        facts: T = getattr(import_module(f"mnemo.{module}"), function)(data, options)
        return facts


DOC = Extractor("extract.document.read_doc", Doc)
FROZEN_TEXT = Extractor("extract.document.read_frozen_text", Ledger)
STYLE = Extractor("extract.style.read_style", Style)
SOURCE = Extractor("extract.source.read_source", Source)
SYMBOLS = Extractor("extract.symbols.read_symbols", Symbols)
STORE = Extractor("extract.store.read_store", Store)
RECORDS = Extractor("extract.store.read_records", Ledger)
RENDERING = Extractor("page.facts.read_rendering", Rendering)
ATTACHMENT = Extractor("extract.attachment.read_attachment", Attachment)
CLAIMS = Extractor("extract.claims.read_claims", Claims)
PAGE = Extractor("page.facts.read_page", Rendering)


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
