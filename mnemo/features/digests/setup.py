"""What `init` and `doctor` say of session digests."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Line, list_of_paths
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, setting
from mnemo.features.digests.finding import digest_folder
from mnemo.features.digests.settings import Digests


class DigestsSetup(Setup):
    def tables(self, survey: Survey) -> Iterator[NewTable]:
        """Give the `[digests]` table for `init` to write, if the repository has session digests."""
        if folders := _digest_folders(survey):
            lines = ["# A filed session digest must be applied.", setting("paths", folders)]
            yield NewTable("[digests]", lines, rank=70)

    def missing_tables(self, survey: Survey) -> Iterator[NewTable]:
        """Give `[digests]` for `init --update` to add, if no digest paths are configured."""
        if not survey.inputs.of(Digests).paths:
            yield from self.tables(survey)

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        """Give this feature's phrase in the summary of what is checked."""
        if workspace.files_with(Role.DIGEST):
            folders = list_of_paths(workspace, workspace.inputs.of(Digests).paths)
            yield Line(f"session digests in {folders}", rank=100, rule="digest-status")


def _digest_folders(survey: Survey) -> list[str]:
    """Give the folders that hold session digests, for `init` to list in `digests.paths`."""
    folders = {
        digest_folder(survey.workspace, survey.full_path(path), path) for path in survey.docs
    }
    return sorted(folders - {""})
