"""What a file adds to the document that it is part of, in order: attributes, ids and includes."""

from collections.abc import Iterator, Sequence

from mnemo.core.model.refs import Ref
from mnemo.core.model.text import nfc
from mnemo.formats.asciidoc import IMAGE_MACRO, inline
from mnemo.formats.asciidoc.attributes import REFERENCE
from mnemo.formats.asciidoc.facts import Step, Steps
from mnemo.formats.asciidoc.inline import Anchor
from mnemo.formats.asciidoc.pieces import ATTRIBUTE_ENTRY, Kind, Piece

# It gives the attribute `name` the value `text`, or takes its value away.
SET, UNSET = "set", "unset"
# A reference needs the value that the attribute `name` has here.
USE = "use"
# A section with the title `text`. Its `name` is the id that it asks for, if any.
SECTION = "section"
# Any other element with the id `name`.
ANCHOR = "anchor"
# The text of the file at the address `text`.
INCLUDE = "include"

IMAGES_FOLDER = "imagesdir"
_TEXT_KINDS = (Kind.HEADING, Kind.PARAGRAPH, Kind.BLOCK_TITLE)


def read_steps(utf8: bytes, pieces: Sequence[Piece]) -> Steps:
    """Return the steps of a file. There is one of the action `SECTION` for each heading."""
    steps: list[Step] = []
    # What the lines above have said of the next block.
    above: list[Anchor] = []
    for piece in pieces:
        written = utf8[piece.start : piece.end]
        if piece.kind == Kind.COMMENT:
            continue
        if piece.kind == Kind.ATTRIBUTE_ENTRY:
            steps.append(_attribute_step(written, piece))
        elif piece.kind == Kind.BLOCK_ATTRIBUTES:
            above.append(inline.block_anchor(written))
        elif piece.kind == Kind.HEADING:
            steps += _section_steps(written.decode(), above)
            above = []
        elif piece.kind == Kind.BLOCK_TITLE:
            above.insert(0, Anchor("", written.decode()))
        else:
            steps += _anchor_steps(above)
            above = []
        steps += _steps_inside(utf8, piece)
    steps += _anchor_steps(above)
    levels = [piece.level for piece in pieces if piece.kind == Kind.HEADING]
    return Steps(tuple(steps), has_title=levels[:1] == [1])


def _attribute_step(written: bytes, piece: Piece) -> Step:
    entry = ATTRIBUTE_ENTRY.fullmatch(written)
    assert entry is not None
    name = entry[1].decode().lower()
    lines = (entry[2] or b"").decode().split("\n")
    value = " ".join(line.removesuffix("\\").strip() for line in lines)
    action = UNSET if "!" in name else SET
    return Step(action, name.strip("!"), value, is_conditional=piece.is_conditional)


def _last_reftext(above: Sequence[Anchor]) -> str:
    return next((anchor.reftext for anchor in reversed(above) if anchor.reftext), "")


def _anchor_steps(above: Sequence[Anchor]) -> list[Step]:
    """Return a step for each id above a block. There may be one for each branch of an `ifdef`."""
    steps = [Step(ANCHOR, nfc(anchor.id)) for anchor in above if anchor.id]
    if steps:
        steps[-1] = steps[-1]._replace(reftext=_last_reftext(above))
    return steps


def _section_steps(title: str, above: list[Anchor]) -> list[Step]:
    """Return a heading's step, which takes the last id that is given above it or at its end."""
    words, opening, rest = title.rpartition(" [[")
    if opening and rest.endswith("]]"):
        title = words
        above = [inline.block_anchor(f"[[{rest}".encode()), *above]
    anchors = _anchor_steps(above)
    name = anchors.pop().name if anchors else ""
    return [*anchors, Step(SECTION, name, nfc(title), _last_reftext(above) or title)]


def references_of(utf8: bytes, piece: Piece) -> list[Ref]:
    """Return the references in a piece of text, or the one that an include directive is."""
    if piece.kind in _TEXT_KINDS:
        return list(inline.references_in(utf8, piece))
    if piece.kind in (Kind.INCLUDE, Kind.INCLUDE_IN_CODE):
        return [inline.include_in(utf8, piece)]
    return []


def _steps_inside(utf8: bytes, piece: Piece) -> Iterator[Step]:
    """Yield a piece's inline anchors, the attributes that its references use, and its include."""
    if piece.kind in _TEXT_KINDS or piece.kind == Kind.RAW or piece.may_be_text:
        for anchor in inline.anchors_in(utf8, piece):
            yield Step(ANCHOR, nfc(anchor.id), reftext=anchor.reftext)
    refs = references_of(utf8, piece)
    for ref in refs:
        for name in REFERENCE.findall(ref.text):
            yield Step(USE, name.lower())
        if ref.kind == IMAGE_MACRO:
            yield Step(USE, IMAGES_FOLDER)
    if piece.kind == Kind.INCLUDE:
        yield Step(INCLUDE, text=refs[0].text, is_conditional=piece.is_conditional)
