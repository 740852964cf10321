"""The cached facts about a doc's parts, which are read only when something may cite one."""

from typing import NamedTuple

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import DocOptions
from mnemo.core.model.refs import Ref
from mnemo.formats.markdown.blocks import CODE, HEADING
from mnemo.prose.parts import Part, read_parts


class Parts(NamedTuple):
    parts: tuple[Part, ...] = ()


class OwnRefs(NamedTuple):
    """A doc's citations of its own parts, which `Workspace.refs` leaves out."""

    refs: tuple[Ref, ...] = ()


def _read_parts(data: bytes, options: DocOptions) -> Parts:
    from mnemo.prose.document import blocks_of, readable_text

    utf8, _ = readable_text(data, options.secrets)
    if utf8 is None:
        return Parts()
    return Parts(tuple(read_parts(utf8, blocks_of(utf8, options))))


def _read_own_refs(data: bytes, options: DocOptions) -> OwnRefs:
    from mnemo.prose.document import blocks_of, readable_text
    from mnemo.prose.part_citations import cited_own_parts

    utf8, _ = readable_text(data, options.secrets)
    if utf8 is None:
        return OwnRefs()
    refs: list[Ref] = []
    for block in blocks_of(utf8, options):
        if block.kind not in (CODE, HEADING):
            refs += cited_own_parts(block)
    return OwnRefs(tuple(refs))


# They are apart because any edit of a cited doc needs its parts, and few need its citations.
PARTS = Extractor("parts", _read_parts, Parts, Scope.doc_options, quotes=True)
OWN_REFS = Extractor("own refs", _read_own_refs, OwnRefs, Scope.doc_options, quotes=True)


def parts_of(workspace: Workspace, path: str) -> tuple[Part, ...]:
    return (workspace.facts(PARTS, path) or Parts()).parts


def own_refs(workspace: Workspace, path: str) -> tuple[Ref, ...]:
    return (workspace.facts(OWN_REFS, path) or OwnRefs()).refs


def part_named(workspace: Workspace, path: str, name: str) -> Part | None:
    """Return the part of a doc that has this `name`, or None if it has none."""
    for part in parts_of(workspace, path):
        if part.name == name:
            return part
    return None
