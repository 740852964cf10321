"""Citations in words, such as `Step 3`, that a change made stale or wrote with a slip."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Problem
from mnemo.core.model.refs import NAMED, PART
from mnemo.core.rules import on_change
from mnemo.features.sections.parts.drift import drifted_citations
from mnemo.formats import doc_format


@on_change
def stale_sections(change: Change) -> Iterator[Problem]:
    """Report each unedited citation that matched a part before the change, and no longer does."""
    for drift in drifted_citations(change):
        from mnemo.features.sections.parts.problems import stale_problem

        if problem := stale_problem(change, drift):
            yield problem


@on_change
def mistyped_docs(change: Change) -> Iterator[Problem]:
    """Report each new citation whose doc's name is a slip away from that of an existing doc."""
    for path in change.paths:
        for ref in change.after.refs(path):
            if ref.kind != PART or ref.naming != NAMED or not doc_format(ref.doc_in_sentence):
                continue
            from mnemo.features.sections.parts.mistyped import mistyped_problem

            if problem := mistyped_problem(change, path, ref):
                yield problem
