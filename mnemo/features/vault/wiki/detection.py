"""Finding a wiki's index, log and sources, for `mnemo init`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.prose.dates import DATE

_INDEX_NAMES = ("index.md", "_index.md")
_LOG_NAMES = ("log.md", "_log.md")
# Folders that hold sources whatever is in them, and which git may be told to ignore.
_RAW_NAMES = ("raw", ".raw")
_RAW_NAMES_BESIDE = ("raw", "_raw", "sources")
# `02_sources` or `raw-articles`. In many wikis, `sources` has the pages that sum the sources up.
_SOURCE_WORD = r"(?i)(?<![a-z])(?:raw|sources?|clippings?)(?![a-z])"
# `## [2024-01-31] ingest`, `- **2024-01-31**`, `| 2024-01-31 |` or `2024-01-31 | ingest`.
_DATED_ENTRY = rf"(?m)^[-#*|\[ ]*{DATE}"
_LINK_IN_ROW = rb"(?m)^\[\[|^[ \t]*(?:[-*+|#]|[0-9]+\.).*?(?:\[\[|\.md\))"
# `[[Note]]` or `[a](../b.md)`, but not a clipped `[[1]](https://...)` or an embedded image.
_LINK_TO_NOTE = rb"(?<!!)\[\[[^\[\]\n]*[^\W\d][^\[\]\n]*\]\](?!\()|\]\([^:()\n]+\.md\)"
_FRONT_MATTER = rb"(?s)\A---\n.*?\n---"
# With no log or sources to show a wiki, its index must have rows for this share of the notes.
_MIN_LISTED_SHARE = 0.5
# Sources were written elsewhere, so fewer than this share of them link to a note.
_MAX_LINKING_SHARE = 0.25
_MAX_NAMED_BY_CHANCE = 2


class WikiParts(NamedTuple):
    """Paths from the vault's root. Each is empty if the vault has no such part."""

    index_page: str = ""
    log: str = ""
    sources: tuple[str, ...] = ()


def find_wiki_parts(
    root: str, docs: Mapping[str, bytes], is_folder: Callable[[str], bool]
) -> WikiParts:
    """Find the parts of a wiki in the vault at `root`, which is a folder of `docs`."""
    notes = {path: text for path, text in docs.items() if paths.is_within(path, root)}
    logs = _named(_LOG_NAMES, root, notes)
    log = next((path for path in logs if re.search(_DATED_ENTRY, notes[path].decode())), "")
    sources = _raw_folders(root, is_folder)
    # An index that is neither at the top nor with a log is only that of its own folder.
    places = (root, paths.child(root, "wiki"), *map(paths.parent, logs))
    min_rows = 0 if logs or sources else _MIN_LISTED_SHARE * len(notes)
    index = ""
    for path in _named(_INDEX_NAMES, root, notes):
        if paths.parent(path) in places and len(re.findall(_LINK_IN_ROW, notes[path])) > min_rows:
            index = path
            break
    if index:
        beside_index = _raw_folders(paths.parent(index), is_folder)
        sources += [folder for folder in beside_index if folder not in sources]
        sources += _folders_of_clips(root, notes, skipped=sources)
    return WikiParts(
        index and paths.relative(index, root),
        log and paths.relative(log, root),
        tuple(paths.relative(folder, root) for folder in sources),
    )


def wiki_root(docs: Mapping[str, bytes], is_folder: Callable[[str], bool]) -> str | None:
    """Return the folder of a wiki that has all three parts, which shows it with no wikilink."""
    for root in ("wiki", ""):
        if all(find_wiki_parts(root, docs, is_folder)):
            return root
    return None


def _named(names: tuple[str, ...], root: str, notes: Mapping[str, bytes]) -> list[str]:
    """Return the notes with one of these names at the vault's top, and then one folder down."""
    named = [path for path in notes if paths.name(path).lower() in names]
    at_top = [path for path in named if paths.parent(path) == root]
    return at_top + [path for path in named if paths.ancestors(path)[1:2] == [root]]


def _raw_folders(root: str, is_folder: Callable[[str], bool]) -> list[str]:
    candidates = [paths.child(root, name) for name in _RAW_NAMES]
    if root:
        candidates += [paths.child(paths.parent(root), name) for name in _RAW_NAMES_BESIDE]
    return [folder for folder in candidates if is_folder(folder)]


def _folders_of_clips(root: str, notes: Mapping[str, bytes], skipped: list[str]) -> Iterator[str]:
    """Yield the other top folders of sources. Their files seldom link to a note.

    Their name says what they are, or else other notes' front matter gives the paths of most.
    """
    by_folder = defaultdict(list)
    front_matters = []
    for path, text in notes.items():
        top, slash, _ = paths.relative(path, root).partition("/")
        if slash:
            by_folder[top].append(path)
        front_matters += re.findall(_FRONT_MATTER, text)
    all_front_matter = b"\n".join(front_matters).decode()
    for top, files in sorted(by_folder.items()):
        bodies = [re.sub(_FRONT_MATTER, b"", notes[path]) for path in files]
        linking = sum(bool(re.search(_LINK_TO_NOTE, body)) for body in bodies)
        if paths.child(root, top) in skipped or linking >= _MAX_LINKING_SHARE * len(files):
            continue
        if "summar" in top.lower():
            continue
        named = set(re.findall(rf"{re.escape(top)}/[^\n]*?\.md", all_front_matter))
        is_plainly_named = re.search(_SOURCE_WORD, top) and top.lower() != "sources"
        if is_plainly_named or len(named) > max(len(files) / 2, _MAX_NAMED_BY_CHANCE):
            yield paths.child(root, top)
