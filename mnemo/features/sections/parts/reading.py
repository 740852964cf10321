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
    # The doc's citations of its own parts, which `Workspace.refs` leaves out.
    own_refs: tuple[Ref, ...] = ()


def _read(data: bytes, options: DocOptions) -> Parts:
    """Return a doc's parts, and the words in it that may cite them."""
    from mnemo.prose.document import blocks_of, readable_text
    from mnemo.prose.part_citations import cited_own_parts

    utf8, _ = readable_text(data, options.secrets)
    if utf8 is None:
        return Parts()
    blocks = blocks_of(utf8, options)
    refs: list[Ref] = []
    for block in blocks:
        if block.kind not in (CODE, HEADING):
            refs += cited_own_parts(block)
    return Parts(tuple(read_parts(utf8, blocks)), tuple(refs))


PARTS = Extractor("parts", _read, Parts, Scope.doc_options, quotes=True)


def parts_of(workspace: Workspace, path: str) -> tuple[Part, ...]:
    return (workspace.facts(PARTS, path) or Parts()).parts


def own_refs(workspace: Workspace, path: str) -> tuple[Ref, ...]:
    return (workspace.facts(PARTS, path) or Parts()).own_refs


def part_named(workspace: Workspace, path: str, name: str) -> Part | None:
    """Return the part of a doc that has this `name`, or None if it has none."""
    for part in parts_of(workspace, path):
        if part.name == name:
            return part
    return None
