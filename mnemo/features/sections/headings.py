"""Renaming a heading that no `§` can cite, together with the links to it."""

import re

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import Def
from mnemo.core.model.roles import DOC_ROLES
from mnemo.core.snapshot.search import files_holding
from mnemo.features.sections.renaming import (
    OutlineItem,
    follow_retitled,
    renumber,
    retitle,
    subtree_of,
    words_of,
)
from mnemo.prose.sections import is_section_number, split_number
from mnemo.rewriting.rewriter import Rewriter

_MAX_CANDIDATES_SHOWN = 5
# As in `## Setup {#setup}` or `## Setup {: #setup}`.
_EXPLICIT_ANCHOR = r"\s*\{:? ?#[^{}]*\}"


def find_heading(workspace: Workspace, name: str, doc: str | None) -> tuple[str, Def] | None:
    """Return the path and the heading whose anchor, title or number is `name`, or None.

    Only `doc` is searched, if it is given. A name that fits several headings is refused.
    """
    docs = [doc] if doc else workspace.files_with(*DOC_ROLES)
    candidates = []
    for path in docs:
        for heading in workspace.headings(path):
            if heading.level and _has_name(heading, name):
                candidates.append((path, heading))
    if not candidates:
        return None
    if len(candidates) == 1:
        return candidates[0]

    addresses = []
    for path, heading in candidates[:_MAX_CANDIDATES_SHOWN]:
        anchor = heading.names[0] if heading.names else ""
        addresses.append(f"{workspace.show(path)}#{anchor}")
    message = f"`{name}` is ambiguous: {', '.join(addresses)}"
    raise RefusedError(message, hint="give its anchor, and --doc")


def _has_name(heading: Def, name: str) -> bool:
    """Tell whether `name` is the heading's anchor, number or title, ignoring case."""
    full_title = re.sub(_EXPLICIT_ANCHOR, "", heading.title).strip()
    number, title = split_number(full_title)
    wanted = name.removeprefix("#").casefold()
    spellings = (*heading.names, number, title, full_title)
    return any(spelling.casefold() == wanted for spelling in spellings if spelling)


def rename_heading(draft: Draft, path: str, heading: Def, new: str) -> Rewriter:
    """Rename a heading and repair the links to it. Return the rewriter that made the repairs.

    `new` is its title or, for a heading that has a number, perhaps another number.
    """
    if _number_of(heading.title) and is_section_number(new):
        return _renumber_heading(draft, path, heading, new)
    start, end = words_of(draft.workspace, path, heading)
    number, title = split_number(draft.workspace.text(path)[start:end].decode())
    if number and not _number_of(new):
        # The number stays in front of the new title.
        start = end - len(title.encode())
    return retitle(draft, path, (start, end), new)


def _number_of(title: str) -> str:
    """Return "3.1" for "3.1 Setup", and "" for a title without a number."""
    number, _ = split_number(title)
    return number


def _renumber_heading(draft: Draft, path: str, heading: Def, new_number: str) -> Rewriter:
    """Give a heading a number that no other has, and repair the links to it."""
    outline = _outline_of(draft.workspace, path)
    root = draft.workspace.headings(path).index(heading)
    subtree = subtree_of(outline, root)
    for index, item in enumerate(outline):
        if item.number == new_number and index not in subtree:
            raise RefusedError(f"{draft.workspace.show(path)} already has a section {new_number}")
    rewriter = Rewriter(draft)
    renumber(rewriter, path, outline, root, new_number)
    rewriter.flush()

    repairs = follow_retitled(draft, path, new_number)
    _list_unread_citations(draft, repairs, outline[root].number)
    return repairs


def _outline_of(workspace: Workspace, path: str) -> list[OutlineItem]:
    """Return an item for each heading of a doc."""
    outline = []
    for heading in workspace.headings(path):
        title_start, _ = words_of(workspace, path, heading)
        outline.append(OutlineItem(_number_of(heading.title), heading.parent, title_start))
    return outline


def _list_unread_citations(draft: Draft, repairs: Rewriter, number: str) -> None:
    """Add each `§number` in the repository to what `repairs` leaves for the user to look at."""
    citation = re.compile(rf"§ ?{re.escape(number)}(?![0-9])".encode())
    reason = f"§{number} may mean this section, but `workspace.docs` does not list its doc"
    finder = Rewriter(draft)
    for path in files_holding(draft.snapshot(), ["§"]):
        for match in citation.finditer(finder.text(path)):
            finder.note_unrepaired(Place(path, match.start()), reason)
    repairs.left.update(finder.left)
