"""The raw sources that no page names, and which so wait to be compiled."""

import os
import re
from collections import Counter
from mimetypes import guess_type

from mnemo.core.config.patterns import is_glob
from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.model.text import decode
from mnemo.features.vault import links
from mnemo.features.vault.layout import Layout, is_placeholder
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.settings import DEFAULT_PRESET
from mnemo.features.vault.wiki.listed_sources import (
    ListedSources,
    listed_sources,
    loose_name,
    urls_in,
)
from mnemo.features.vault.wiki.source_paths import unnamed_in_text
from mnemo.features.vault.wiki.summaries import (
    added_with_summaries,
    names_of_compiled_sources,
    summaries_of_no_known_source,
    urls_that_summaries_open_with,
)
from mnemo.formats.markdown.frontmatter import parse_front_matter

_FRONT_MATTER_BYTES = 4096
_COPY_NUMBER = r"(?: \(?[1-9]\)?)+\Z"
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
    summed_up = set(map(loose_name, names_of_compiled_sources(workspace, pages)))
    waiting = [path for path in sources if not _is_listed(layout, listed, path)]
    # A source is put in an archive when it is done with, and a dead symbolic link is none.
    waiting = [path for path in waiting if not layout.is_archived(path)]
    waiting = [path for path in waiting if os.path.isfile(os.path.join(top, path))]
    waiting = [path for path in waiting if loose_name(path) not in summed_up]
    waiting = [path for path in waiting if not any(links.files_linking_to(workspace, path))]
    if waiting:
        waiting = unnamed_in_text(
            workspace, waiting, pages, _bulk_folders(layout, sources, waiting)
        )
    if waiting:
        urls = listed.urls | urls_that_summaries_open_with(workspace, pages)
        waiting = [path for path in waiting if urls.isdisjoint(_clipped_from(top, path))]
        slugs = _slugs_of(urls)
        waiting = [path for path in waiting if loose_name(path) not in slugs]
    # `paper.pdf` is done if its text, `paper.md`, is, and so is a second copy, `paper (1).md`.
    done = {_without_suffix(path) for path in set(sources).difference(waiting)}
    waiting = [path for path in waiting if done.isdisjoint(_twins_of(path))]
    if not waiting or gate.repository is None or gate.repository.head is None:
        return waiting
    summaries = summaries_of_no_known_source(workspace, pages, sources)
    compiled = added_with_summaries(gate.repository, set(waiting), summaries)
    return [path for path in waiting if path not in compiled]


def _is_listed(layout: Layout, listed: ListedSources, source: str) -> bool:
    """Tell whether a page's front matter lists a source, or the subfolder that has it."""
    folder = paths.parent(source)
    return listed.has(source) or (_is_subfolder(layout, folder) and listed.has_folder(folder))


def _slugs_of(urls: set[str]) -> set[str]:
    """Return the loose names that URLs end in, if they have several words, unlike `index`."""
    endings = (paths.name(url) for url in urls)
    return {loose_name(ending) for ending in endings if "-" in ending}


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


def _twins_of(source: str) -> tuple[str, str]:
    """Return a source's path without its suffix, and then also without the number of a copy."""
    return _without_suffix(source), re.sub(_COPY_NUMBER, "", _without_suffix(source))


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
