"""Running an extractor on one file, within the size limit."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from mnemo.core.config.schema import Limit
from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.facts import Doc, Headings, Source
from mnemo.core.model.text import BINARY_BYTES, is_binary
from mnemo.core.snapshot.objects import Objects, blob_id
from mnemo.core.snapshot.tree import Node, node_size, read_node

if TYPE_CHECKING:
    from mnemo.core.index.scope import Scope

T = TypeVar("T")

_LARGE_BYTES = 250_000


class Extractor(NamedTuple, Generic[T]):
    """Turns a file's bytes into facts. They depend on those bytes and the options alone."""

    # Its facts are cached under this.
    name: str
    # Takes the bytes and the options. Worker processes call it, so it cannot be a lambda.
    read: Callable[[bytes, Any], T]
    result: type[T]
    options: Callable[[Scope, str], object] | None = None
    # Its facts quote the file at length.
    quotes: bool = False


class Readers(NamedTuple):
    """What the core needs to know of file formats. The table of features supplies it."""

    doc: Extractor[Doc]
    headings: Extractor[Headings]
    source: Extractor[Source]
    # These three go by a file's path. The first two give an empty name for any other file.
    doc_format: Callable[[str], str]
    language_of: Callable[[str], str]
    is_migration: Callable[[str], bool]


class Job(NamedTuple):
    """One file to read, and how to extract its facts."""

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
    """Read a job's file and extract its facts. An unreadable file gives a failure instead."""
    try:
        data = content(job.node, job.path, job.limit, objects)
        return Extracted(job.extractor.read(data, job.options))
    except UnreadableError as error:
        return Extracted(failure=Failure(str(error), error.offset, error.hint))


def content(node: Node, path: str, limit: Limit, objects: Objects | None) -> bytes:
    """Give a file's bytes, or raise `UnreadableError` if it is too large or cannot be read.

    A binary file past the limit is no error: its first bytes are given, which show it to be binary.
    """
    if checked_out := _read_from_worktree(node, path, limit, objects):
        return checked_out
    try:
        size = node_size(node, objects)
        if size <= limit.size:
            return read_node(node, objects)
        start = _first_bytes(node, objects)
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from None
    if is_binary(start):
        return start
    hint = f"raise `{limit.setting}` under [limits], or list the file in `workspace.exclude`"
    raise UnreadableError(f"it has {size:,} bytes, past the limit of {limit.size:,}", hint=hint)


def _read_from_worktree(
    node: Node, path: str, limit: Limit, objects: Objects | None
) -> bytes | None:
    """Give a git blob's bytes from the file on disk, or None unless that has the same hash.

    Reading and hashing the file is much faster than decompressing the blob, but for the few small
    files of a commit it does not repay loading the hash.
    """
    if objects is None or node.content is not None:
        return None
    location = f"{objects.git.folder}/{path}"
    try:
        status = os.lstat(location)
        if not (stat.S_ISREG(status.st_mode) and 0 < status.st_size <= limit.size):
            return None
        if status.st_size < _LARGE_BYTES and not objects.are_many_blobs_wanted():
            return None
        with open(location, "rb", buffering=0) as file:
            data = file.read(status.st_size)
    except OSError:
        return None
    if blob_id(data, len(node.oid)) != node.oid:
        return None
    return data


def _first_bytes(node: Node, objects: Objects | None) -> bytes:
    """Give the start of a file, be it a draft's bytes, a path on disk or a blob."""
    if isinstance(node.content, bytes):
        return node.content[:BINARY_BYTES]
    if node.content is not None:
        with open(node.content, "rb") as file:
            return file.read(BINARY_BYTES)
    assert objects is not None
    return objects.first_bytes(node.oid, BINARY_BYTES)
