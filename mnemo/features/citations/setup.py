"""What `init` and `doctor` say of the citations in comments."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural
from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Line
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, setting
from mnemo.features.citations.settings import CodeRefs
from mnemo.features.citations.source_patterns import citing_suffixes, source_paths

CODE_REFS = "[code_refs]"


class CitationsSetup(Setup):
    def tables(self, survey: Survey) -> Iterator[NewTable]:
        """Give the `[code_refs]` table for `init` to write, if the repository has source code."""
        more_suffixes: set[str] = set()
        # With decision records, also take in files of unknown languages that cite them.
        if survey.claimed(Role.DECISION):
            more_suffixes = citing_suffixes(survey)
        if patterns := source_paths(survey.files, more_suffixes):
            comment = "# Comments here must cite what exists and still holds."
            yield NewTable(CODE_REFS, [comment, setting("paths", patterns)], rank=40)

    def missing_tables(self, survey: Survey) -> Iterator[NewTable]:
        """Give `[code_refs]` for `init --update` to add, if the configuration lacks it."""
        if not survey.inputs.get(CodeRefs):
            yield from self.tables(survey)

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        """Give this feature's phrase in the summary of what is checked."""
        if sources := workspace.files_with(Role.CODE):
            files = plural(len(sources), "source file")
            yield Line(f"citations in the comments of {files}", rank=70, rule="citation-missing")
