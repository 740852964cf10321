"""What `init` and `doctor` say of decisions, and of other series of ids."""

from collections.abc import Iterator

from mnemo.core.engine.question import Verdict
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural
from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Gap, Line, first_and_count, list_of_paths
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, setting
from mnemo.features.decisions.finding_folders import find_decision_folders, mock_project_patterns
from mnemo.features.decisions.finding_series import find_series
from mnemo.features.decisions.settings import Decisions, SeriesSettings
from mnemo.formats.source.languages import is_code
from mnemo.prose.status_words import is_understood, was_accepted

_ADD_A_STATUS = "give each a line such as `Status: Accepted`"


class DecisionsSetup(Setup):
    def foreign_patterns(self, survey: Survey) -> list[str]:
        return mock_project_patterns(survey)

    def claims(self, survey: Survey) -> dict[str, list[str]]:
        """Tell other features' setup which folders will be configured as decisions."""
        return {Role.DECISION: find_decision_folders(survey.docs).chosen}

    def tables(self, survey: Survey) -> Iterator[NewTable]:
        yield from _decisions_table(survey)
        yield from _series_rows(survey)

    def missing_tables(self, survey: Survey) -> Iterator[NewTable]:
        """Yield the tables for decisions and series that an existing configuration lacks."""
        if not survey.inputs.get(Decisions):
            yield from _decisions_table(survey)
        yield from _series_rows(survey)

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        """Yield the lines in which `init` and `doctor` say which decisions and ids are checked."""
        yield from _protected_decisions(workspace)
        for row in workspace.inputs.of(SeriesSettings).rows:
            folders = list_of_paths(workspace, row.paths)
            yield Line(f"{row.prefix} ids, defined in {folders}", rank=80, rule="citation-missing")

    def gaps(self, workspace: Workspace) -> Iterator[Gap]:
        """Point out that accepted decisions can be rewritten, if `decisions.freeze` is off."""
        decisions = workspace.inputs.get(Decisions)
        if decisions and not decisions.freeze:
            remedy = "set `freeze = true` under [decisions]"
            yield Gap("the text of accepted decisions", remedy, rank=10)

    def diagnose(self, verdict: Verdict) -> Iterator[Gap]:
        """Tell `doctor` of the decisions that have no status.

        With `decisions.freeze`, report only if no status at all can be read, so that nothing is
        frozen.
        """
        workspace = verdict.state.workspace
        records = workspace.files_with(Role.DECISION)
        statuses = {path: workspace.doc(path).status for path in records}
        decisions = workspace.inputs.get(Decisions)
        if decisions and decisions.freeze:
            # A notice has named the records that have no status.
            if records and not any(is_understood(status) for status in statuses.values()):
                message = "`decisions.freeze` freezes nothing, since no status can be read"
                yield Gap(message, _ADD_A_STATUS, rank=30, is_failure=True)
            return
        without_status = []
        for path, status in statuses.items():
            if not status or not status.phrase:
                without_status.append(path)
        if without_status:
            files = first_and_count(workspace, without_status)
            message = f"{files}: no status, so it always counts as in force"
            yield Gap(message, _ADD_A_STATUS, rank=30)


def _decisions_table(survey: Survey) -> Iterator[NewTable]:
    """Yield a `[decisions]` table if some folder holds decision records."""
    folders = find_decision_folders(survey.docs)
    if not folders.chosen:
        return
    lines = [
        "# One decision a file, cited as ADR-0007 or ADR 7.",
        setting("paths", folders.chosen),
        "# freeze = true  # An accepted decision's text may then only grow.",
    ]
    omissions = []
    for folder in folders.numbered_apart:
        omissions.append(Line(f"{folder} numbers its decisions on its own", rank=10))
    yield NewTable("[decisions]", lines, rank=30, omissions=omissions)


def _series_rows(survey: Survey) -> Iterator[NewTable]:
    """Yield a `[[series]]` row for each series of ids that is in use and has no row yet."""
    configured_prefixes = {row.prefix for row in survey.inputs.of(SeriesSettings).rows}
    sources = (survey.text(path) for path in survey.files if is_code(path))
    for row in find_series(survey.docs_without(Role.RELEASES), sources):
        if row.prefix in configured_prefixes:
            continue
        lines = [
            f"# Ids such as {row.prefix}-1 are defined here, and must exist where they are cited.",
            setting("prefix", row.prefix),
            setting("paths", row.paths),
        ]
        if row.by_folder:
            lines.append('scope = "folder"  # Numbering restarts in each folder.')
        yield NewTable("[[series]]", lines, rank=50)


def _protected_decisions(workspace: Workspace) -> Iterator[Line]:
    """Say how many decisions can be cited, and how many of them are frozen."""
    decisions = workspace.inputs.get(Decisions)
    records = workspace.files_with(Role.DECISION)
    if not decisions or not records:
        return
    folders = list_of_paths(workspace, decisions.paths)
    claim = f"citations of {plural(len(records), 'decision')} in {folders}"
    yield Line(claim, rank=60, rule="citation-missing")
    if not decisions.freeze:
        return
    accepted = [path for path in records if was_accepted(workspace.doc(path).status)]
    if accepted:
        claim = f"the text of {plural(len(accepted), 'accepted decision')}"
        yield Line(claim, rank=60, rule="frozen-ledger")
