"""Asking the features which conventions a repository follows, and which tables those call for."""

from collections.abc import Sequence

from mnemo.core.edit.transaction import Draft
from mnemo.core.setup import Setup, setups_of
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import MorePaths, NewTable, workspace_table
from mnemo.setup.init.foreign import foreign_patterns


def first_tables(draft: Draft) -> list[NewTable]:
    """Give the TOML tables that `mnemo init` writes for the current folder, in order.

    Each feature proposes its own, from a survey of the files.
    """
    setups = setups_of(draft.gate.features)
    survey = _take_survey(draft, draft.gate.start, setups)
    tables = [workspace_table(survey.foreign_patterns)]
    for setup in setups:
        tables += setup.tables(survey)
    return _sorted_and_revised(tables, survey, setups)


def missing_settings(draft: Draft) -> tuple[list[NewTable], list[MorePaths]]:
    """Give the tables and the paths that `init` would write today and the configuration lacks."""
    setups = setups_of(draft.gate.features)
    survey = _take_survey(draft, draft.base.config.inputs.root, setups)
    tables: list[NewTable] = []
    more_paths: list[MorePaths] = []
    for setup in setups:
        tables += setup.missing_tables(survey)
        more_paths += setup.missing_paths(survey)
    return _sorted_and_revised(tables, survey, setups), more_paths


def _take_survey(draft: Draft, root: str, setups: Sequence[Setup]) -> Survey:
    """List the files below `root`, from which the features propose a configuration.

    Fixtures, vendored files and the like are excluded. Then each feature names the paths that it
    will cover, such as release notes, so that the other features can take that into account.
    """
    survey = Survey(draft, root)
    survey.exclude(foreign_patterns(survey))
    for setup in setups:
        survey.exclude(setup.foreign_patterns(survey))
    for setup in setups:
        survey.paths_by_role.update(setup.claims(survey))
    return survey


def _sorted_and_revised(
    tables: list[NewTable], survey: Survey, setups: Sequence[Setup]
) -> list[NewTable]:
    """Sort the proposed TOML tables into file order, and let each feature adjust all of them.

    The last feature goes first, so that each sees the changes of those that build on it.
    """
    tables = sorted(tables, key=lambda table: table.rank)
    for setup in reversed(setups):
        tables = setup.revise(survey, tables)
    return tables
