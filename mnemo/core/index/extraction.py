"""Running an extractor on one file, within the size limit."""

import os
import stat
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from mnemo import formats
from mnemo.core.config.schema import Limit
from mnemo.core.index.scope import Scope
from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.facts import (
    Attachment,
    Claims,
    Doc,
    Headings,
    Ledger,
    Mentioned,
    Mentions,
    Refs,
    Rendering,
    Scripts,
    SettingsFile,
    Source,
    Store,
    StyleRemarks,
)
from mnemo.core.model.text import BINARY_BYTES, is_binary
from mnemo.core.snapshot.objects import Objects, blob_id
from mnemo.core.snapshot.tree import Node, node_size, read_node
from mnemo.formats.source.symbols import Symbols

T = TypeVar("T")


class Extractor(NamedTuple, Generic[T]):
    # The function's dotted name. It takes a file's bytes and the options.
    name: str
    result: type[T]
    options: Callable[[Scope, str], object] | None = None
    # Its facts quote the file at length.
    quotes: bool = False


DOC = Extractor("extract.document.read_doc", Doc, Scope.doc_options)
HEADINGS = Extractor("extract.document.read_headings", Headings, Scope.doc_options)
FROZEN_TEXT = Extractor("extract.document.read_frozen_text", Ledger, Scope.doc_options, quotes=True)
STYLE = Extractor("extract.scanners.style.read_style", StyleRemarks, Scope.style_options)
CLAIMS = Extractor("extract.scanners.claims.read_claims", Claims, Scope.hides_secrets)
SOURCE = Extractor("extract.formats.source.citations.read_source", Source, Scope.source_options)
SYMBOLS = Extractor("extract.formats.source.symbols.read_symbols", Symbols, Scope.language)
STORE = Extractor("extract.formats.store.read_store", Store, Scope.syntax)
STORE_REFS = Extractor("extract.formats.store.read_store_refs", Refs, Scope.syntax)
SETTINGS = Extractor("extract.formats.settings.read_settings", SettingsFile, Scope.settings_name)
MENTIONED = Extractor("extract.mentions.read_mentioned", Mentioned, Scope.mention_language)
MENTIONS = Extractor(
    "extract.mentions.read_mentions", Mentions, Scope.mention_language, quotes=True
)
SCRIPTS = Extractor("extract.formats.manifests.read_scripts", Scripts, Scope.script_family)
RECORDS = Extractor("extract.formats.store.read_records", Ledger, quotes=True)
FROZEN_RECORDS = Extractor("extract.formats.store.read_frozen_records", Ledger, quotes=True)
RENDERING = Extractor("store.page.facts.read_rendering", Rendering)
PAGE = Extractor("store.page.facts.read_page", Rendering)
ATTACHMENT = Extractor(
    "extract.formats.obsidian.attachment.read_attachment", Attachment, Scope.attachment_kind
)
BY_FORMAT: dict[str, Extractor[Any]] = dict.fromkeys(formats.DOC_FORMATS, DOC) | {
    formats.SOURCE: SOURCE,
    formats.STORE: STORE,
    formats.PAGE: PAGE,
    formats.MENTIONS: MENTIONED,
    formats.ATTACHMENT: ATTACHMENT,
}


class Job(NamedTuple):
    extractor: Extractor[Any]
    options: object
    limit: Limit
    node: Node
    path: str


class Failure(NamedTuple):
    cause: str
    offset: int
    hint: str


class Extracted(NamedTuple):
    facts: Any = None
    failure: Failure | None = None


def run(job: Job, objects: Objects | None) -> Extracted:
    try:
        return Extracted(formats.reader(job.extractor.name)(content(job, objects), job.options))
    except UnreadableError as error:
        return Extracted(failure=Failure(str(error), error.offset, error.hint))


def content(job: Job, objects: Objects | None) -> bytes:
    """The file's bytes, or for a binary file past the limit only enough to show that it is one."""
    node = job.node
    if checked_out := _checked_out(job, objects):
        return checked_out
    try:
        size = node_size(node, objects)
        if size <= job.limit.size:
            return read_node(node, objects)
        start = _first_bytes(node, objects)
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from None
    if is_binary(start):
        return start
    hint = f"raise `{job.limit.setting}` under [limits], or list the file in `workspace.exclude`"
    raise UnreadableError(f"it has {size:,} bytes, past the limit of {job.limit.size:,}", hint=hint)


def _checked_out(job: Job, objects: Objects | None) -> bytes | None:
    """The blob from the working tree, if it is there: hashing is much faster than inflating."""
    if objects is None or job.node.content is not None:
        return None
    location = f"{objects.git.folder}/{job.path}"
    try:
        status = os.lstat(location)
        if not (stat.S_ISREG(status.st_mode) and 0 < status.st_size <= job.limit.size):
            return None
        with open(location, "rb", buffering=0) as file:
            data = file.read(status.st_size)
    except OSError:
        return None
    return data if blob_id(data, len(job.node.oid)) == job.node.oid else None


def _first_bytes(node: Node, objects: Objects | None) -> bytes:
    if isinstance(node.content, bytes):
        return node.content[:BINARY_BYTES]
    if node.content is not None:
        with open(node.content, "rb") as file:
            return file.read(BINARY_BYTES)
    assert objects is not None
    return objects.first_bytes(node.oid, BINARY_BYTES)
