"""Finding the folders that hold a project's decision records, and those that only seem to."""

from collections import defaultdict
from collections.abc import Mapping
from posixpath import splitext
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.foreign import is_sample, is_test_folder
from mnemo.core.setup.survey import Survey
from mnemo.features.decisions.naming import DECISION_FOLDER, is_date
from mnemo.features.decisions.scope import number_in_name
from mnemo.formats import doc_format
from mnemo.prose.references import decision_id

_PREFIX = "ADR"
# A record's title is sought in this many bytes at its start.
_TITLE_BYTES = 100


class DecisionFolders(NamedTuple):
    """Folders of decision records, as a configuration would list them."""

    chosen: list[str]
    # Folders that are left out, because they use a number that a larger folder has too.
    numbered_apart: list[str]


def find_decision_folders(docs: Mapping[str, bytes]) -> DecisionFolders:
    """Find the folders of decision records that `init` should list in `decisions.paths`.

    If two folders use the same number, citations would be ambiguous, so only the larger is chosen.
    """
    records_by_folder = defaultdict(list)
    for path in docs:
        if number_in_name(path, _PREFIX) and not is_sample(path):
            records_by_folder[paths.parent(path)].append(path)
    largest_first = sorted(records_by_folder, key=lambda folder: -len(records_by_folder[folder]))

    chosen: list[str] = []
    numbered_apart: list[str] = []
    taken_numbers: set[str] = set()
    for folder in largest_first:
        records = records_by_folder[folder]
        if not _is_named_for_decisions(folder) and not _are_mostly_titled_adr(records, docs):
            continue
        patterns = _patterns_for(folder, records)
        numbers = {decision_id(number_in_name(path, _PREFIX)) for path in records}
        if numbers & taken_numbers:
            numbered_apart += patterns
        else:
            chosen += patterns
        # Records that are numbered by date may share a number.
        taken_numbers.update(number for number in numbers if not is_date(number))
    return DecisionFolders(sorted(chosen), sorted(numbered_apart))


def _patterns_for(folder: str, records: list[str]) -> set[str]:
    """Give how a configuration lists a folder of records: `adr/`, or `*.md` for the root."""
    if folder:
        return {f"{folder}/"}
    return {"*" + splitext(path)[1] for path in records}


def _is_named_for_decisions(folder: str) -> bool:
    """Tell whether a folder, or the one that holds it, has a name such as `adr` or `decisions`."""
    return any(DECISION_FOLDER.fullmatch(name) for name in folder.split("/")[-2:])


def _are_mostly_titled_adr(records: list[str], docs: Mapping[str, bytes]) -> bool:
    """Tell whether most of these docs have `ADR` in their file's name or in their title."""
    titled = 0
    for path in records:
        if _PREFIX in paths.name(path).upper() or _PREFIX.encode() in docs[path][:_TITLE_BYTES]:
            titled += 1
    return titled > len(records) / 2


def mock_project_patterns(survey: Survey) -> list[str]:
    """Give globs for `init` to exclude: the mock projects among the tests that have decisions.

    Their records are input to the tests, and not this project's own decisions.
    """
    globs = set()
    for path in survey.all_files:
        if not doc_format(path) or not number_in_name(path, _PREFIX) or survey.is_excluded(path):
            continue
        if project := _fixture_project_of(path):
            globs.add(f"{project}/**/*{splitext(path)[1]}")
    return sorted(globs)


def _fixture_project_of(decision_path: str) -> str | None:
    """Give the folder of the test fixture that holds a decision file, or None if it is in none.

    `tests/shop/doc/adr/1-a.md` gives `tests/shop`, which `init` then excludes, as its decisions are
    only input to tests. Those in `tests/adr` or `tests/docs/adr` are real decisions about the
    tests, and give None.
    """
    folder = paths.parent(decision_path)
    if not DECISION_FOLDER.fullmatch(paths.name(folder)):
        return None
    for project in paths.ancestors(folder):
        if not is_test_folder(paths.name(paths.parent(project))):
            continue
        if paths.name(project) in ("doc", "docs"):
            return None
        return project
    return None
