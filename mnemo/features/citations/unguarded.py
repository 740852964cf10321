"""Source files that cite, and that the configuration does not list."""

from collections.abc import Iterable, Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import DECISION, MEMBER, SECTION


def unguarded_sources(workspace: Workspace, files: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the source files that cite, of some unscanned ones, each after a glob for it."""
    marks = _marks_by_kind(workspace)
    if not marks:
        return
    for path in files:
        name = workspace.show(path)
        # Hidden folders hold tools, and their bundles.
        if not name.startswith(".") and _cites(workspace, path, marks):
            yield _glob_for(name), path


def _marks_by_kind(workspace: Workspace) -> dict[str, tuple[str, ...]]:
    """Give the kinds of id that this workspace defines, each with what a citation starts with."""
    syntax = workspace.scope.code_syntax
    marks: dict[str, tuple[str, ...]] = {}
    if syntax.decision_prefix:
        marks[DECISION] = (syntax.decision_prefix,)
    if syntax.series:
        marks[MEMBER] = syntax.series
    if workspace.inputs.files.default_doc:
        marks[SECTION] = ("§",)
    return marks


def _cites(workspace: Workspace, path: str, marks: dict[str, tuple[str, ...]]) -> bool:
    from mnemo.formats.source.languages import is_code

    if not is_code(path):
        return False
    text = workspace.text(path).upper()
    if not any(mark.encode().upper() in text for kind in marks for mark in marks[kind]):
        return False
    source = workspace.facts(workspace.scope.readers.source, path)
    return source is not None and any(ref.kind in marks for ref in source.refs)


def _glob_for(path: str) -> str:
    """Give `worker/**/*.go` for `worker/jobs/fire.go`, and `*.go` for a file at the top."""
    top, slash, _ = path.partition("/")
    stem, dot, suffix = paths.name(path).rpartition(".")
    if not stem:
        return path
    if not slash:
        return f"*{dot}{suffix}"
    return f"{top}/**/*{dot}{suffix}"
