"""Renames and quick fixes, as edits for the editor to make."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from mnemo import repairs
from mnemo.edit import fixes, moving, sections
from mnemo.edit.transaction import Draft
from mnemo.extract.scanners.sections import is_section_number
from mnemo.index.names import CitedSection
from mnemo.index.workspace import Workspace
from mnemo.lsp.diagnostics import SOURCE
from mnemo.lsp.places import Places
from mnemo.model import paths
from mnemo.model.errors import RefusedError
from mnemo.model.findings import Place
from mnemo.model.refs import DECISION, SECTION
from mnemo.model.wording import FIX_COMMAND
from mnemo.refs.kind import kind_named, resolve
from mnemo.store.records import rename_section
from mnemo.store.storefile import refresh_page
from mnemo.views.pointing import definitions, heading_at, ref_at


class Renaming(NamedTuple):
    """What the cursor is on, its name now, and how to give it another."""

    place: Place
    name: str
    plan: Callable[[Draft, str], object]


def renaming_at(workspace: Workspace, path: str, offset: int) -> Renaming | None:
    ref = ref_at(workspace, path, offset)
    if ref is None:
        return _of_heading(workspace, Place(path, offset))
    here, targets = Place(path, ref.start, ref.end), resolve(workspace, path, ref).found
    if len(targets) != 1:
        return None
    file, name = targets[0]
    if ref.kind == SECTION and name:
        section = CitedSection(file, name)
        return Renaming(here, paths.name(name), lambda d, new: rename_section(d, section, new))
    if ref.kind == DECISION:
        number = workspace.scope.decision_number(file)
        return Renaming(here, number, lambda draft, new: repairs.renumber(draft, file, new))
    if not name:
        return Renaming(here, paths.name(file), lambda draft, new: _rename_file(draft, file, new))
    places = [] if kind_named(ref.kind).is_id else definitions(workspace, path, ref)
    found = _of_heading(workspace, places[0]) if places else None
    return found and found._replace(place=here)


def _of_heading(workspace: Workspace, place: Place) -> Renaming | None:
    heading, path = heading_at(workspace, place), place.path
    if heading is None or not heading.level:
        return None
    start, end = sections.words_of(workspace, path, heading)
    numbered = [
        s
        for s in workspace.doc(path).sections
        if s.number and heading.start <= s.start < heading.end
    ]

    def plan(draft: Draft, new: str) -> object:
        if numbered and is_section_number(new):
            return rename_section(draft, CitedSection(path, numbered[0].id), new)
        return sections.retitle(draft, path, (start, end), new)

    return Renaming(Place(path, start, end), workspace.text(path)[start:end].decode(), plan)


def _rename_file(draft: Draft, old: str, name: str) -> None:
    suffix = paths.name(old).removeprefix(paths.stem(old))
    new = paths.join(paths.parent(old), name if name.endswith(suffix) else name + suffix)
    if not new or draft.base.snapshot.node(new) or paths.is_within(new, old):
        raise RefusedError(f"`{name}` is taken, or is outside the repository")
    moving.relocate(draft, {old: new})


def rename(places: Places, renaming: Renaming, name: str) -> types.WorkspaceEdit:
    draft = places.session.draft()
    renaming.plan(draft, name.strip())
    refresh_page(draft)
    draft.verify(lambda judged: judged.problem.rule == "stale-path")
    if not draft.moves:
        return _workspace_edit(places, places.edits(draft))
    changes: list[types.TextDocumentEdit | types.RenameFile] = [
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(places.uri(p)), edits)
        for p, edits in places.edits(draft).items()
    ]
    changes += (
        types.RenameFile(places.uri(old), places.uri(new)) for old, new in draft.moves.items()
    )
    return types.WorkspaceEdit(document_changes=changes)


def before_moving(places: Places, moves: Sequence[tuple[str, str]]) -> types.WorkspaceEdit:
    draft = places.session.draft()
    moving.relocate(draft, dict(moves))
    refresh_page(draft)
    return _workspace_edit(places, places.edits(draft))


def quick_fixes(
    places: Places, path: str, diagnostics: Sequence[types.Diagnostic]
) -> Iterator[types.CodeAction]:
    """An editor asks at each move of the cursor, so only a hint that promises a repair counts."""
    own = [each for each in diagnostics if each.source == SOURCE and FIX_COMMAND in each.message]
    if not own:
        return
    session, draft = places.session, places.session.draft()
    fixes.repair(
        draft, lambda: session.question._replace(after=session.gate.side(draft.snapshot()))
    )
    refresh_page(draft)
    edits, kind = places.edits(draft), types.CodeActionKind.QuickFix
    for each in own:
        lines = range(each.range.start.line, each.range.end.line + 1)
        if here := [edit for edit in edits.get(path, ()) if edit.range.start.line in lines]:
            edit = _workspace_edit(places, {path: here})
            yield types.CodeAction("Repair this line", kind, [each], True, edit=edit)
    if edits:
        edit = _workspace_edit(places, edits)
        yield types.CodeAction("Repair every reference that mnemo can", kind, own, edit=edit)


def _workspace_edit(places: Places, edits: dict[str, list[types.TextEdit]]) -> types.WorkspaceEdit:
    return types.WorkspaceEdit({places.uri(path): each for path, each in edits.items()})
