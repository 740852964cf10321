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
from mnemo.lsp.places import PositionConverter
from mnemo.views.pointing import definitions, heading_at, ref_at


class Renaming(NamedTuple):
    """What the cursor is on, its name now, and how to give it another."""

    place: Place
    name: str
    plan: Callable[[Draft, str], object]


def renaming_at(workspace: Workspace, path: str, offset: int) -> Renaming | None:
    """Work out what the editor's Rename acts on at `offset`, or None if nothing can be renamed.

    On a reference, that is the id, file or heading that it leads to. Otherwise it is the heading
    that the cursor is in.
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
    file, anchor = targets[0]
    if not anchor:
        return Renaming(here, paths.name(file), lambda draft, new: _rename_file(draft, file, new))
    # No feature can rename this id. What is left is a link to a heading, as in `a.md#setup`.
    if workspace.kind_of(ref).is_id:
        return None
    defined_at = definitions(workspace, path, ref)
    renaming = _heading_renaming(workspace, defined_at[0]) if defined_at else None
    if renaming is None:
        return None
    return renaming._replace(place=here)


def _heading_renaming(workspace: Workspace, place: Place) -> Renaming | None:
    """Return how to rename the heading at `place`, unless there is none or it is raw HTML."""
    heading = heading_at(workspace, place)
    # A heading in raw HTML has level 0.
    if heading is None or not heading.level:
        return None
    title_place, renamer = heading_renamer(workspace, place.path, heading)
    return Renaming(title_place, renamer.name, renamer.plan)


def _rename_file(draft: Draft, old: str, name: str) -> None:
    """Give a file another name in the draft. It keeps its suffix if `name` leaves that out."""
    suffix = paths.name(old).removeprefix(paths.stem(old))
    new = paths.join(paths.parent(old), name.removesuffix(suffix) + suffix)
    if not new or draft.base.snapshot.node(new) or paths.is_within(new, old):
        raise RefusedError(f"`{name}` is taken, or is outside the repository")
    planning.relocate(draft, {old: new})


def rename(
    converter: PositionConverter, renaming: Renaming, name: str, editor: types.ClientCapabilities
) -> types.WorkspaceEdit:
    """Rename an id, file or heading to `name`, and return the edits and moves for the editor.

    Every reference to it is rewritten too. It raises if the result would break anything, or if a
    file must move and the `editor` cannot do that.
    """
    draft = converter.session.draft()
    renaming.plan(draft, name.strip())
    draft.update_derived_files()
    # A path that is only mentioned in prose breaks no link, so it does not block the rename.
    draft.verify(tolerated=lambda judged: judged.problem.rule == "stale-path")
    if not draft.moves:
        return _workspace_edit(converter, converter.edits(draft))
    if not _can_rename_files(editor):
        raise RefusedError(
            "this would rename a file, which the editor cannot do for a language server",
            hint="run `mnemo mv`, or for a decision's number `mnemo renumber-decision`",
        )
    changes: list[types.TextDocumentEdit | types.RenameFile] = []
    # The edits name files by their old paths, so they come before the moves.
    for path, edits in converter.edits(draft).items():
        document = types.OptionalVersionedTextDocumentIdentifier(converter.uri(path))
        changes.append(types.TextDocumentEdit(document, edits))
    for old, new in draft.moves.items():
        changes.append(types.RenameFile(converter.uri(old), converter.uri(new)))
    return types.WorkspaceEdit(document_changes=changes)


def _can_rename_files(editor: types.ClientCapabilities) -> bool:
    """Tell whether an editor has said that it takes edits which rename files."""
    edits = editor.workspace.workspace_edit if editor.workspace else None
    if edits is None or not edits.document_changes:
        return False
    return types.ResourceOperationKind.Rename in (edits.resource_operations or ())


def before_moving(
    converter: PositionConverter, moves: Sequence[tuple[str, str]]
) -> types.WorkspaceEdit:
    """Return the edits that keep references right when the editor itself moves these files."""
    draft = converter.session.draft()
    planning.relocate(draft, dict(moves))
    draft.update_derived_files()
    return _workspace_edit(converter, converter.edits(draft))


def quick_fixes(
    converter: PositionConverter, path: str, diagnostics: Sequence[types.Diagnostic]
) -> Iterator[types.CodeAction]:
    """Yield the editor's quick fixes: one for each repairable diagnostic, and one to fix all.

    An editor asks at each move of the cursor, so the repairs are only computed if some
    diagnostic's message says that `mnemo fix` repairs it.
    """
    repairable = list(filter(_promises_repair, diagnostics))
    if not repairable:
        return
    edits = _all_repairs(converter)
    kind = types.CodeActionKind.QuickFix
    for diagnostic in repairable:
        lines = range(diagnostic.range.start.line, diagnostic.range.end.line + 1)
        on_its_lines = [edit for edit in edits.get(path, ()) if edit.range.start.line in lines]
        if on_its_lines:
            edit = _workspace_edit(converter, {path: on_its_lines})
            yield types.CodeAction(
                "Repair this line", kind, [diagnostic], is_preferred=True, edit=edit
            )
    if edits:
        edit = _workspace_edit(converter, edits)
        yield types.CodeAction("Repair every reference that mnemo can", kind, repairable, edit=edit)


def _promises_repair(diagnostic: types.Diagnostic) -> bool:
    """Tell whether a diagnostic is mnemo's own, and its hint says that `mnemo fix` repairs it."""
    return diagnostic.source == SOURCE and FIX_COMMAND in diagnostic.message


def _all_repairs(converter: PositionConverter) -> dict[str, list[types.TextEdit]]:
    """Return, by path, the edits that `mnemo fix` would make to the editor's texts."""
    session = converter.session
    draft = session.draft()

    def question_about_draft() -> Question:
        """Compare the draft, with the repairs so far, with the commit that the session uses."""
        return session.question._replace(after=session.gate.with_its_config(draft.snapshot()))

    fixes.repair(draft, question_about_draft)
    draft.update_derived_files()
    return converter.edits(draft)


def _workspace_edit(
    converter: PositionConverter, by_path: dict[str, list[types.TextEdit]]
) -> types.WorkspaceEdit:
    return types.WorkspaceEdit({converter.uri(path): edits for path, edits in by_path.items()})
