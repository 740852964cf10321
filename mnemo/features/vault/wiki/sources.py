"""The raw sources that no page names, and which so wait to be compiled."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from mimetypes import guess_type
from urllib.parse import unquote

from mnemo.core.config.patterns import is_glob
from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.model.text import decode
from mnemo.core.snapshot.repository import Repository
from mnemo.features.vault import links
from mnemo.features.vault.layout import Layout, casefold_nfc, is_placeholder
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.settings import DEFAULT_PRESET
from mnemo.features.vault.wiki.listed_sources import (
    ListedSources,
    listed_sources,
    loose_name,
    urls_in,
)
from mnemo.features.vault.wiki.pages import sums_up_a_source, title_of
from mnemo.formats.markdown.frontmatter import parse_front_matter

_PATH_ENDING = r"\.(?P<suffix>[a-z0-9]+)|/(?![\w.-])"
_MIN_NAME_WORDS = 2
# `2605.10938` or `gas-kiln-design`, but not the end of a path.
_IDENTIFIER = r"(?<![\w./-])(?:[0-9]{4,}\.[0-9]{4,}(?:v[0-9]+)?|\w+(?:-\w+){2,})"
_FRONT_MATTER_BYTES = 4096
_OPENING_BYTES = 1500
_URL = r"""https?://[^\s<>"')\]]+"""
_MIN_BULK = 1000
_BULK_SHARE = 0.9


def waiting_sources(gate: Gate, workspace: Workspace) -> list[str]:
    """Return the sources that no page names, and that did not come with a summary.

    They are listed from the disk, since many wikis keep their sources out of git.
    """
    layout, top = vault_of(workspace.scope), gate.top
    # The other presets have their own ways with raw files.
    if layout.preset != DEFAULT_PRESET and not layout.source_patterns:
        return []
    sources = sorted(_sources_on_disk(layout, top))
    if not sources:
        return []
    pages = workspace.files_with(Role.CURATED)
    workspace.preload(pages)
    listed = listed_sources(workspace)
    summed_up = set(map(loose_name, _names_of_compiled_sources(workspace, pages)))
    waiting = [path for path in sources if not _is_listed(layout, listed, path)]
    waiting = [path for path in waiting if loose_name(path) not in summed_up]
    waiting = [path for path in waiting if not any(links.files_linking_to(workspace, path))]
    if waiting:
        waiting = _unnamed_in_text(
            workspace, waiting, pages, _bulk_folders(layout, sources, waiting)
        )
    if waiting:
        urls = listed.urls | _urls_that_summaries_open_with(workspace, pages)
        waiting = [path for path in waiting if urls.isdisjoint(_clipped_from(top, path))]
    # `paper.pdf` is done if its text, `paper.md`, is.
    done = {_without_suffix(path) for path in set(sources).difference(waiting)}
    waiting = [path for path in waiting if _without_suffix(path) not in done]
    if not waiting or gate.repository is None or gate.repository.head is None:
        return waiting
    summaries = _summaries_of_no_known_source(workspace, pages, sources)
    compiled = _added_with_summaries(gate.repository, set(waiting), summaries)
    return [path for path in waiting if path not in compiled]


def _is_listed(layout: Layout, listed: ListedSources, source: str) -> bool:
    """Tell whether a page's front matter lists a source, or the subfolder that has it."""
    folder = paths.parent(source)
    return listed.has(source) or (_is_subfolder(layout, folder) and listed.has_folder(folder))


def _bulk_folders(layout: Layout, sources: list[str], unnamed: list[str]) -> set[str]:
    """Return the large subfolders, such as a project's issues, whose files pages seldom name.

    Only such a folder is compiled as a whole. Any other, pages mention in passing.
    """
    sizes = Counter(map(paths.parent, sources))
    bulk = set()
    for folder, count in Counter(map(paths.parent, unnamed)).items():
        if count >= max(_MIN_BULK, _BULK_SHARE * sizes[folder]) and _is_subfolder(layout, folder):
            bulk.add(folder)
    return bulk


def _urls_that_summaries_open_with(workspace: Workspace, pages: list[str]) -> set[str]:
    urls: set[str] = set()
    for page in pages:
        if sums_up_a_source(workspace, page):
            opening = workspace.text(page)[:_OPENING_BYTES].decode(errors="ignore")
            urls |= urls_in(tuple(re.findall(_URL, opening)))
    return urls


def _summaries_of_no_known_source(
    workspace: Workspace, pages: list[str], sources: list[str]
) -> set[str]:
    """Return the summaries that neither list one of the sources nor have its name."""
    source_names = set(map(loose_name, sources))
    listed = listed_sources(workspace)
    listing = {page for source in sources for page in listed.pages_listing(source)}
    summaries = {page for page in pages if sums_up_a_source(workspace, page)}
    return {page for page in summaries - listing if loose_name(page) not in source_names}


def _added_with_summaries(
    repository: Repository, sources: set[str], summaries: set[str]
) -> set[str]:
    """Return the sources that a commit added together with a summary for each, under any name.

    The first commit shows nothing, since it may bring in all that was gathered before.
    """
    compiled: set[str] = set()
    if not summaries:
        return compiled
    options = (
        "-z",
        "--diff-filter=A",
        "--name-only",
        "--no-relative",
        "--min-parents=1",
        "--format=%x00/",
    )
    # No path is `/`, which opens each commit.
    records = (record.strip("\n") for record in repository.git.records("log", *options))
    for _, files in groupby(records, key=lambda record: record == "/"):
        added = set(files)
        if len(added & sources) <= len(added & summaries):
            compiled |= added & sources
    return compiled


def _names_of_compiled_sources(workspace: Workspace, pages: list[str]) -> Iterator[str]:
    """Yield the names that the summaries of sources and the log give to what was compiled.

    A summary's own name may add a word to its source's, as `source-gas-kiln` does. A log names a
    source after a `|`, or by a word that can be nothing else, such as `2605.10938`.
    """
    layout = vault_of(workspace.scope)
    for page in pages:
        if sums_up_a_source(workspace, page):
            yield page
            yield title_of(workspace, page).replace("/", " ")
            words = paths.stem(page).split("-")
            if len(words) > _MIN_NAME_WORDS:
                yield from ("-".join(words[1:]), "-".join(words[:-1]))
        elif layout.is_log(page):
            text = workspace.text(page).decode()
            yield from (cell.replace("/", " ") for cell in re.findall(r"(?<=\|)[^|\n]+", text))
            yield from re.findall(_IDENTIFIER, text)


def _without_suffix(path: str) -> str:
    return paths.child(paths.parent(path), paths.stem(path))


def _sources_on_disk(layout: Layout, top: str) -> set[str]:
    """Return the raw files in the vault and beside it, less hidden ones and sources' images."""
    sources = set()
    for start in {layout.root, *map(_fixed_part, layout.source_patterns)}:
        for location, subfolders, names in os.walk(os.path.join(top, start)):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            folder = paths.join("", paths.with_slashes(paths.from_folder(location, top))) or ""
            for name in names:
                path = paths.child(folder, name)
                if layout.is_raw(path) and _is_source(layout, path):
                    sources.add(path)
    return sources


def _fixed_part(pattern: str) -> str:
    """Return the folder that holds all that a pattern matches: `raw` for `raw/**/*.md`."""
    return next(part for part in (pattern, *paths.ancestors(pattern)) if not is_glob(part))


def _is_source(layout: Layout, path: str) -> bool:
    """Tell whether a raw file is there to be compiled. A forbidden one is counted as a clip."""
    if paths.name(path).startswith(".") or is_placeholder(path) or layout.is_forbidden(path):
        return False
    # An image in a subfolder, such as `raw/assets`, belongs to an article that was clipped.
    is_image = (guess_type(path)[0] or "").startswith("image/")
    return not (is_image and _is_subfolder(layout, paths.parent(path)))


def _is_subfolder(layout: Layout, folder: str) -> bool:
    """Tell whether a folder lies within a folder of sources, as `raw/issues` does."""
    return bool(folder) and layout.is_raw(paths.child(paths.parent(folder), "a.md"))


def _unnamed_in_text(
    workspace: Workspace, sources: list[str], pages: list[str], bulk_folders: set[str]
) -> list[str]:
    """Return the sources that the text of no page names in any of their `_spellings`."""
    page_names = {casefold_nfc(paths.name(page)) for page in pages}
    spellings = {path: set(_spellings(path, page_names, bulk_folders)) for path in sources}
    text = "\n".join(casefold_nfc(unquote(workspace.text(page).decode())) for page in pages)
    found = _found_in(text, set().union(*spellings.values()))
    return [path for path in sources if found.isdisjoint(spellings[path])]


def _spellings(source: str, page_names: set[str], bulk_folders: set[str]) -> Iterator[str]:
    """Yield the ways to name a source in text: `raw/gas.md`, `gas.md` and, in bulk, `raw/a/`.

    Its name alone will not do if a page has that name too.
    """
    name, folder = casefold_nfc(paths.name(source)), paths.parent(source)
    yield f"{casefold_nfc(paths.name(folder))}/{name}"
    if name not in page_names:
        yield name
    if folder in bulk_folders:
        yield casefold_nfc("/".join(folder.split("/")[-2:])) + "/"


def _found_in(text: str, names: set[str]) -> set[str]:
    """Return the `names` that stand in a text, in one pass however many they are.

    It looks back from each place where one may end: a suffix, or a slash that ends a path.
    """
    lengths_by_ending = defaultdict(set)
    for name in names:
        lengths_by_ending[paths.name(name).rpartition(".")[2]].add(len(name))
    found = set()
    for ending in re.finditer(_PATH_ENDING, text):
        for length in lengths_by_ending.get(ending["suffix"] or "", ()):
            start = ending.end() - length
            name = text[start : ending.end()]
            if name in names and not re.match(r"[\w-]", text[start - 1 : start]):
                found.add(name)
    return found


def _clipped_from(top: str, source: str) -> set[str]:
    """Return the URLs in a source's front matter, where a web clipper notes its origin."""
    if not source.endswith(".md"):
        return set()
    try:
        with open(os.path.join(top, source), "rb") as file:
            start = file.read(_FRONT_MATTER_BYTES)
    except OSError:
        return set()
    front = parse_front_matter(decode(start, "replace").replace("\r\n", "\n").encode())
    urls: set[str] = set()
    for field in front.fields if front else ():
        urls |= urls_in(field.values)
    return urls
