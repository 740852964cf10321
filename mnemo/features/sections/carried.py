"""Citations of a doc's own sections that a change carries, in their line, to another doc."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import PART, SECTION, Ref, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_end, line_start
from mnemo.core.refs.kind import resolve
from mnemo.features.sections.parts.reading import part_named

# A shorter line, such as `See §2.`, may be written anew by chance.
_MIN_WORDS = 5


def carried_citations(change: Change, docs: list[str]) -> Iterator[Problem]:
    """Report each `§2` or `Section 2` that has left one of `docs`, and now means another."""
    before, after = change.before, change.after
    departed = {}
    for doc in docs:
        kept = _by_line(after, change.new_path(doc))
        for key, ref in _by_line(before, doc).items():
            if key not in kept:
                departed[key] = (doc, ref)
    for path in change.paths if departed else ():
        had = _by_line(before, change.old_path(path))
        for key, ref in _by_line(after, path).items():
            if key in had or key not in departed:
                continue
            doc, old_ref = departed[key]
            was, now = resolve(before, doc, old_ref).found, resolve(after, path, ref).found
            if len(was) != 1 or len(now) != 1 or was[0].path != doc or now[0].path != path:
                continue
            title = _title(before, old_ref, was[0])
            if title != _title(after, ref, now[0]):
                subject, source = after.kind_of(ref).subject(after, ref), before.show(doc)
                message = f"`{subject}` meant {title} of {source}, where this line comes from"
                place = Place(path, ref.start, ref.end)
                yield Problem("stale-section", place, subject, message, "name that doc beside it")


def _by_line(workspace: Workspace, path: str) -> dict[tuple[str, bytes], Ref]:
    """Map the text and the line of each citation in a doc to it."""
    if Role.LINKS not in workspace.roles(path):
        return {}
    citations = {}
    for ref in workspace.doc(path).refs:
        if ref.kind in (SECTION, PART):
            text = workspace.text(path)
            line = text[line_start(text, ref.start) : line_end(text, ref.end)].strip()
            if len(line.split(maxsplit=_MIN_WORDS)) >= _MIN_WORDS:
                citations[ref.text, line] = ref
    return citations


def _title(workspace: Workspace, ref: Ref, target: Target) -> str:
    if ref.kind == SECTION:
        return workspace.kind_of(ref).title(workspace, target)
    part = part_named(workspace, *target)
    return f"`{part.title}`" if part else ""
