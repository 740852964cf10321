"""Finding the docs with numbered sections that a bare § may mean."""

import re
from collections import Counter

from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.setup.survey import Survey
from mnemo.core.snapshot.search import files_containing
from mnemo.formats import DOC_SUFFIX

# The number in `§2.1`, and that in the heading `2.1. Looms` or `§2.1 Looms`.
_CITED_NUMBER = re.compile("§ ?([0-9.]*[0-9])")
_HEADING_NUMBER = re.compile(r"(?:§ ?)?([0-9][0-9.]*?)\.?(?:\s|\Z)")
_NAMED_SECTION = re.compile(rf"{DOC_SUFFIX}\W{{0,4}}§|§\S+ (?:of|in) \S+{DOC_SUFFIX}")
_SPEC_NAME = re.compile(r"(?i)spec|architecture|design")
# Their sections are numbered, but a bare § never means them.
_BOILERPLATE = re.compile(r"(?i)conduct|licen[sc]e|contributing|security|governance|terms|privacy")


def find_specs(survey: Survey) -> list[str]:
    """Give the docs with numbered sections that are cited or are named as specs, likeliest first.

    A name counts most, then nearness to the root, and then how often the numbers are cited.
    """
    docs = survey.docs_without(Role.RELEASES, Role.VAULT)
    decision_folders = tuple(survey.claimed(Role.DECISION))
    citations = Counter[str]()
    for text in docs.values():
        citations.update(_CITED_NUMBER.findall(text.decode()))

    times_cited = {}
    for path in docs:
        if path.startswith(decision_folders) or _BOILERPLATE.search(paths.stem(path)):
            continue
        if not citations and not is_named_as_a_spec(path):
            # It cannot qualify, so it need not be parsed.
            continue
        numbers = _section_numbers(survey, path)
        count = sum(citations[number] for number in numbers)
        if numbers and (count or is_named_as_a_spec(path)):
            times_cited[path] = count

    def likeliest_first(path: str) -> tuple[bool, int, int, str]:
        return not is_named_as_a_spec(path), path.count("/"), -times_cited[path], path

    return sorted(times_cited, key=likeliest_first)


def code_names_a_docs_section(survey: Survey) -> bool:
    """Tell whether some file that is no doc has words such as `DESIGN.md §3`."""
    with_sign = set(files_containing(survey.workspace.snapshot, ["§"]))
    for path in survey.files:
        may_cite = path not in survey.docs and survey.full_path(path) in with_sign
        if may_cite and _NAMED_SECTION.search(survey.text(path).decode()):
            return True
    return False


def _section_numbers(survey: Survey, path: str) -> set[str]:
    """Give the numbers that open a doc's headings, leaving out its title."""
    numbers = set()
    for heading in survey.workspace.headings(survey.full_path(path)):
        number = _HEADING_NUMBER.match(heading.title)
        if number and heading.level > 1:
            numbers.add(number[1])
    return numbers


def is_named_as_a_spec(path: str) -> bool:
    """Tell whether a doc has a name like `SPEC.md` or `docs/design.md`, at most one folder deep."""
    return bool(_SPEC_NAME.search(paths.stem(path))) and path.count("/") <= 1
