"""What a feature tells `mnemo init`, `mnemo doctor` and `mnemo install-hooks`.

Tables, lines and gaps each have a `rank`. Those of all features are put together and shown from
the lowest rank up. Ranks go in tens, which leaves room between them.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from mnemo.core.engine.question import Verdict
from mnemo.core.feature import Features
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.setup.lines import Gap, Line
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import MorePaths, NewTable


class MergeDriver(NamedTuple):
    """A command of mnemo's that git is to merge some files with."""

    # What git's configuration and `.gitattributes` call it.
    name: str
    # What mnemo's messages call it, and what git's do.
    title: str
    description: str
    # The arguments to `mnemo`, with git's placeholders for the three versions of a file.
    arguments: str
    # The files that it merges. Where there are none, it is not installed.
    files: tuple[str, ...]


class Setup:
    """One feature's share of setting mnemo up. Each default adds nothing.

    Every feature is asked, whether or not the workspace has turned it on.
    """

    # What `init` writes, in the order of asking.

    def foreign_patterns(self, survey: Survey) -> Iterable[str]:
        """Give globs for more files that are not the project's own, which are to be excluded."""
        return ()

    def claims(self, survey: Survey) -> Mapping[str, list[str]]:
        """Map file roles to the paths that this feature is going to configure for them.

        Other features read them from `survey.claimed`, to skip the release notes, for example.
        """
        return {}

    def tables(self, survey: Survey) -> Iterable[NewTable]:
        """Give the tables that `init` writes for the conventions that this tree follows."""
        return ()

    def missing_tables(self, survey: Survey) -> Iterable[NewTable]:
        """Give the tables that `init --update` adds to the configuration in `survey.inputs`."""
        return ()

    def missing_paths(self, survey: Survey) -> Iterable[MorePaths]:
        """Give the patterns that `init --update` adds to the lists in that configuration."""
        return ()

    def revise(self, survey: Survey, tables: list[NewTable]) -> list[NewTable]:
        """Return the TOML tables that `init` is about to write, with this feature's changes.

        The last feature is asked first, so each sees the changes of those that build on it.
        """
        return tables

    # What `init` and `doctor` report.

    def protected(self, workspace: Workspace) -> Iterable[Line]:
        """Give a phrase for each thing that it guards, such as `shipped releases in 2 files`."""
        return ()

    def gaps(self, workspace: Workspace) -> Iterable[Gap]:
        """Give what this feature could check but is not configured to, each with a remedy."""
        return ()

    def diagnose(self, verdict: Verdict) -> Iterable[Gap]:
        """Give what a check of the whole workspace shows to be unguarded. Only `doctor` asks."""
        return ()

    # What `install-hooks` installs, and `doctor` looks for.

    def merge_driver(self, scope: Scope) -> MergeDriver | None:
        """Give its merge driver, even with no files to merge, so that it can be uninstalled."""
        return None


def setups_of(features: Features) -> list[Setup]:
    """Give the `Setup` of each feature that has one, in the order of the table of features."""
    setups = []
    for feature in features:
        if setup := feature.setup():
            setups.append(setup)
    return setups
