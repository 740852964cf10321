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
from mnemo.features.citations.names import BOUND_FILES, ListedFile
from mnemo.features.sections.ids import sections_in
from mnemo.prose.readers import SOURCE, symbols_in


@each_file(Role.BINDINGS)
def implementation_missing(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each section in force whose list of implementations is empty."""
    for section in contents_of(workspace, path).sections():
        # A section that has no such list at all has None.
        if section.bindings == () and section.is_in_force:
            yield Problem(
                "implementation-missing",
                section.place,
                f"§{section.label}",
                f"§{section.label} is active but lists no implementation",
                "list the files that implement it, or mark it superseded or removed",
            )


@each_name(BOUND_FILES, Role.BINDINGS)
def bound_file(workspace: Workspace, file: str) -> Iterator[Problem]:
    """Report each section that lists `file` under `Implementations:` when that is not borne out.

    The file must exist, cite the section in a comment, and define any symbol that is listed.
    """
    entry = workspace.find(file)
    real_path = entry.path if entry and entry.kind == FILE else ""
    for listing_file, bindings in workspace.files_defining(BOUND_FILES, file):
        for bound in bindings:
            problem = _binding_problem(workspace, listing_file, bound, real_path)
            if problem is None:
                continue
            binding = Binding(bound.file, bound.symbol)
            yield problem._replace(
                place=contents_of(workspace, listing_file).binding_place(bound.section, binding),
                origin=bound.section,
                target=problem.target or file,
                within=bound.symbol,
            )


def _binding_problem(
    workspace: Workspace, listing_file: str, bound: ListedFile, real_path: str
) -> Problem | None:
    """Return what is wrong with one item of a section's `Implementations:` list, or None.

    The listed file must exist, cite the section, and define the symbol. `listing_file` is the doc
    or store with the section. `real_path` is the listed file after symlinks, or "" if it is
    missing.
    """
    section = f"§{contents_of(workspace, listing_file).section_label(bound.section)}"
    subject = f"{section} {bound.file}"
    if bound.symbol:
        subject += f":{bound.symbol}"
    place = Place(listing_file)
    if not real_path:
        message = f"{section} lists {bound.file}, which does not exist"
        hint = "list the file's new path, or remove the binding"
        return Problem("implementation-unbacked", place, subject, message, hint)
    # The file could not be read, so it is not known whether it cites the section.
    if workspace.facts(SOURCE, real_path) is None:
        return unverified(workspace, place, subject, real_path)

    notes = (Aside(Place(real_path), "the listed file"),)
    # A migration's comment cannot follow when the section is renumbered.
    must_cite = not workspace.scope.readers.is_migration(real_path)
    if must_cite and not _cites(workspace, real_path, listing_file, nfc(bound.section)):
        message = f"{section} lists {bound.file}, which does not cite it"
        hint = f"cite {section} in a comment there, or remove the binding"
        return Problem("implementation-unbacked", place, subject, message, hint, notes)
    if bound.symbol and not symbols_in(workspace, real_path).defines(bound.symbol, real_path):
        message = f"{bound.file} does not define `{bound.symbol}`"
        hint = "bind the symbol's new name, or only the file"
        return Problem("symbol-missing", place, subject, message, hint, notes)
    return None


def _cites(workspace: Workspace, file: str, section_file: str, section_id: str) -> bool:
    """Return whether a comment in the source file `file` cites this section of `section_file`."""
    for ref in workspace.source(file).refs:
        if ref.kind != SECTION:
            continue
        if Target(section_file, section_id) in resolve(workspace, file, ref).found:
            return True
        # The same id may be declared in both the store and a doc, and it resolves to only one.
        sections = sections_in(workspace, section_file, ref.text)
        if any(section.id == section_id for section in sections):
            return True
    return False
