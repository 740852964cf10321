"""Finding a wiki's index, log and sources, for `mnemo init`."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.prose.dates import DATE

# A wiki's pages may be in this folder of the vault.
_FOLDERS = ("", "wiki")
_INDEX_NAMES = ("index.md", "_index.md")
_LOG_NAMES = ("log.md", "_log.md")
_SOURCE_NAMES = ("raw", ".raw")
# Within a wiki, `sources` has the pages that sum the sources up.
_SOURCE_NAMES_BESIDE = ("raw", "_raw", "sources")
# `## [2024-01-31] ingest`, `- **2024-01-31**`, `| 2024-01-31 |` or `2024-01-31 | ingest`.
_DATED_ENTRY = rf"(?m)^[-#*|\[ ]*{DATE}"
_LINK_IN_ROW = rb"(?m)^[ \t]*(?:[-*+|]|[0-9]+\.).*?(?:\[\[|\.md\))"
# With no log or sources to show a wiki, its index must have rows for this share of the notes.
_MIN_LISTED_SHARE = 0.5


class WikiParts(NamedTuple):
    """Paths from the vault's root. Each is empty if the vault has no such part."""

    index_page: str = ""
    log: str = ""
    sources: str = ""


def find_wiki_parts(
    root: str, docs: Mapping[str, bytes], is_folder: Callable[[str], bool]
) -> WikiParts:
    """Find the parts of a wiki in the vault at `root`, which is a folder of `docs`."""
    logs = _named(_LOG_NAMES, root, docs)
    log = next((path for path in logs if re.search(_DATED_ENTRY, docs[path].decode())), "")
    sources = _source_folder(root, is_folder)
    notes = [path for path in docs if paths.is_within(path, root)]
    min_rows = 0 if log or sources else _MIN_LISTED_SHARE * len(notes)
    index = ""
    for path in _named(_INDEX_NAMES, root, docs):
        if len(re.findall(_LINK_IN_ROW, docs[path])) > min_rows:
            index = path
    return WikiParts(*(path and paths.relative(path, root) for path in (index, log, sources)))


def wiki_root(docs: Mapping[str, bytes], is_folder: Callable[[str], bool]) -> str | None:
    """Return the folder of a wiki that has all three parts, which shows it with no wikilink."""
    for root in reversed(_FOLDERS):
        if all(find_wiki_parts(root, docs, is_folder)):
            return root
    return None


def _named(names: tuple[str, ...], root: str, docs: Mapping[str, bytes]) -> list[str]:
    """Return the docs at the top of a wiki that have one of these names, in any letter case."""
    folders = [paths.join(root, folder) for folder in _FOLDERS]
    found = []
    for path in docs:
        if paths.parent(path) in folders and paths.name(path).lower() in names:
            found.append(path)
    return found


def _source_folder(root: str, is_folder: Callable[[str], bool]) -> str:
    candidates = [paths.child(root, name) for name in _SOURCE_NAMES]
    if root:
        candidates += [paths.child(paths.parent(root), name) for name in _SOURCE_NAMES_BESIDE]
    return next(filter(is_folder, candidates), "")
