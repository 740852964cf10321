"""What `init` writes about § references, which is all in the `[workspace]` table."""

from mnemo.core.setup import Setup
from mnemo.core.setup.lines import Line
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import WORKSPACE, NewTable
from mnemo.features.sections.choosing import Choice, Trials, best_choice
from mnemo.features.sections.finding_specs import code_names_a_docs_section, find_specs

_TOO_FEW_RESOLVE = "§ references: too few resolve; list the docs that use them in `docs`"


class SectionsSetup(Setup):
    def revise(self, survey: Survey, tables: list[NewTable]) -> list[NewTable]:
        """Return the tables for `init` to write, with settings for § references in `[workspace]`.

        Trials on the tree decide whether § is checked in docs, and which doc a bare § means.
        Without a `[workspace]`, nothing changes.
        """
        if not any(table.header == WORKSPACE for table in tables):
            return tables
        other_tables = [table for table in tables if table.header != WORKSPACE]
        trials = Trials(survey, other_tables)
        # These are the docs with numbered sections that a bare § may mean, such as `SPEC.md`.
        specs = find_specs(survey)
        choice = Choice()
        if specs or code_names_a_docs_section(survey):
            choice = best_choice(trials, specs)
        # `init` prints these lines to tell the user what stays unchecked.
        omissions = []
        # A table such as `[vault]` chooses the docs itself.
        if specs and not choice.is_checked and not any(table.takes_over_docs for table in tables):
            omissions.append(Line(_TOO_FEW_RESOLVE, rank=30))
        return [choice.as_table(survey)._replace(omissions=omissions), *other_tables]
