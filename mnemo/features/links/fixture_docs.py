"""Finding the docs that are the input of tests, whose links may be broken on purpose."""

import re

from mnemo.core.model import paths
from mnemo.core.model.foreign import is_test_folder
from mnemo.core.setup.survey import Survey
from mnemo.features.links.scope import site_of
from mnemo.formats import doc_format
from mnemo.formats.source.languages import language_of

# The names, less their suffix, of docs that explain the tests around them.
_EXPLAINS_TESTS = re.compile(r"(?i)readme|contributing|agents|claude")
_BELOW_DOCS_FOLDER = re.compile(r"(?i)(?:\A|/)docs?/")


def fixture_doc_patterns(survey: Survey) -> list[str]:
    """Return globs that exclude test fixtures, whose links may be broken on purpose.

    An example is `tests/*/**/*.md`. A README or the like does not cause a glob, and nor does a test
    folder that has no code or is a chapter of a manual.
    """
    folders_with_code = set()
    for path in survey.all_files:
        if language_of(path):
            folders_with_code.update(paths.ancestors(path))

    globs = set()
    for path in survey.all_files:
        if not doc_format(path) or _EXPLAINS_TESTS.fullmatch(paths.stem(path)):
            continue
        tests = _outermost_test_folder(paths.parent(path))
        if not tests or survey.is_excluded(path):
            continue
        if tests in folders_with_code and not _is_in_manual(survey, tests):
            _, _, suffix = path.rpartition(".")
            globs.add(f"{tests}/*/**/*.{suffix}")
    return sorted(globs)


def _outermost_test_folder(folder: str) -> str | None:
    """Give the outermost folder of tests above `folder`: `a/tests` for `a/tests/e2e/cases`."""
    for ancestor in reversed(paths.ancestors(folder)):
        if is_test_folder(paths.name(ancestor)):
            return ancestor
    return None


def _is_in_manual(survey: Survey, folder: str) -> bool:
    """Tell whether a folder is part of a manual, which may well have a chapter on testing."""
    if _BELOW_DOCS_FOLDER.search(folder):
        return True
    return site_of(survey.workspace.scope, survey.full_path(f"{folder}/index.md")) is not None
