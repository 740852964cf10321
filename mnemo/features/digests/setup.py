"""What `init` and `doctor` say of session digests."""

import re
from collections.abc import Iterator, Mapping

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Line, list_of_paths
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, setting
from mnemo.features.digests.settings import Digests

# `sessions/_pending/a.md`, or once it is filed `sessions/2024-01/a.md`.
_DIGEST_PATH = re.compile(r"(?P<folder>.+)/(?:_pending|[0-9]{4}-[0-9]{2})/[^/]+")
_SESSION_FIELD = re.compile(rb"(?m)^session_id:")
_FRONT_MATTER_BYTES = 2000


class DigestsSetup(Setup):
    def tables(self, survey: Survey) -> Iterator[NewTable]:
        """Give the `[digests]` table for `init` to write, if the repository has session digests."""
        if folders := _digest_folders(survey.docs):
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
            yield Line(f"session digests in {folders}", rank=100)


def _digest_folders(docs: Mapping[str, bytes]) -> list[str]:
    """Give the folders that hold session digests, for `init` to list in `digests.paths`.

    `sessions/` is one if `sessions/_pending/a.md` or `sessions/2024-01/a.md` has a `session_id`.
    """
    folders = set()
    for path, text in docs.items():
        match = _DIGEST_PATH.fullmatch(path)
        if match and _SESSION_FIELD.search(text[:_FRONT_MATTER_BYTES]):
            folders.add(f"{match['folder']}/")
    return sorted(folders)
