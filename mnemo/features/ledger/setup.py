"""What `init` and `doctor` say of changelog entries and release notes."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural
from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Line
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import NewTable, setting
from mnemo.features.ledger.finding import DEFAULT_PREFIX, find_ledger_style, find_release_notes
from mnemo.features.ledger.settings import Ledgers


class LedgerSetup(Setup):
    def claims(self, survey: Survey) -> dict[str, list[str]]:
        """Tell other features' setup which files will be configured as release notes."""
        return {Role.RELEASES: find_release_notes(survey)}

    def tables(self, survey: Survey) -> Iterator[NewTable]:
        yield from _schema_table(survey)
        yield from _releases_table(survey)

    def missing_tables(self, survey: Survey) -> Iterator[NewTable]:
        """Yield the `[ledger]` table, if an existing configuration lists no release notes."""
        if not survey.inputs.of(Ledgers).releases:
            yield from _releases_table(survey)

    def protected(self, workspace: Workspace) -> Iterator[Line]:
        """Yield the lines in which `init` and `doctor` count the files with frozen entries."""
        docs_with_entries = set()
        for path in workspace.files_with(Role.LEDGER, Role.RELEASES):
            if path not in workspace.scope.record_stores and workspace.doc(path).has_entries:
                docs_with_entries.add(path)
        release_notes = docs_with_entries.intersection(workspace.files_with(Role.RELEASES))
        if changelogs := docs_with_entries - release_notes:
            yield Line(f"changelog entries in {plural(len(changelogs), 'doc')}", rank=40)
        if release_notes:
            yield Line(f"shipped releases in {plural(len(release_notes), 'file')}", rank=40)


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
        yield NewTable("[ledger]", [comment, setting("releases", release_notes)], rank=20)
