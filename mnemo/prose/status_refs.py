"""The references in a status that name its successors, so that a repair can follow them."""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.model.facts import ACTIVE, Status
from mnemo.core.model.refs import DECISION, LINK, Ref
from mnemo.formats.markdown.blocks import Block
from mnemo.formats.markdown.frontmatter import front_matter_span
from mnemo.prose.references import decision_id

# `[words](0007-gas.md)` or `0007-gas.md`. Each form has a group for the path.
_FILE_NAME = rb"\[[^\[\]\n]*+\]\(([\w./-]++(?<=\.md))\)|(?<![\w./:-])([\w./-]++(?<=\.md))"
# The number in `by 7`, `by decision 7`, `: 7` or `and 8`.
_BARE_SUCCESSOR = rb"by:?[\s\"'\[#-]*|(?:decision|record)s? |[,/:(] ?|(?:and|see|with|of) "
_NUMBER = rb"(?P<number>[0-9]{1,9}+[a-z]?+)(?!\w|[.-]\w)"
# A field such as `status` or `superseded_by`, with the lines that continue it.
_FIELD_WITH_SUCCESSORS = rb"(?im)^(?:stat|super[sc]eded)[\w-]*:.*(?:\n(?:[ \t]|- ).*)*"


def status_refs(
    utf8: bytes, status: Status, status_blocks: Iterable[Block], prefix: str
) -> Iterator[Ref]:
    """Yield the references in a decision's status, so that moves and renumbering can repair them.

    Those are the `.md` files that its front matter names, and the decisions that the front matter
    or `status_blocks` name. `prefix` is what decisions are cited by.
    """
    header = front_matter_span(utf8)
    header_end = header.body if header else 0
    for link in re.compile(_FILE_NAME).finditer(utf8, 0, header_end):
        path = link[1] or link[2]
        yield Ref(LINK, path.decode(), *link.span(), in_status=True)
    if not status.successors and not status.links:
        return
    for field in re.compile(_FIELD_WITH_SUCCESSORS).finditer(utf8, 0, header_end):
        yield from _decisions_named(utf8, field.span(), status, prefix)
    for span in sorted((block.start, block.end) for block in status_blocks):
        yield from _decisions_named(utf8, span, status, prefix)
    if status.state == ACTIVE and status.start >= header_end:
        # The text of a record in force is scanned for citations, which misses only bare numbers.
        named = _decisions_named(utf8, (status.start, status.end), status, prefix)
        yield from (ref for ref in named if not ref.qualifier)


def _decisions_named(
    utf8: bytes, span: tuple[int, int], status: Status, prefix: str
) -> Iterator[Ref]:
    """Yield the decisions in a span of a status. One that has its `prefix` gets it as qualifier.

    A bare number counts only where it first names a successor. Later it may be anything, as in
    "by 4 (decision 4 carries forward)".
    """
    with_prefix = rb"(?P<prefix>%s)s?(?:[ _#-]|\xe2\x80[\x90-\x94])?" % re.escape(prefix).encode()
    pattern = re.compile(rb"(?i)(?:%s|%s)%s" % (with_prefix, _BARE_SUCCESSOR, _NUMBER))
    unseen = set(status.successors)
    for match in pattern.finditer(utf8, *span):
        number = decision_id(match["number"].decode())
        if match["prefix"]:
            yield Ref(DECISION, number, *match.span("number"), prefix, in_status=True)
        elif number in unseen:
            yield Ref(DECISION, number, *match.span("number"), in_status=True)
        unseen.discard(number)
