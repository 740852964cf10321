"""Renaming a heading that no `§` can cite, together with the links to it."""

import re

from mnemo.edit.rewriter import Rewriter
from mnemo.edit.sections import follow_retitled, retitle, words_of
from mnemo.edit.transaction import Draft
from mnemo.extract.scanners.sections import is_section_number, split_number
from mnemo.index.scope import DOC_ROLES
from mnemo.index.workspace import Workspace
from mnemo.model.errors import RefusedError
from mnemo.model.findings import Place
from mnemo.model.refs import Def
from mnemo.snapshot.search import files_holding

_MAX_OPTIONS = 5


def find_heading(workspace: Workspace, name: str, doc: str | None) -> tuple[str, Def] | None:
    """The one heading that has this anchor, title or number."""

    def is_named(heading: Def) -> bool:
        words = re.sub(r"\s*\{:? ?#[^{}]*\}", "", heading.title).strip()
        spellings = (*heading.names, *split_number(words), words)
        return bool(heading.level) and name.removeprefix("#").casefold() in (
            each.casefold() for each in spellings if each
        )

    docs = [doc] if doc else workspace.files_with(*DOC_ROLES)
    found = [(path, each) for path in docs for each in workspace.headings(path) if is_named(each)]
    if len(found) > 1:
        options = (f"{workspace.show(path)}#{''.join(each.names[:1])}" for path, each in found)
        listed = ", ".join(list(options)[:_MAX_OPTIONS])
        raise RefusedError(f"`{name}` is ambiguous: {listed}", hint="give its anchor, and --doc")
    return found[0] if found else None


def rename_heading(draft: Draft, path: str, heading: Def, new: str) -> Rewriter:
    """`new` is its title or, for a heading that has a number, perhaps another number."""
    if split_number(heading.title)[0] and is_section_number(new):
        return _renumber(draft, path, heading, new)
    start, end = words_of(draft.workspace, path, heading)
    number, title = split_number(draft.workspace.text(path)[start:end].decode())
    if number and not split_number(new)[0]:
        start = end - len(title.encode())
    return retitle(draft, path, (start, end), new)


def _renumber(draft: Draft, path: str, heading: Def, new: str) -> Rewriter:
    """The headings below it that carry the number go with it: 3.1 becomes 7.1."""
    rewriter, headings = Rewriter(draft), draft.workspace.headings(path)
    old, family = split_number(heading.title)[0], {headings.index(heading)}
    for index, each in enumerate(headings):
        if each.parent in family:
            family.add(index)
        number = split_number(each.title)[0]
        if index not in family and number == new:
            raise RefusedError(f"{draft.workspace.show(path)} already has a section {new}")
        if index in family and f"{number}.".startswith(f"{old}."):
            at = rewriter.text(path).index(old.encode(), words_of(draft.workspace, path, each)[0])
            rewriter.replace(path, at, at + len(old), new)
    rewriter.flush()
    followed = follow_retitled(draft, path, new)
    _list_unread_citations(draft, followed, old)
    return followed


def _list_unread_citations(draft: Draft, followed: Rewriter, number: str) -> None:
    citation = re.compile(rf"§ ?{re.escape(number)}(?![0-9])".encode())
    finder = Rewriter(draft)
    for path in files_holding(draft.snapshot(), ["§"]):
        for match in citation.finditer(finder.text(path)):
            reason = f"§{number} may mean this section, but `workspace.docs` does not list its doc"
            finder.leave(Place(path, match.start()), reason)
    followed.left.update(finder.left)
