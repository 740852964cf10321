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
from mnemo.features.decisions.standing import IdStatus


@each_file(Role.CITES_DECISIONS)
def decision_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report the comments that cite a retired decision, such as a superseded `ADR-3`."""
    # Docs cite decisions too, but this rule is only for source code.
    if Role.CODE in workspace.roles(path):
        yield from _superseded_citations(workspace, path, DECISION)


@each_file(Role.CODE)
def member_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report the comments that cite a retired id of a `[[series]]`, such as `REQ-12`."""
    return _superseded_citations(workspace, path, MEMBER)


def _superseded_citations(workspace: Workspace, path: str, kind: str) -> Iterator[Problem]:
    """Report each citation of a superseded or removed id, unless its comment names a successor.

    `kind` is `DECISION` for ids such as `ADR-3`, or `MEMBER` for ids such as `REQ-12`.
    """
    # Worked out on first need, since most files cite nothing that is retired.
    ids_by_comment = None
    for ref in workspace.refs(path):
        if ref.kind != kind:
            continue
        series = cited_series(workspace, ref)
        key = series.key(ref.text)
        definition = series.retired_definition(key, path)
        if definition is None:
            continue
        # In such a series, a successor's own successors count too.
        if series.follows_succession:
            successors = series.succession(key)
        else:
            successors = list(definition.value.successors)
        if ids_by_comment is None:
            ids_by_comment = _ids_by_comment(workspace, path, kind)
        if ids_by_comment[ref.comment].isdisjoint(map(series.key, successors)):
            yield _superseded_citation(series, path, ref, definition, successors)


def _ids_by_comment(workspace: Workspace, path: str, kind: str) -> dict[int, set[str]]:
    """Map each comment's number to the ids that it names, without padding: `REQ-7` for `REQ-007`.

    The caller excuses the citation of a retired id if the same comment names its successor. A bare
    number counts too, as in `ADR 0040, replaced by 0082`.
    """
    keys: dict[int, set[str]] = {}
    for ref in (*workspace.refs(path), *workspace.source(path).numbers):
        if ref.kind == kind:
            key = cited_series(workspace, ref).key(ref.text)
            keys.setdefault(ref.comment, set()).add(key)
    return keys


def _superseded_citation(
    series: Series, path: str, ref: Ref, definition: DefiningFile[IdStatus], successors: list[str]
) -> Problem:
    """Give the problem for a comment in `path` that cites a superseded or removed id.

    `definition` is the file that defines the id, with its status. Where each id has its own file,
    as decisions do, a note points at the successor's file.
    """
    to_name = _successors_to_name(series, successors)
    problem = superseded_problem(
        Place(path, ref.start, ref.end),
        series.show(ref.text),
        series.state_in_words(definition.value),
        [series.show(successor) for successor in to_name],
        ref.kind,
    )
    if not series.has_file_per_id:
        return problem
    if to_name:
        successor_file = series.files_defining(to_name[-1])[0].path
        problem = problem._replace(notes=(Aside(Place(successor_file), "the successor"),))
    return problem._replace(target=definition.path)


def _successors_to_name(series: Series, successors: list[str]) -> list[str]:
    """Choose which `successors`, given nearest first, to name in the finding on a retired id.

    If ADR-1 was replaced by ADR-2, that by ADR-3 and that by ADR-4, give 2 and 4: the nearest, and
    the first that is in force. Only decisions are followed along such a chain, which is what
    `follows_succession` says. An id such as `REQ-1` gets just its nearest successor.
    """
    nearest = successors[:1]
    if not nearest or not series.follows_succession or not series.is_retired(nearest[0]):
        return nearest
    for successor in successors:
        if not series.is_retired(successor):
            return [*nearest, successor]
    return nearest
