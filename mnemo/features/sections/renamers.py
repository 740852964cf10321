"""How the editor renames a section or a heading."""

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.contents import CitedSection
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Renamer, renamer_for
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import SECTION, Def, Target
from mnemo.features.sections.names import bare_id
from mnemo.features.sections.renaming import (
    follow_sections,
    heading_title_span,
    rename_heading,
    retitle,
)
from mnemo.prose.sections import is_section_number


def section_renamer(target: Target) -> Renamer:
    """Return a `Renamer`, with which the editor changes a section's id and its references."""

    def plan(draft: Draft, new: str) -> object:
        section = CitedSection(target.path, target.name)
        return follow_sections(draft, rename_heading(draft, section, bare_id(new)))

    # The editor's rename box starts with the last part of a nested id: `token` for `auth/token`.
    return Renamer(name=paths.name(target.name), plan=plan)


def heading_renamer(workspace: Workspace, path: str, heading: Def) -> tuple[Place, Renamer]:
    """Return where a heading's title is, and a `Renamer` with which the editor renames it.

    If the section is numbered and the user types a number, it is renumbered. Anything else replaces
    the title.
    """
    start, end = heading_title_span(workspace, path, heading)
    renumberer = _renumberer(workspace, path, heading)

    def plan(draft: Draft, new: str) -> object:
        if renumberer and is_section_number(new):
            return renumberer.plan(draft, new)
        return retitle(draft, path, (start, end), new)

    return Place(path, start, end), Renamer(workspace.text(path)[start:end].decode(), plan)


def _renumberer(workspace: Workspace, path: str, heading: Def) -> Renamer | None:
    """Return a `Renamer` that renumbers this heading's section, or None if it has no number."""
    for section in workspace.doc(path).sections:
        if section.number and heading.start <= section.start < heading.end:
            return renamer_for(workspace, SECTION, Target(path, section.id))
    return None
