"""The rules for mentions. Each loads its work only if a change calls for it, as `risks` tells."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Problem
from mnemo.core.rules import on_audit, on_change
from mnemo.core.snapshot.repository import Repository
from mnemo.features.mentions import risks
from mnemo.features.mentions.settings import MentionPaths


@on_change
def went_stale(change: Change) -> Iterator[Problem]:
    """Report each file, command or name that the change removed while text still names it."""
    if any(risks.may_lose_something_named(change, path) for path in change.paths):
        from mnemo.features.mentions import stale

        yield from stale.stale_mentions(change)
        yield from stale.malformed_manifests(change)


@on_change
def newly_unknown(change: Change) -> Iterator[Problem]:
    """Report the paths and the names that a change writes, and that do not exist."""
    if not risks.is_checked(change):
        return
    if docs := [path for path in change.paths if risks.may_gain_a_path(change, path)]:
        from mnemo.features.mentions.missing_paths import unknown_paths

        yield from unknown_paths(change, docs)
    if docs := [path for path in change.paths if risks.may_gain_a_name(change, path)]:
        from mnemo.features.mentions.unknown_names import written_by

        yield from written_by(change, docs)


@on_change
def moved_under_the_branch(change: Change) -> Iterator[Problem]:
    """Report the paths that a branch names, and that its base has moved or removed since."""
    if change.catching_up and risks.is_checked(change):
        from mnemo.features.mentions.missing_paths import overtaken_paths

        yield from overtaken_paths(change)


@on_audit
def long_wrong(change: Change, repository: Repository) -> Iterator[Problem]:
    """Report the paths and the names that were wrong before the uncommitted change too."""
    if change.after.inputs.has(MentionPaths):
        from mnemo.features.mentions import missing_paths, unknown_names

        yield from missing_paths.gone_earlier(change, repository)
        yield from unknown_names.standing_in(change, repository)
