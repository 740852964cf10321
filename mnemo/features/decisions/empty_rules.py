"""Citations of a file that has the right name, and records nothing."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace, is_readme
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import DECISION, MEMBER
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file
from mnemo.features.decisions.references import cited_series


@each_file(Role.CITES_DECISIONS)
def empty_decision(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each citation of a decision whose file records nothing."""
    return _empty_citations(workspace, path, DECISION)


@each_file(Role.CODE)
def empty_member(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each comment that cites an id such as `REQ-12` which only an empty file defines."""
    return _empty_citations(workspace, path, MEMBER)


def _empty_citations(workspace: Workspace, path: str, kind: str) -> Iterator[Problem]:
    for ref in workspace.refs(path):
        if ref.kind != kind:
            continue
        series = cited_series(workspace, ref)
        key = series.key(ref.text)
        files = series.files_defining(key)
        # A retired record is there to be named, and has a rule of its own.
        if not files or not all(file.value.is_stub for file in files) or series.is_retired(key):
            continue
        record = files[0].path
        if _only_lists(path, record):
            continue
        name = series.show(ref.text)
        rule, cause = "citation-empty", "has only headings or placeholders"
        if all(file.value.is_blank for file in files):
            cause = "is an empty file"
            if Role.CODE in workspace.roles(path):
                rule = "citation-missing"
        yield Problem(
            rule,
            Place(path, ref.start, ref.end),
            name,
            f"{name} {cause}, so it backs no citation",
            "write the record, or drop the citation",
            (Aside(Place(record), "the record"),),
            kind=kind,
            target=record,
        )


def _only_lists(path: str, record: str) -> bool:
    """Tell whether a file is the record itself or its folder's index, which may announce it."""
    return path == record or (is_readme(path) and paths.parent(path) == paths.parent(record))
