"""Renaming a heading that no `§` can cite, together with the links to it."""

import re

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import Def
from mnemo.core.model.roles import DOC_ROLES
from mnemo.core.snapshot.search import files_containing
from mnemo.features.sections.renaming import (
    OutlineItem,
    follow_retitled,
    heading_title_span,
    renumber,
    retitle,
    subtree_of,
)
from mnemo.prose.parts import split_opening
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
    spellings = (*heading.names, number, title, full_title, " ".join(_labelled(full_title)).strip())
    return any(spelling.casefold() == wanted for spelling in spellings if spelling)


def rename_heading(draft: Draft, path: str, heading: Def, new: str) -> Rewriter:
    """Rename a heading and repair the links to it. Return the rewriter that made the repairs.

    If the heading has a number and `new` is a number such as `3.2`, only the number changes.
    Otherwise `new` is the new title.
    """
    _, old_number = _labelled(heading.title)
    if old_number and is_section_number(new):
        return _renumber_heading(draft, path, heading, new)
    start, end = heading_title_span(draft.workspace, path, heading)
    number, title = split_number(draft.workspace.text(path)[start:end].decode())
    if number and not _number_of(new):
        # The number stays in front of the new title.
        start = end - len(title.encode())
    return retitle(draft, path, (start, end), new)


def _number_of(title: str) -> str:
    """Return "3.1" for "3.1 Setup", and "" for a title without a number."""
    number, _ = split_number(title)
    return number


def _labelled(title: str) -> tuple[str, str]:
    """Return a heading's label and number: `step` and `3` for "Step 3: Light"."""
    label, number, _ = split_opening(title)
    if label and is_section_number(number):
        return label, number
    return "", _number_of(title)


def _renumber_heading(draft: Draft, path: str, heading: Def, new_number: str) -> Rewriter:
    """Renumber a heading and its subheadings, and repair the links to them.

    A number that another heading has is refused. The rewriter that is returned holds the count of
    repairs, and the places that the user must check by hand.
    """
    label, _ = _labelled(heading.title)
    outline = _outline_of(draft.workspace, path, label)
    heading_index = draft.workspace.headings(path).index(heading)
    subtree = subtree_of(outline, heading_index)
    for index, item in enumerate(outline):
        # Its own subheadings do not conflict, since they are renumbered with it.
        if item.number == new_number and index not in subtree:
            doc = draft.workspace.show(path)
            raise RefusedError(f"{doc} already has a {label or 'section'} {new_number}")
    heading_rewriter = Rewriter(draft)
    renumber(heading_rewriter, path, outline, heading_index, new_number)
    heading_rewriter.flush()

    link_rewriter = follow_retitled(draft, path, new_number)
    if not label:
        # A bare `§` does not resolve to this doc, so one with the old number is only pointed out.
        _note_possible_citations(draft, link_rewriter, outline[heading_index].number)
    return link_rewriter


def _outline_of(workspace: Workspace, path: str, label: str) -> list[OutlineItem]:
    """Return each heading's parent and position, and its number if it has this `label`."""
    outline = []
    for heading in workspace.headings(path):
        title_start, _ = heading_title_span(workspace, path, heading)
        its_label, number = _labelled(heading.title)
        outline.append(
            OutlineItem(number if its_label == label else "", heading.parent, title_start)
        )
    return outline


def _note_possible_citations(draft: Draft, rewriter: Rewriter, number: str) -> None:
    """Note each `§number` in the repository on `rewriter`, for the user to check by hand.

    They cannot be repaired, because the renumbered doc is not one whose sections mnemo reads.
    """
    citation = re.compile(rf"§ ?{re.escape(number)}(?![0-9])".encode())
    reason = f"§{number} may mean this section, but `workspace.docs` does not list its doc"
    # `rewriter` still reads the text from before its own repairs, which may have shifted things.
    # A new one gives lines and columns in the text as it will be written.
    after_repairs = Rewriter(draft)
    for path in files_containing(draft.snapshot(), ["§"]):
        for match in citation.finditer(after_repairs.text(path)):
            after_repairs.note_unrepaired(Place(path, match.start()), reason)
    rewriter.unrepaired.update(after_repairs.unrepaired)
