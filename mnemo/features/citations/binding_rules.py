"""The files and symbols that sections name as their implementations."""

from collections.abc import Iterator

from mnemo.core.index.contents import contents_of
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Binding
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import SECTION, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.kind import resolve
from mnemo.core.rules import each_file, each_name, unverified
from mnemo.core.snapshot.tree import FILE
from mnemo.features.citations.names import BOUND_FILES, Bound
from mnemo.features.sections.ids import sections_in
from mnemo.prose.readers import SOURCE, symbols_in


@each_file(Role.BINDINGS)
def implementation_missing(workspace: Workspace, path: str) -> Iterator[Problem]:
    for section in contents_of(workspace, path).sections():
        if section.bindings != () or not section.is_in_force:
            continue
        name, place = section.label, section.place
        yield Problem(
            "implementation-missing",
            place,
            f"§{name}",
            f"§{name} is active but lists no implementation",
            "list the files that implement it, or mark it superseded or removed",
        )


@each_name(BOUND_FILES, Role.BINDINGS)
def bound_file(workspace: Workspace, file: str) -> Iterator[Problem]:
    found = workspace.find(file)
    real = found.path if found and found.kind == FILE else ""
    for holder, bindings in workspace.holders(BOUND_FILES, file):
        for bound in bindings:
            if problem := _fault(workspace, holder, bound, real):
                place = contents_of(workspace, holder).binding_place(
                    bound.section, Binding(bound.file, bound.symbol)
                )
                yield problem._replace(
                    place=place,
                    origin=bound.section,
                    target=problem.target or file,
                    within=bound.symbol,
                )


def _fault(workspace: Workspace, holder: str, bound: Bound, file: str) -> Problem | None:
    section = f"§{contents_of(workspace, holder).section_label(bound.section)}"
    subject = f"{section} {bound.file}" + (f":{bound.symbol}" if bound.symbol else "")
    place = Place(holder)
    if not file:
        message = f"{section} lists {bound.file}, which does not exist"
        hint = "list the file's new path, or remove the binding"
        return Problem("implementation-unbacked", place, subject, message, hint)
    if workspace.facts(SOURCE, file) is None:
        return unverified(workspace, place, subject, file)
    notes = (Aside(Place(file), "the listed file"),)
    if not _cites(workspace, file, holder, nfc(bound.section)):
        message = f"{section} lists {bound.file}, which does not cite it"
        hint = f"cite {section} in a comment there, or remove the binding"
        return Problem("implementation-unbacked", place, subject, message, hint, notes)
    if bound.symbol and not symbols_in(workspace, file).defines(bound.symbol, file):
        message = f"{bound.file} does not define `{bound.symbol}`"
        hint = "bind the symbol's new name, or only the file"
        return Problem("symbol-missing", place, subject, message, hint, notes)
    return None


def _cites(workspace: Workspace, file: str, holder: str, section_id: str) -> bool:
    # The same id may be declared in both the store and a doc.
    cited = (ref for ref in workspace.source(file).refs if ref.kind == SECTION)
    return any(
        Target(holder, section_id) in resolve(workspace, file, ref).found
        or any(each.id == section_id for each in sections_in(workspace, holder, ref.text))
        for ref in cited
    )
