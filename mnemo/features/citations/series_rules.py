"""Comments that cite a decision, or an id of another series, that is no longer in force."""

from collections.abc import Iterator

from mnemo.core.index.workspace import DefiningFile, Workspace
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import DECISION, MEMBER, Ref
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file
from mnemo.features.citations.rules import superseded_problem
from mnemo.features.decisions.references import cited_series
from mnemo.features.decisions.series import Series
from mnemo.features.decisions.standing import Standing


@each_file(Role.CITES_DECISIONS)
def decision_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    if Role.CODE in workspace.roles(path):
        yield from _superseded_citations(workspace, path, DECISION)


@each_file(Role.CODE)
def member_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    return _superseded_citations(workspace, path, MEMBER)


def _superseded_citations(workspace: Workspace, path: str, kind: str) -> Iterator[Problem]:
    """Report each citation of a retired id, unless the same comment names a successor."""
    named = None
    for ref in workspace.refs(path):
        if ref.kind != kind:
            continue
        series = cited_series(workspace, ref)
        key = series.key(ref.text)
        holder = series.retired_holder(key, path)
        if holder is None:
            continue
        if series.follows_succession:
            successors = series.succession(key)
        else:
            successors = list(holder.value.successors)
        if named is None:
            named = _ids_by_comment(workspace, path, kind)
        if named[ref.comment].isdisjoint(map(series.key, successors)):
            yield _superseded_citation(series, path, ref, holder, successors)


def _ids_by_comment(workspace: Workspace, path: str, kind: str) -> dict[int, set[str]]:
    """Give the keys of the ids that each comment names, by the comment's number.

    A bare number counts too, as in `ADR 0040, replaced by 0082`.
    """
    keys: dict[int, set[str]] = {}
    for ref in (*workspace.refs(path), *workspace.source(path).numbers):
        if ref.kind == kind:
            key = cited_series(workspace, ref).key(ref.text)
            keys.setdefault(ref.comment, set()).add(key)
    return keys


def _superseded_citation(
    series: Series, path: str, ref: Ref, holder: DefiningFile[Standing], successors: list[str]
) -> Problem:
    """Give the problem for a citation of the retired id that `holder` defines."""
    to_name = _successors_to_name(series, successors)
    problem = superseded_problem(
        Place(path, ref.start, ref.end),
        series.show(ref.text),
        series.state_in_words(holder.value),
        [series.show(successor) for successor in to_name],
        ref.kind,
    )
    if not series.has_file_per_id:
        return problem
    if to_name:
        successor_file = series.files_defining(to_name[-1])[0].path
        problem = problem._replace(notes=(Aside(Place(successor_file), "the successor"),))
    return problem._replace(target=holder.path)


def _successors_to_name(series: Series, successors: list[str]) -> list[str]:
    """Give the nearest successor and, if that is retired too, the first one that is in force."""
    nearest = successors[:1]
    if not nearest or not series.follows_succession or not series.is_retired(nearest[0]):
        return nearest
    for successor in successors:
        if not series.is_retired(successor):
            return [*nearest, successor]
    return nearest
