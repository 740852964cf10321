"""The ids of sections that the store's records list."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Reach, Ref, Resolution, Target
from mnemo.features.sections.ids import all_sections
from mnemo.features.sections.references import SectionRef


class RecordRef(SectionRef):
    """The id of a section in a field of one of the store's records."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Resolve a section id that a record of the store at `path` names.

        A doc's section wins, since a record with the same id only adds fields to it.
        """
        sections = all_sections(workspace, ref.text)
        in_docs = [section for section in sections if section.path != path]
        targets = tuple(Target(section.path, section.id) for section in in_docs or sections)
        if not targets:
            return Resolution(Reach.NO_NAME)
        if len(targets) > 1:
            return Resolution(Reach.AMBIGUOUS, targets)
        return Resolution(Reach.FOUND, targets)
