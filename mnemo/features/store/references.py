"""The ids of sections that the store's records list."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Reach, Ref, Resolution, Target
from mnemo.features.sections.ids import all_sections
from mnemo.features.sections.references import SectionRef


class RecordRef(SectionRef):
    """An id in a record may be that of any doc's section. A record of that id only annotates it."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        found = [Target(each.path, each.id) for each in all_sections(workspace, ref.text)]
        targets = [each for each in found if each.path != path] or found
        if not targets:
            return Resolution(Reach.NO_NAME)
        return Resolution(Reach.AMBIGUOUS if targets[1:] else Reach.FOUND, tuple(targets))
