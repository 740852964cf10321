"""The files and symbols that sections name as their implementations."""

from collections.abc import Iterator

from mnemo.core.index import extraction, names
from mnemo.core.index.names import Bound
from mnemo.core.index.scope import Role
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import BINDING, SECTION, Target
from mnemo.core.model.text import nfc
from mnemo.core.refs.kind import resolve
from mnemo.core.rules import each_file, each_name, unverified
from mnemo.core.snapshot.tree import FILE
from mnemo.features.sections.ids import sections_in
from mnemo.features.store.loading import SECTIONS


@each_file(Role.BINDINGS)
def implementation_missing(workspace: Workspace, path: str) -> Iterator[Problem]:
    if Role.STORE in workspace.roles(path):
        records = (each for each in workspace.store().sections if not each.alias_only)
        bare = (each.id for each in records if each.state == ACTIVE and not each.bindings)
        unbound = [(name, Place(path, pointer=(SECTIONS, name))) for name in bare]
    else:
        empty = (s for s in workspace.doc(path).sections if s.bindings == () and not s.status)
        unbound = [(s.number or s.id, Place(path, s.start, s.end)) for s in empty]
    for name, place in unbound:
        yield Problem(
            "implementation-missing",
            place,
            f"§{name}",
            f"§{name} is active but lists no implementation",
            "list the files that implement it, or mark it superseded or removed",
        )


@each_name(names.BOUND_FILES, Role.BINDINGS)
def bound_file(workspace: Workspace, file: str) -> Iterator[Problem]:
    found = workspace.find(file)
    real = found.path if found and found.kind == FILE else ""
    for holder, bindings in workspace.holders(names.BOUND_FILES, file):
        for bound in bindings:
            if problem := _fault(workspace, holder, bound, real):
                place = _declaration(workspace, holder, bound)
                yield problem._replace(
                    place=place,
                    origin=bound.section,
                    target=problem.target or file,
                    within=bound.symbol,
                )


def _fault(workspace: Workspace, holder: str, bound: Bound, file: str) -> Problem | None:
    is_store = holder == workspace.inputs.store
    last = bound.section.rpartition("/")[2]
    section = f"§{last if last[:1].isdigit() and not is_store else bound.section}"
    subject = f"{section} {bound.file}" + (f":{bound.symbol}" if bound.symbol else "")
    place = Place(holder)
    if not file:
        message = f"{section} lists {bound.file}, which does not exist"
        hint = "list the file's new path, or remove the binding"
        return Problem("implementation-unbacked", place, subject, message, hint)
    if workspace.facts(extraction.SOURCE, file) is None:
        return unverified(workspace, place, subject, file)
    notes = (Aside(Place(file), "the listed file"),)
    if not _cites(workspace, file, holder, nfc(bound.section)):
        message = f"{section} lists {bound.file}, which does not cite it"
        hint = f"cite {section} in a comment there, or remove the binding"
        return Problem("implementation-unbacked", place, subject, message, hint, notes)
    if bound.symbol and not workspace.symbols(file).defines(bound.symbol, file):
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


def _declaration(workspace: Workspace, holder: str, bound: Bound) -> Place:
    if holder == workspace.inputs.store:
        field = workspace.store().bindings_field
        return Place(holder, pointer=(SECTIONS, bound.section, field, bound.file))
    declared = (ref for ref in workspace.doc(holder).refs if ref.kind == BINDING)
    ref = next(ref for ref in declared if Bound(ref.context, ref.text, ref.qualifier) == bound)
    return Place(holder, ref.start, ref.end)
