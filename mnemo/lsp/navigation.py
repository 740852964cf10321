"""Hover and completion."""

import re
from collections.abc import Iterator

from lsprotocol import types

from mnemo.extract.facts import ACTIVE
from mnemo.index.decisions import decision_name
from mnemo.index.scope import DOC_ROLES, Role
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.lsp.places import Places
from mnemo.model import paths
from mnemo.model.findings import Place
from mnemo.model.refs import NAMED, Ref
from mnemo.model.secrets import redacted
from mnemo.model.text import line_end, line_start
from mnemo.model.wording import shorten
from mnemo.refs.anchors import page_of
from mnemo.refs.locating import locate
from mnemo.refs.section_ids import named_docs, search_order
from mnemo.views.pointing import definitions, heading_at

# What to insert, and what it stands for.
_Choice = tuple[str, str]


def hover(places: Places, path: str, ref: Ref) -> types.Hover | None:
    workspace, parts = places.workspace, []
    for place in definitions(workspace, path, ref)[:5]:
        title, status = (_plain(redacted(each)) for each in _title_and_status(workspace, place))
        where = f"{workspace.show(place.path)}:{places.range(place).start.line + 1}"
        parts.append("\n\n".join(filter(None, (f"**{title}**", status, _plain(where)))))
    content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(parts))
    return types.Hover(content, places.range(Place(path, ref.start, ref.end))) if parts else None


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~]", r"\\\g<0>", " ".join(text.split()))


def _title_and_status(workspace: Workspace, place: Place) -> tuple[str, str]:
    path = place.path
    if place.pointer:
        record = next((s for s in workspace.store().sections if s.id == place.pointer[1]), None)
        if record is None:
            return place.pointer[1], ""
        by = f" by §{record.successor}" if record.successor else ""
        return record.title or record.id, f"Status: {record.state}{by}"
    if not workspace.roles(path) & DOC_ROLES:
        return paths.name(path), ""
    doc, text, heading = (
        workspace.doc(path),
        workspace.masked_text(path),
        heading_at(workspace, place),
    )
    if place == Place(path):
        heading = next(iter(workspace.headings(path)), None)
    line = text[line_start(text, place.start) : line_end(text, place.start)].decode().strip("-*+ ")
    title = heading.title if heading else paths.stem(path) if place == Place(path) else line
    own = (s.status for s in doc.sections if heading and heading.start <= s.start < heading.end)
    stated = (*own, *(m.status for m in doc.members if m.start == place.start), doc.status)
    status = next((each for each in stated if each and each.phrase), None)
    if status is None:
        declared = workspace.front(path).text("status")
        return shorten(title, 200), declared and f"Status: {declared}"
    later = [decision_name(workspace, n) if status == doc.status else n for n in status.successors]
    by = f" by {', '.join(later or status.links)}" if later or status.links else ""
    return shorten(
        title, 200
    ), f"Status: {status.phrase if status.state == ACTIVE else status.state}{by}"


def completions(places: Places, path: str, offset: int) -> list[types.CompletionItem]:
    workspace, text = places.workspace, places.workspace.text(path)
    before = text[line_start(text, offset) : offset].decode()[-300:]
    typed, choices = _choices(workspace, path, before)
    span = places.range(Place(path, offset - len(typed.encode()), offset))
    return [
        types.CompletionItem(
            word,
            kind=types.CompletionItemKind.Reference,
            detail=redacted(detail),
            sort_text=f"{index:06}",
            text_edit=types.TextEdit(span, word),
        )
        for index, (word, detail) in enumerate(dict(choices).items())
    ]


def _choices(workspace: Workspace, path: str, before: str) -> tuple[str, Iterator[_Choice]]:
    """The part of a reference that is typed so far, and what may take its place."""
    prefix = workspace.scope.code_syntax.decision_prefix
    if workspace.scope.layout and (link := re.search(r"\[\[([^\[\]|#]*)(#[^\[\]|]*)?\Z", before)):
        if link[2] is None:
            return link[1], _notes(workspace, path)
        return link[2][1:], _note_parts(workspace, path, link[1].strip())
    if link := re.search(
        r"(?:\]\(|\]: |(?<![\w./-])(?=[\w./-]+\.mdx?#))([^\s()#]*)#([^\s()#]*)\Z", before
    ):
        return link[2], _anchors(workspace, path, link[1])
    if sign := re.search(r"(?:([\w./-]+\.mdx?)`? )?§ ?([\w./-]*)\Z", before):
        return sign[2], _sections(workspace, path, sign[1] or "")
    if prefix and (cited := re.search(rf"\b{re.escape(prefix)}[ -]?[0-9]*\Z", before)):
        return cited[0], _decisions(workspace)
    return "", iter(())


def _sections(workspace: Workspace, path: str, named: str) -> Iterator[_Choice]:
    for doc in reversed(named_docs(workspace, path, named, NAMED) or search_order(workspace, path)):
        if doc == workspace.inputs.store:
            yield from ((each.id, each.title) for each in workspace.store().sections)
        else:
            yield from (
                (each.number or each.id, each.title) for each in workspace.doc(doc).sections
            )


def _decisions(workspace: Workspace) -> Iterator[_Choice]:
    prefix = workspace.scope.code_syntax.decision_prefix
    for path in workspace.files_with(Role.DECISION):
        detail = " · ".join(filter(None, _title_and_status(workspace, Place(path))))
        yield f"{prefix}-{workspace.scope.decision_number(path)}", detail


def _anchors(workspace: Workspace, path: str, address: str) -> Iterator[_Choice]:
    file = locate(workspace, path, address).file if address else path
    for heading in workspace.headings(page_of(workspace, file)) if file else ():
        yield from ((name, heading.title) for name in heading.names[:1])


def _notes(workspace: Workspace, path: str) -> Iterator[_Choice]:
    for note in workspace.files_with(Role.CURATED):
        address = links.address_for(workspace, path, note)
        yield address, workspace.show(note)
        for alias in workspace.front(note).values("aliases"):
            yield f"{address}|{alias}", workspace.show(note)


def _note_parts(workspace: Workspace, path: str, address: str) -> Iterator[_Choice]:
    if match := links.resolve(workspace, path, address):
        note = workspace.note(match.path)
        yield from ((links.linkable_heading(each.text), "heading") for each in note.headings)
        yield from ((f"^{block}", "block") for block in note.block_ids)
