"""The problems that an override row excuses, and those that a later store makes milder."""

from mnemo.core.config.schema import Config
from mnemo.core.config.severities import Overrides
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Problem
from mnemo.features.store.loading import BINDINGS_VERSION
from mnemo.features.store.names import store_in
from mnemo.features.store.rules import DIVERGED
from mnemo.features.store.settings import PublishableOverrides

_TERMINOLOGY = "terminology"


def with_overrides_waived(config: Config, problems: list[Problem]) -> list[Problem]:
    """Return the problems, marking as waived each reworded entry that an override row records."""
    allowed = set(config.policy(PublishableOverrides).rows)
    result = []
    for problem in problems:
        is_allowed = problem.rule == DIVERGED and (problem.origin, problem.within) in allowed
        result.append(problem._replace(waived=True) if is_allowed else problem)
    return result


def with_milder_terminology(
    workspace: Workspace, config: Config, problems: list[Problem]
) -> list[Problem]:
    """Return the problems, with `terminology` only warning beside a store of a later version.

    There Rust Mnemosyne holds neither docs nor entries to the glossary, so a reject would stop a
    team that passes today. A severity that the configuration gives the rule still counts.
    """
    result = []
    for problem in problems:
        is_milder = (
            problem.rule == _TERMINOLOGY
            and not _sets_severity(config, problem)
            and store_in(workspace).version >= BINDINGS_VERSION
        )
        result.append(problem._replace(at_most="warn") if is_milder else problem)
    return result


def _sets_severity(config: Config, problem: Problem) -> bool:
    """Tell whether `[rules]` or an `[[overrides]]` row gives this problem its severity."""
    overridden = config.policy(Overrides).severity(problem.rule, problem.place.path)
    return problem.rule in config.rules or overridden is not None
