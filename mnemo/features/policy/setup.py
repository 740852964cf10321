"""The paths that `init --update` adds to the lists which a configuration has."""

from collections.abc import Iterator

from mnemo.core.setup import Setup
from mnemo.core.setup.survey import Survey
from mnemo.core.setup.tables import MorePaths
from mnemo.features.ledger.setup import patterns_for_release_notes
from mnemo.features.policy.unguarded import KINDS, RELEASE_NOTES, unguarded_files, written_list


class PolicySetup(Setup):
    def missing_paths(self, survey: Survey) -> Iterator[MorePaths]:
        files = [survey.full_path(path) for path in survey.files]
        for kind in KINDS:
            key, listed = written_list(survey.draft.base.config, kind.key) or ("", [])
            if not listed:
                continue
            patterns = sorted(unguarded_files(survey.workspace, kind, files))
            if kind is RELEASE_NOTES:
                patterns = patterns_for_release_notes(survey, patterns)
            if patterns:
                yield MorePaths(key, patterns)
