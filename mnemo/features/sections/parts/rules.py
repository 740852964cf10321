"""Citations in words, such as `Step 3`, that a change made stale or wrote with a slip."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Problem
from mnemo.core.model.refs import NAMED, PART, SECTION, Ref
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.rules import on_change
from mnemo.features.sections.gone import dropped_numbers, reused_names
from mnemo.features.sections.moves import section_moves
from mnemo.features.sections.parts.drift import drifted_citations, listed_citations
from mnemo.formats import doc_format


@on_change
def stale_sections(change: Change) -> Iterator[Problem]:
    """Report each unedited citation that matched a part before the change, and no longer does."""
    for drift in drifted_citations(change):
        from mnemo.features.sections.parts.problems import stale_problem

        if problem := stale_problem(change, drift):
            yield problem


@on_change
def sections_in_doubt(change: Change) -> Iterator[Problem]:
    """Report each `§` and link that still leads somewhere, though its section is gone or moved."""
    docs = [path for path in change.paths if change.before.roles(path) & DOC_ROLES]
    tests = (section_moves, reused_names, dropped_numbers)
    if any(test(change, doc) for doc in docs for test in tests):
        from mnemo.features.sections.doubts import doubtful_references

        for path in sorted({*change.affected, *filter(change.after.roles, change.paths)}):
            yield from doubtful_references(change, path)


@on_change
def carried_to_another_doc(change: Change) -> Iterator[Problem]:
    """Report the citations that mean another section since their line has changed its doc."""
    docs = [path for path in change.paths if Role.LINKS in change.before.roles(path)]
    if sum(Role.LINKS in change.after.roles(path) for path in change.paths) > 1:
        from mnemo.features.sections.carried import carried_citations

        yield from carried_citations(change, docs)


@on_change
def wrong_when_written(change: Change) -> Iterator[Problem]:
    """Report each new citation that mistypes its doc's name, or invents a section of that doc."""
    for path in change.paths:
        for ref in (*listed_citations(change.after, path), *_signs_of_new_docs(change, path)):
            if ref.naming != NAMED or not doc_format(ref.doc_in_sentence):
                continue
            from mnemo.features.sections.parts.invented import invented_problem
            from mnemo.features.sections.parts.mistyped import mistyped_problem

            problem = mistyped_problem(change, path, ref) or invented_problem(change, path, ref)
            if problem:
                yield problem


def _signs_of_new_docs(change: Change, path: str) -> Iterator[Ref]:
    """Yield each `guide.md §2` whose doc a file did not name before, as a citation in words."""
    before, after = change.before, change.after
    is_read = after.roles(path) & {Role.SECTIONS, Role.CODE}
    if not is_read or not after.scope.code_syntax.are_signs_checked:
        return
    known = {ref.qualifier for ref in before.refs(change.old_path(path)) if ref.kind == SECTION}
    for ref in after.refs(path):
        if ref.kind == SECTION and ref.qualifier not in known:
            yield ref._replace(kind=PART, text=f"§ {ref.text}", doc_in_sentence=ref.qualifier)
