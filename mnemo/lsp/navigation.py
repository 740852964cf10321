"""Hover and completion."""

import re
from collections.abc import Iterable, Iterator

from lsprotocol import types

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE, Doc, Status
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import NAMED, Def, Ref
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.secrets import redacted
from mnemo.core.model.text import line_end, line_start
from mnemo.core.model.wording import shorten
from mnemo.features.decisions.naming import decision_name
from mnemo.features.decisions.scope import decision_number
from mnemo.features.links.anchors import page_of
from mnemo.features.links.locating import locate
from mnemo.features.sections.ids import named_docs, search_order
from mnemo.features.store.names import store_in
from mnemo.features.store.scope import store_files
from mnemo.features.vault import links
from mnemo.features.vault.scope import layout_of
from mnemo.lsp.places import Places
from mnemo.views.pointing import definitions, heading_at

# What to insert, and what it stands for.
_Choice = tuple[str, str]
_MAX_DEFINITIONS = 5
_TITLE_CHARACTERS = 200
# How far back from the cursor the start of a reference is sought.
_LOOKBACK_CHARACTERS = 300
# `[[Note` or `[[Note#Head`.
_OPEN_WIKILINK = r"\[\[(?P<address>[^\[\]|#]*)(?:#(?P<fragment>[^\[\]|]*))?\Z"
# `](page.md#set`, `]: page.md#set` or a bare `page.md#set`.
_OPEN_ANCHOR = (
    r"(?:\]\(|\]: |(?<![\w./-])(?=[\w./-]+\.mdx?#))(?P<address>[^\s()#]*)#(?P<anchor>[^\s()#]*)\Z"
)
# `§2.` or `design.md §2.`.
_OPEN_SECTION = r"(?:(?P<doc>[\w./-]+\.mdx?)`? )?§ ?(?P<id>[\w./-]*)\Z"


def hover(places: Places, path: str, ref: Ref) -> types.Hover | None:
    """Return the title, status and location of what a reference leads to, if it leads anywhere."""
    workspace = places.workspace
    cards = []
    for place in definitions(workspace, path, ref)[:_MAX_DEFINITIONS]:
        title, status = _title_and_status(workspace, place)
        where = f"{workspace.show(place.path)}:{places.range(place).start.line + 1}"
        paragraphs = f"**{_escaped(redacted(title))}**", _escaped(redacted(status)), _escaped(where)
        cards.append("\n\n".join(filter(None, paragraphs)))
    if not cards:
        return None
    content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(cards))
    return types.Hover(content, places.range(Place(path, ref.start, ref.end)))


def _escaped(text: str) -> str:
    """Return `text` on one line, with a backslash before each sign that Markdown would act on."""
    return re.sub(r"[\\`*_\[\]<>&~]", r"\\\g<0>", " ".join(text.split()))


def _title_and_status(workspace: Workspace, place: Place) -> tuple[str, str]:
    """Return the title of what is at `place`, and a line such as `Status: accepted` or ""."""
    path = place.path
    if place.pointer:
        return _record_title_and_status(workspace, place.pointer[1])
    if not workspace.roles(path) & DOC_ROLES:
        return paths.name(path), ""
    if place == Place(path):
        # A whole doc goes by its first heading.
        headings = workspace.headings(path)
        heading = headings[0] if headings else None
        title = heading.title if heading else paths.stem(path)
    else:
        heading = heading_at(workspace, place)
        title = heading.title if heading else _line_at(workspace, place)
    return shorten(title, _TITLE_CHARACTERS), _status_line(workspace, place, heading)


def _record_title_and_status(workspace: Workspace, record_id: str) -> tuple[str, str]:
    """Return the title and status line of a record of the store. Only sections have them."""
    for section in store_in(workspace).sections:
        if section.id == record_id:
            status = f"Status: {section.state}"
            if section.successor:
                status += f" by §{section.successor}"
            return section.title or section.id, status
    return record_id, ""


def _line_at(workspace: Workspace, place: Place) -> str:
    """Return the line that `place` starts on, without a list's bullet and without secrets."""
    text = workspace.masked_text(place.path)
    line = text[line_start(text, place.start) : line_end(text, place.start)]
    return line.decode().strip("-*+ ")


def _status_line(workspace: Workspace, place: Place, heading: Def | None) -> str:
    """Return a line such as `Status: superseded by ADR-7` for a place in a doc, or ""."""
    doc = workspace.doc(place.path)
    status = _nearest_status(doc, place, heading)
    if status is None:
        if declared := workspace.front(place.path).text("status"):
            return f"Status: {declared}"
        return ""
    state = status.phrase if status.state == ACTIVE else status.state
    successors = list(status.successors)
    if status == doc.status:
        successors = [decision_name(workspace, number) for number in successors]
    if replacements := successors or status.links:
        return f"Status: {state} by {', '.join(replacements)}"
    return f"Status: {state}"


def _nearest_status(doc: Doc, place: Place, heading: Def | None) -> Status | None:
    """Return the status stated by the heading's section, the item at `place`, or else the doc."""
    statuses = []
    for section in doc.sections:
        if heading and heading.start <= section.start < heading.end:
            statuses.append(section.status)
    statuses += [member.status for member in doc.members if member.start == place.start]
    statuses.append(doc.status)
    for status in statuses:
        if status and status.phrase:
            return status
    return None


def completions(places: Places, path: str, offset: int) -> list[types.CompletionItem]:
    """Return the ways to finish the reference that is being typed at `offset`, if one is."""
    text = places.workspace.text(path)
    before = text[line_start(text, offset) : offset].decode()[-_LOOKBACK_CHARACTERS:]
    typed, choices = _choices(places.workspace, path, before)
    span = places.range(Place(path, offset - len(typed.encode()), offset))
    items = []
    for index, (word, detail) in enumerate(dict(choices).items()):
        item = types.CompletionItem(
            word,
            kind=types.CompletionItemKind.Reference,
            detail=redacted(detail),
            # Or else the editor would sort §10 before §2.
            sort_text=f"{index:06}",
            text_edit=types.TextEdit(span, word),
        )
        items.append(item)
    return items


def _choices(workspace: Workspace, path: str, before: str) -> tuple[str, Iterable[_Choice]]:
    """Return the part of a reference that is typed at the end of `before`, and its choices."""
    wikilink = re.search(_OPEN_WIKILINK, before)
    if wikilink and layout_of(workspace.scope):
        address, fragment = wikilink["address"], wikilink["fragment"]
        if fragment is None:
            return address, _notes(workspace, path)
        return fragment, _note_parts(workspace, path, address.strip())
    if link := re.search(_OPEN_ANCHOR, before):
        return link["anchor"], _anchors(workspace, path, link["address"])
    if section := re.search(_OPEN_SECTION, before):
        return section["id"], _sections(workspace, path, section["doc"] or "")
    prefix = workspace.scope.code_syntax.decision_prefix
    citation = re.search(rf"\b{re.escape(prefix)}[ -]?[0-9]*\Z", before) if prefix else None
    if citation:
        return citation[0], _decisions(workspace)
    return "", ()


def _sections(workspace: Workspace, path: str, named: str) -> Iterator[_Choice]:
    """Yield the sections that a `§` in `path` can cite, or only those of the doc `named`."""
    docs = named_docs(workspace, path, named, NAMED) or search_order(workspace, path)
    # Of two choices with one id the later is kept, so the doc that is searched first comes last.
    for doc in reversed(docs):
        if doc == store_files(workspace.scope).store:
            for record in store_in(workspace).sections:
                yield record.id, record.title
        else:
            for section in workspace.doc(doc).sections:
                yield section.number or section.id, section.title


def _decisions(workspace: Workspace) -> Iterator[_Choice]:
    """Yield a citation such as `ADR-7` for each decision record, with its title and status."""
    prefix = workspace.scope.code_syntax.decision_prefix
    for path in workspace.files_with(Role.DECISION):
        detail = " · ".join(filter(None, _title_and_status(workspace, Place(path))))
        yield f"{prefix}-{decision_number(workspace.scope, path)}", detail


def _anchors(workspace: Workspace, path: str, address: str) -> Iterator[_Choice]:
    """Yield the anchor of each heading in the page that `address` leads to from `path`."""
    file = locate(workspace, path, address).file if address else path
    if not file:
        return
    for heading in workspace.headings(page_of(workspace, file)):
        if heading.names:
            yield heading.names[0], heading.title


def _notes(workspace: Workspace, path: str) -> Iterator[_Choice]:
    """Yield each note's address as `path` would write it, and `address|alias` for its aliases."""
    for note in workspace.files_with(Role.CURATED):
        address = links.address_for(workspace, path, note)
        yield address, workspace.show(note)
        for alias in workspace.front(note).values("aliases"):
            yield f"{address}|{alias}", workspace.show(note)


def _note_parts(workspace: Workspace, path: str, address: str) -> Iterator[_Choice]:
    """Yield the headings and `^blocks` of the note that `address` reaches from `path`."""
    if match := links.resolve(workspace, path, address):
        note = workspace.note(match.path)
        for heading in note.headings:
            yield links.linkable_heading(heading.text), "heading"
        for block in note.block_ids:
            yield f"^{block}", "block"
