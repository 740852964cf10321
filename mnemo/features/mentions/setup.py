"""What `init` and `doctor` say of the paths, commands and symbols that files name."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural
from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Line
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable
from mnemo.features.mentions.settings import MentionPaths


class MentionsSetup(Setup):
    def tables(self, survey: Survey) -> Iterator[NewTable]:
        """Yield the `[mentions]` table, which suits every repository."""
        lines = [
            "# Docs, agent instructions and comments must not name code that is gone.",
            '# history = ["docs/ideas/"]  # More docs that describe the past, and are left alone.',
        ]
        yield NewTable("[mentions]", lines, rank=60)

    def missing_tables(self, survey: Survey) -> Iterator[NewTable]:
        if not survey.inputs.get(MentionPaths):
            yield from self.tables(survey)

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        """Yield the line in which `init` and `doctor` count the files checked for mentions."""
        if files := workspace.files_with(Role.MENTIONS):
            counted = plural(len(files), "file")
            yield Line(f"the paths, commands and symbols named in {counted}", rank=90)
