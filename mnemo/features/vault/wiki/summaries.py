"""What the summaries of sources, and the log, show of which sources have been compiled."""

import re
from collections.abc import Iterator
from itertools import groupby

from mnemo.core.index.workspace import Workspace
from mnemo.core.snapshot.repository import Repository
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.wiki.listed_sources import (
    listed_sources,
    loose_name,
    trimmed_names,
    urls_in,
)
from mnemo.features.vault.wiki.pages import sums_up_a_source, title_of

# `2605.10938` or `gas-kiln-design`, but not the end of a path.
_IDENTIFIER = r"(?<![\w./-])(?:[0-9]{4,}\.[0-9]{4,}(?:v[0-9]+)?|\w+(?:-\w+){2,})"
_OPENING_BYTES = 1500
_URL = r"""https?://[^\s<>"')\]]+"""


def names_of_compiled_sources(workspace: Workspace, pages: list[str]) -> Iterator[str]:
    """Yield the names that the summaries of sources and the log give to what was compiled.

    A summary's own name may add a word to its source's, as `source-gas-kiln` does. A log names a
    source after a `|`, or by a word that can be nothing else, such as `2605.10938`.
    """
    layout = vault_of(workspace.scope)
    for page in pages:
        if sums_up_a_source(workspace, page):
            yield page
            yield title_of(workspace, page).replace("/", " ")
            yield from trimmed_names(page)
        elif layout.is_log(page):
            text = workspace.text(page).decode()
            yield from (cell.replace("/", " ") for cell in re.findall(r"(?<=\|)[^|\n]+", text))
            yield from re.findall(_IDENTIFIER, text)


def urls_that_summaries_open_with(workspace: Workspace, pages: list[str]) -> set[str]:
    urls: set[str] = set()
    for page in pages:
        if sums_up_a_source(workspace, page):
            opening = workspace.text(page)[:_OPENING_BYTES].decode(errors="ignore")
            urls |= urls_in(tuple(re.findall(_URL, opening)))
    return urls


def summaries_of_no_known_source(
    workspace: Workspace, pages: list[str], sources: list[str]
) -> set[str]:
    """Return the summaries that neither list one of the sources nor have its name."""
    source_names = set(map(loose_name, sources))
    listed = listed_sources(workspace)
    listing = {page for source in sources for page in listed.pages_listing(source)}
    summaries = {page for page in pages if sums_up_a_source(workspace, page)}
    return {page for page in summaries - listing if loose_name(page) not in source_names}


def added_with_summaries(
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
        # To find an edited file's new name, git would have to read or fetch old blobs.
        "-M100%",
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
