"""What `init` and `doctor` say of changelog entries and release notes."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural
from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Line
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, setting
from mnemo.features.ledger.finding import DEFAULT_PREFIX, find_ledger_style
from mnemo.features.ledger.names import frozen_entries
from mnemo.features.ledger.release_notes import is_release_notes, release_patterns
from mnemo.features.ledger.settings import Ledgers
from mnemo.features.ledger.shipping import is_marked_pending


class LedgerSetup(Setup):
    def claims(self, survey: Survey) -> dict[str, list[str]]:
        """Tell other features' setup which files will be configured as release notes."""
        release_notes = []
        for path in survey.files:
            if is_release_notes(survey.workspace, survey.full_path(path)):
                release_notes.append(path)
        return {Role.RELEASES: release_notes}

    def tables(self, survey: Survey) -> Iterator[NewTable]:
        yield from _schema_table(survey)
        yield from _releases_table(survey)

    def missing_tables(self, survey: Survey) -> Iterator[NewTable]:
        """Yield the `[ledger]` table, if an existing configuration lists no release notes."""
        if not survey.inputs.of(Ledgers).releases:
            yield from _releases_table(survey)

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        """Yield the lines in which `init` and `doctor` count the files with frozen entries."""
        changelogs, release_notes = set(), set()
        for path in workspace.files_with(Role.LEDGER, Role.RELEASES):
            if path in workspace.scope.record_stores or not workspace.doc(path).has_entries:
                continue
            if Role.RELEASES not in workspace.roles(path):
                changelogs.add(path)
            elif _has_shipped_release(workspace, path):
                release_notes.add(path)
        if changelogs:
            docs = plural(len(changelogs), "doc")
            yield Line(f"changelog entries in {docs}", rank=40, rule="frozen-ledger")
        if release_notes:
            files = plural(len(release_notes), "file")
            yield Line(f"shipped releases in {files}", rank=40, rule="frozen-ledger")


def _has_shipped_release(workspace: Workspace, path: str) -> bool:
    text = workspace.text(path)
    entries = frozen_entries(workspace, path, with_drafts=False)
    return not all(is_marked_pending(text, entry) for _, entry in entries)


def _schema_table(survey: Survey) -> Iterator[NewTable]:
    """Yield a `[schema]` table if changelogs have other titles or ids than the default ones."""
    style = find_ledger_style(survey.docs_without(Role.RELEASES))
    settings = []
    if style.titles and tuple(style.titles) != Ledgers.changelog_titles.default:
        settings.append(setting("changelog_titles", style.titles))
    if style.prefix != DEFAULT_PREFIX:
        settings.append(setting("entry_id_prefix", style.prefix))
    if settings:
        comment = "# Entries under these titles are frozen once committed."
        yield NewTable("[schema]", [comment, *settings], rank=10)


def _releases_table(survey: Survey) -> Iterator[NewTable]:
    """Yield a `[ledger]` table if the project has release notes."""
    if release_notes := survey.claimed(Role.RELEASES):
        comment = "# A shipped release may be corrected, but not lost."
        patterns = patterns_for_release_notes(survey, release_notes)
        yield NewTable("[ledger]", [comment, setting("releases", patterns)], rank=20)


def patterns_for_release_notes(survey: Survey, release_notes: list[str]) -> list[str]:
    """Give the patterns that list some release notes, and those of the packages to come."""
    names = set(map(paths.name, release_notes))
    claimed = set(survey.claimed(Role.RELEASES))
    others = [path for path in survey.files if paths.name(path) in names and path not in claimed]
    return release_patterns(release_notes, {path: len(survey.text(path)) for path in others})
