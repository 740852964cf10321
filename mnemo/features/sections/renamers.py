"""How the editor renames a section or a heading."""

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.contents import CitedSection
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Renamer, renamer_for
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import SECTION, Def, Target
from mnemo.features.sections.names import bare_id
from mnemo.features.sections.renaming import follow_sections, rename_heading, retitle, words_of
from mnemo.prose.sections import is_section_number


def section_renamer(target: Target) -> Renamer:
    """Return how to give a doc's section another id, and rewrite every reference to it."""

    def plan(draft: Draft, new: str) -> object:
        section = CitedSection(target.path, target.name)
        return follow_sections(draft, rename_heading(draft, section, bare_id(new)))

    return Renamer(paths.name(target.name), plan)


def heading_renamer(workspace: Workspace, path: str, heading: Def) -> tuple[Place, Renamer]:
    """Return where a heading's words are, and how to rename it.

    A new name that is a number renumbers a numbered section. Any other replaces the words.
    """
    start, end = words_of(workspace, path, heading)
    renumberer = _renumberer(workspace, path, heading)

    def plan(draft: Draft, new: str) -> object:
        if renumberer and is_section_number(new):
            return renumberer.plan(draft, new)
        return retitle(draft, path, (start, end), new)

    return Place(path, start, end), Renamer(workspace.text(path)[start:end].decode(), plan)


def _renumberer(workspace: Workspace, path: str, heading: Def) -> Renamer | None:
    """Return how to rename the section that a heading opens, if that has a number."""
    for section in workspace.doc(path).sections:
        if section.number and heading.start <= section.start < heading.end:
            return renamer_for(workspace, SECTION, Target(path, section.id))
    return None
