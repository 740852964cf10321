"""Files that call for a check which the configuration does not give them."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import NamedTuple

from mnemo.core.config.rust_mnemosyne import spellings_of
from mnemo.core.config.schema import Config
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.foreign import is_foreign
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.features.ledger.release_notes import unguarded_release_notes
from mnemo.formats import doc_format

# A `§`, or a link into the repository.
_REFERENCE = r"§|\]\((?!\w+:)".encode()


class Kind(NamedTuple):
    """A kind of file that one setting lists."""

    key: str
    # It completes "the file holds".
    contents: str
    # Yields those of some files that the setting lacks, each after a pattern that would cover it.
    find: Callable[[Workspace, Iterable[str]], Iterable[tuple[str, str]]]
    # A file of the kind is known by its text as well as its path, so an edit can bring one.
    comes_by_edit: bool = False


# These load a feature that may be off, so they do it only for a file that may be the feature's.


def _unguarded_records(workspace: Workspace, files: Iterable[str]) -> Iterable[tuple[str, str]]:
    if docs := list(filter(_is_numbered_doc, files)):
        from mnemo.features.decisions.unguarded import unguarded_records

        yield from unguarded_records(workspace, docs)


def _unguarded_digests(workspace: Workspace, files: Iterable[str]) -> Iterable[tuple[str, str]]:
    if docs := [path for path in files if _is_numbered_doc(path) or "_pending/" in path]:
        from mnemo.features.digests.finding import unguarded_digests

        yield from unguarded_digests(workspace, docs)


def _is_numbered_doc(path: str) -> bool:
    return bool(doc_format(path)) and any(map(str.isdigit, path))


def _unguarded_sources(workspace: Workspace, files: Iterable[str]) -> Iterable[tuple[str, str]]:
    read_roles = DOC_ROLES | {Role.CODE}
    if unscanned := [path for path in files if not workspace.roles(path) & read_roles]:
        from mnemo.features.citations.unguarded import unguarded_sources

        yield from unguarded_sources(workspace, unscanned)


def _unguarded_docs(workspace: Workspace, files: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the unchecked docs that `workspace.docs` was seemingly meant to take in.

    It lists all docs of another format, or names the neighbours of one that has references.
    """
    everywhere = paths.child(workspace.inputs.root, "**/*.")
    listed = workspace.inputs.files.docs or ()
    for path in files:
        if not doc_format(path) or Role.LINKS in workspace.roles(path):
            continue
        suffix = path.rpartition(".")[2]
        if any(pattern.startswith(everywhere) for pattern in listed):
            yield f"**/*.{suffix}", path
        elif re.search(_REFERENCE, workspace.text(path)) and _stands_among_docs(workspace, path):
            yield paths.child(paths.parent(workspace.show(path)), f"*.{suffix}"), path


def _stands_among_docs(workspace: Workspace, path: str) -> bool:
    """Tell whether `workspace.docs` lists other docs in a file's folder, one by one."""
    listed = workspace.inputs.files.docs or ()
    return any(doc_format(doc) and paths.parent(doc) == paths.parent(path) for doc in listed)


RELEASE_NOTES = Kind(
    "ledger.releases", "release notes", unguarded_release_notes, comes_by_edit=True
)
KINDS = (
    RELEASE_NOTES,
    Kind("decisions.paths", "a decision record", _unguarded_records),
    Kind("digests.paths", "a session digest", _unguarded_digests),
    Kind("code_refs.paths", "citations", _unguarded_sources, comes_by_edit=True),
    Kind("workspace.docs", "prose", _unguarded_docs),
)


def unguarded_files(workspace: Workspace, kind: Kind, files: Iterable[str]) -> dict[str, list[str]]:
    """Give those of the project's own files that a setting lacks, by a pattern for them."""
    by_pattern = defaultdict(list)
    for pattern, path in kind.find(workspace, _in_workspace(workspace, files)):
        if not is_foreign(workspace.show(path)):
            by_pattern[pattern].append(path)
    return by_pattern


def _in_workspace(workspace: Workspace, files: Iterable[str]) -> Iterator[str]:
    for path in files:
        if not paths.is_within(path, workspace.inputs.root) or workspace.scope.is_excluded(path):
            continue
        if workspace.snapshot.is_file(path):
            yield path


def written_list(config: Config, key: str) -> tuple[str, list[str]] | None:
    """Give a setting's key and its list as they are written, or None if its table is absent.

    A table with an empty list, or with none, was emptied on purpose.
    """
    settings = tomllib.loads(config.source.decode())
    for spelling in spellings_of(key):
        *table_names, name = spelling.split(".")
        with suppress(KeyError):
            return spelling, reduce(getitem, table_names, settings).get(name, [])
    return None
