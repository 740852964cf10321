"""Edits to a ledger that mnemo could not read, or in which it knows no entry."""

import re
from collections.abc import Iterator

from mnemo.core.index import extraction
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import CORRECTED_ITEM
from mnemo.core.model.text import decode
from mnemo.core.model.wording import REVIEW, plural
from mnemo.features.ledger.layout import Surroundings, blocks_in, items_in, normalised
from mnemo.features.ledger.likeness import SimilarTexts
from mnemo.features.ledger.quoting import MAX_SHOWN, quote
from mnemo.features.ledger.settings import Ledgers
from mnemo.formats.markdown.blocks import is_heading
from mnemo.prose.damage import without_conflict_markers
from mnemo.prose.entries import item_text
from mnemo.prose.ledger import looks_numbered, titled_sections
from mnemo.prose.releases import UNRELEASED, read_releases

# A file with one of these roles holds frozen text, or is meant to.
_LEDGER_ROLES = {Role.STORE, Role.RELEASES, Role.DECISION}


def replaced_unreadable(change: Change, path: str) -> Iterator[Problem]:
    """Report that a ledger which could not be read has lost words, which may be entries."""
    before, after = change.before, change.after
    new_path = change.new_path(path)
    # New settings may read it, as a raised limit does. One that stays unreadable is reported so.
    is_read_now = before.with_scope(after.scope).roles(path)
    failure = before.with_scope(after.scope).failure(path) if is_read_now else before.failure(path)
    if failure is None or after.failure(new_path):
        return
    old_text = _text_however_damaged(before, path)
    if old_text is not None:
        if not _may_hold_entries(before, path, old_text):
            return
        if _words(old_text) <= _words(_text_however_damaged(after, new_path) or ""):
            return
    elif not before.roles(path) & (_LEDGER_ROLES | {Role.LEDGER}):
        return
    message = f"this file could not be read before, so no lost entry would show: {failure.cause}"
    yield Problem("frozen-ledger", Place(new_path), "entries", message, REVIEW, at_most="warn")


def _text_however_damaged(workspace: Workspace, path: str) -> str | None:
    """Give what can be made of a file's text, or None if it is missing or too large."""
    job = workspace.job(workspace.scope.readers.doc, path)
    if job is None:
        return None
    try:
        data = extraction.content(job.node, path, job.limit, workspace.snapshot.objects)
    except UnreadableError:
        return None
    return decode(without_conflict_markers(data), "replace").replace("\0", "")


def _may_hold_entries(workspace: Workspace, path: str, text: str) -> bool:
    options = workspace.scope.doc_options(path).ledger
    if workspace.roles(path) & _LEDGER_ROLES or options.log:
        return True
    signs = (*options.titles, *options.log_titles, "frozen-list")
    return any(sign.casefold() in text.casefold() for sign in signs)


def _words(text: str) -> set[str]:
    """Return a text's runs of ASCII letters and digits, which no wrong encoding garbles."""
    return set(re.findall("[A-Za-z0-9]+", text))


def lost_from_unknown_entries(change: Change, path: str) -> Iterator[Problem]:
    """Report the items that a ledger loses, if none of its entries was recognised."""
    before, new_path = change.before, change.new_path(path)
    old_items, new_items = items_in(before, path), items_in(change.after, new_path)
    added = SimilarTexts(sorted(new_items - old_items))
    asides = []
    for offset, item in _items_meant_as_history(before, path):
        if item not in new_items and added.nearest(item, CORRECTED_ITEM) is None:
            asides.append(Aside(Place(path, offset, offset), f"lost: {quote(item)}", before=True))
    if asides:
        message = (
            f"this ledger loses {plural(len(asides), 'item')}, and has no entry that is frozen"
        )
        prefix = before.inputs.of(Ledgers).entry_prefix
        hint = f"{REVIEW}; an entry starts with a version, a date or `{prefix}N`"
        notes = tuple(asides[:MAX_SHOWN])
        yield Problem(
            "frozen-ledger", Place(new_path), "items", message, hint, notes, at_most="warn"
        )


def _items_meant_as_history(workspace: Workspace, path: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each item of release notes, or of a changelog's numbered parts.

    A section that is titled "Changelog" may only explain how to write one, so there an item counts
    if it, or something that it stands under, has a digit near its start.
    """
    blocks = blocks_in(workspace, path)
    is_release_notes = Role.RELEASES in workspace.roles(path)
    # Releases that the configuration does not list are no ledger. A notice names the setting.
    if not is_release_notes and any(read_releases(blocks)):
        return
    titles = workspace.scope.doc_options(path).ledger.titles
    bodies = [body for _, body in titled_sections(blocks, titles)]
    for body in [range(len(blocks))] if is_release_notes else bodies:
        surroundings = Surroundings(workspace.text(path))
        for index in body:
            block, item = blocks[index], item_text(blocks[index])
            labels = surroundings.above(block)
            surroundings.note(block, item)
            if not item or is_heading(block) or any(map(_is_unreleased, labels)):
                continue
            if is_release_notes or any(map(looks_numbered, (item, *labels))):
                yield block.start, normalised(item)


def _is_unreleased(label: str) -> bool:
    return bool(re.match(UNRELEASED, label)) or "unreleased" in label.casefold()
