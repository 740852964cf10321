"""The report's timeline: the entries of every ledger in order, each with all that it says."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from mnemo.core.index.frozen import Located, frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import lookups_of
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.roles import Role
from mnemo.core.model.secrets import without_secrets
from mnemo.prose.document import blocks_of
from mnemo.prose.entries import DATED, NUMBERED, RECORD, RELEASE
from mnemo.prose.ledger import ledger_blocks
from mnemo.views.entry_body import Element, body_of_blocks, body_of_fields
from mnemo.views.headlines import date_on_its_own, title_and_date

# Numbers, versions and dates cannot be compared, so each kind is listed apart, the highest first.
_RANKS = {RECORD: 3, NUMBERED: 3, RELEASE: 2, DATED: 1}
# `1.9.0` and `-rc.1` in `1.9.0-rc.1`. The tails of `1.9.0.post1` and `1.9.0+build` do not count.
_PRERELEASE = r"([0-9]++(?:\.[0-9]++)*+)(?!\.?post|\+)(.+)"


class _WrittenEntry(NamedTuple):
    located: Located
    headline: str
    body: Element
    # The text right below the headline, which may give the date.
    first_text: str = ""


def timeline(workspace: Workspace) -> list[dict[str, Any]]:
    """Return the HTML report's timeline: a row for each changelog entry and release.

    Numbered entries come first, then releases, then dated entries, each with the newest first.
    """
    entries = list(_records(workspace))
    for path in workspace.files_with(Role.LEDGER, Role.RELEASES, Role.LOG):
        entries += _entries_in_doc(workspace, path)
    entries.sort(key=_chronological_order, reverse=True)
    return [_row(workspace, written) for written in entries]


def _records(workspace: Workspace) -> Iterator[_WrittenEntry]:
    """Yield the entries that features keep outside the docs, as the store does."""
    for lookup in lookups_of(workspace):
        for event in lookup.events(workspace):
            yield _WrittenEntry(event.located, event.headline, body_of_fields(event.items))


def _entries_in_doc(workspace: Workspace, path: str) -> Iterator[_WrittenEntry]:
    """Yield a doc's entries and releases, less any secrets."""
    frozen = frozen_in(workspace, path, with_drafts=False)
    entries = [located for located in frozen if located.entry.kind in (NUMBERED, RELEASE, DATED)]
    if not entries:
        return
    text, _ = without_secrets(workspace.text(path))
    options = workspace.scope.doc_options(path)
    blocks = ledger_blocks(text, blocks_of(text, options), options.ledger)
    starts = [block.start for block in blocks]
    for located in entries:
        # The block in which the entry starts is its headline, and those after it are its body.
        body_start = bisect_right(starts, located.entry.start)
        body_end = bisect_right(starts, located.entry.until - 1)
        opening, below = blocks[body_start - 1], blocks[body_start:body_end]
        # The text of a table row ends in a cell separator.
        headline = " ".join(opening.text.split()).removesuffix(" |")
        body = body_of_blocks(text, below, depth=len(opening.enclosing_items))
        first_text = below[0].text if below else ""
        yield _WrittenEntry(located, headline, body, first_text)


def _row(workspace: Workspace, written: _WrittenEntry) -> dict[str, Any]:
    """Return an entry as the page's script reads it. One whose id is a date gets no other."""
    entry = written.located.entry
    title, date = title_and_date(written.headline, entry.id)
    if not date and entry.kind != DATED:
        date = date_on_its_own(written.first_text)
    return {
        "id": entry.id,
        "doc": workspace.show(written.located.path),
        "date": date,
        "title": title,
        "body": written.body,
    }


def _chronological_order(written: _WrittenEntry) -> tuple[object, ...]:
    """Return a key that sorts older entries first, and so `1.9.0-rc.1` before `1.9.0`."""
    entry = written.located.entry
    number, prerelease_suffix = entry.id, ""
    prerelease = re.fullmatch(_PRERELEASE, entry.id)
    if entry.kind == RELEASE and prerelease:
        number, prerelease_suffix = prerelease.groups()
    is_final = not prerelease_suffix
    # Numbers, versions and dates cannot be compared, so the kind of id sorts first.
    return (
        _RANKS[entry.kind],
        natural_order(number),
        is_final,
        natural_order(prerelease_suffix),
        written.headline,
    )
