"""Renames and quick fixes, as edits for the editor to make."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.question import Question
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import renamer_for
from mnemo.core.model import paths
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.findings import Place
from mnemo.core.model.wording import FIX_COMMAND
from mnemo.core.refs.kind import resolve
from mnemo.features.links.moving import fixes, planning
from mnemo.features.sections.renamers import heading_renamer
from mnemo.lsp.diagnostics import SOURCE
from mnemo.lsp.places import Places
from mnemo.views.pointing import definitions, heading_at, ref_at


class Renaming(NamedTuple):
    """What the cursor is on, its name now, and how to give it another."""

    place: Place
    name: str
    plan: Callable[[Draft, str], object]


def renaming_at(workspace: Workspace, path: str, offset: int) -> Renaming | None:
    """Return the id, file or heading that a rename at `offset` would rename.

    On a reference that is its target, and elsewhere the heading that the cursor is in.
    """
    ref = ref_at(workspace, path, offset)
    if ref is None:
        return _heading_renaming(workspace, Place(path, offset))
    here = Place(path, ref.start, ref.end)
    targets = resolve(workspace, path, ref).found
    if len(targets) != 1:
        return None
    if renamer := renamer_for(workspace, ref.kind, targets[0]):
        return Renaming(here, renamer.name, renamer.plan)
    file, name = targets[0]
    if not name:
        return Renaming(here, paths.name(file), lambda draft, new: _rename_file(draft, file, new))
    if workspace.kind_of(ref).is_id:
        return None
    places = definitions(workspace, path, ref)
    renaming = _heading_renaming(workspace, places[0]) if places else None
    if renaming is None:
        return None
    return renaming._replace(place=here)


def _heading_renaming(workspace: Workspace, place: Place) -> Renaming | None:
    """Return how to rename the heading at `place`, unless there is none or it is raw HTML."""
    heading = heading_at(workspace, place)
    if heading is None or not heading.level:
        return None
    words, renamer = heading_renamer(workspace, place.path, heading)
    return Renaming(words, renamer.name, renamer.plan)


def _rename_file(draft: Draft, old: str, name: str) -> None:
    """Give a file another name in the draft. It keeps its suffix if `name` leaves that out."""
    suffix = paths.name(old).removeprefix(paths.stem(old))
    new = paths.join(paths.parent(old), name.removesuffix(suffix) + suffix)
    if not new or draft.base.snapshot.node(new) or paths.is_within(new, old):
        raise RefusedError(f"`{name}` is taken, or is outside the repository")
    planning.relocate(draft, {old: new})


def rename(places: Places, renaming: Renaming, name: str) -> types.WorkspaceEdit:
    """Return the edits and file moves of a rename. It is refused if it would break anything."""
    draft = places.session.draft()
    renaming.plan(draft, name.strip())
    draft.update_derived_files()
    draft.verify(tolerated=lambda judged: judged.problem.rule == "stale-path")
    if not draft.moves:
        return _workspace_edit(places, places.edits(draft))
    changes: list[types.TextDocumentEdit | types.RenameFile] = []
    # The edits go by the old paths, so they come before the moves.
    for path, edits in places.edits(draft).items():
        document = types.OptionalVersionedTextDocumentIdentifier(places.uri(path))
        changes.append(types.TextDocumentEdit(document, edits))
    for old, new in draft.moves.items():
        changes.append(types.RenameFile(places.uri(old), places.uri(new)))
    return types.WorkspaceEdit(document_changes=changes)


def before_moving(places: Places, moves: Sequence[tuple[str, str]]) -> types.WorkspaceEdit:
    """Return the edits that keep references right when the editor itself moves these files."""
    draft = places.session.draft()
    planning.relocate(draft, dict(moves))
    draft.update_derived_files()
    return _workspace_edit(places, places.edits(draft))


def quick_fixes(
    places: Places, path: str, diagnostics: Sequence[types.Diagnostic]
) -> Iterator[types.CodeAction]:
    """Yield an action for each diagnostic that `mnemo fix` repairs, and one for all repairs.

    An editor asks at each move of the cursor, so only a hint that promises a repair counts.
    """
    repairable = list(filter(_promises_repair, diagnostics))
    if not repairable:
        return
    edits = _all_repairs(places)
    kind = types.CodeActionKind.QuickFix
    for diagnostic in repairable:
        lines = range(diagnostic.range.start.line, diagnostic.range.end.line + 1)
        on_its_lines = [edit for edit in edits.get(path, ()) if edit.range.start.line in lines]
        if on_its_lines:
            edit = _workspace_edit(places, {path: on_its_lines})
            yield types.CodeAction(
                "Repair this line", kind, [diagnostic], is_preferred=True, edit=edit
            )
    if edits:
        edit = _workspace_edit(places, edits)
        yield types.CodeAction("Repair every reference that mnemo can", kind, repairable, edit=edit)


def _promises_repair(diagnostic: types.Diagnostic) -> bool:
    return diagnostic.source == SOURCE and FIX_COMMAND in diagnostic.message


def _all_repairs(places: Places) -> dict[str, list[types.TextEdit]]:
    """Return, by path, the edits that `mnemo fix` would make to the editor's texts."""
    session = places.session
    draft = session.draft()

    def question_about_draft() -> Question:
        return session.question._replace(after=session.gate.with_its_config(draft.snapshot()))

    fixes.repair(draft, question_about_draft)
    draft.update_derived_files()
    return places.edits(draft)


def _workspace_edit(
    places: Places, by_path: dict[str, list[types.TextEdit]]
) -> types.WorkspaceEdit:
    return types.WorkspaceEdit({places.uri(path): edits for path, edits in by_path.items()})
