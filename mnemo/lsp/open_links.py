"""Recognising the link that is being typed, which no format's reader sees until it is closed."""

import re
from typing import NamedTuple

from mnemo.core.model.refs import IN_HTML, IN_LINK, INCLUDE, LINK, PAGE, Ref
from mnemo.formats import ASCIIDOC, DOC_FORMATS, MYST, RST
from mnemo.formats.asciidoc import IMAGE_MACRO, INCLUDE_DIRECTIVE, LINK_MACRO, SHORTHAND, XREF


class _Opening(NamedTuple):
    """One way to start a link."""

    # A pattern for what stands before the address, and one for the address so far.
    lead: str
    address: str
    # What the format's reader makes of such a link, but for its text and place.
    ref: Ref


_LINK = Ref(LINK, "", 0, 0)
_URL = _LINK._replace(notation=IN_HTML)
_PAGE = Ref(PAGE, "", 0, 0, surrounding=IN_LINK)
_FILE = Ref(INCLUDE, "", 0, 0)

# `](` or `[label]:`, but no footnote's `[^label]:`.
_BEFORE_DESTINATION = r"(?:\]\(|\A[\s>]*\[[^\^\]][^\]]*\]:) *"
# The words of a role, as in {doc}`words <address>`.
_ROLE_WORDS = r"(?:[^`<]*<)?"
_FILE_DIRECTIVE = r"(?:image|figure|include|literalinclude)"

_MARKDOWN = (
    _Opening(_BEFORE_DESTINATION, r"[^\s()<>]*", _LINK),
    _Opening(_BEFORE_DESTINATION + "<", r"[^<>]*", _LINK),
    _Opening(r"""\b(?:href|src|poster)=["']""", r"""[^"'<>]*""", _URL),
)
_BY_FORMAT = {
    MYST: (
        _Opening(r"\{doc\}`" + _ROLE_WORDS, r"[^`<>]*", _PAGE),
        _Opening(r"\{download\}`" + _ROLE_WORDS, r"[^`<>]*", _FILE),
        _Opening(rf"[`:~]\{{{_FILE_DIRECTIVE}\}} +", r".*", _FILE),
    ),
    RST: (
        _Opening(r":doc:`" + _ROLE_WORDS, r"[^`<>]*", _PAGE),
        _Opening(r":download:`" + _ROLE_WORDS, r"[^`<>]*", _FILE),
        _Opening(rf"\.\. +(?:\|[^|]+\| +)?{_FILE_DIRECTIVE}:: +", r".*", _FILE),
        _Opening(r"(?<![:`\w])`[^`<]*<", r"[^\s`<>]*", _URL),
        _Opening(r"\.\. +_[^:]+: +", r"\S*", _URL),
    ),
    ASCIIDOC: (
        _Opening(r"\bxref:", r"[^\[]*", Ref(XREF, "", 0, 0)),
        _Opening(r"<<", r"[^,<>]*", Ref(XREF, "", 0, 0, SHORTHAND)),
        _Opening(r"\blink:", r"[^\s\[]*", Ref(LINK_MACRO, "", 0, 0)),
        _Opening(r"\bimage::?", r"(?!\s)[^\[]*", Ref(IMAGE_MACRO, "", 0, 0)),
        _Opening(r"\Ainclude::", r"[^\[]*", Ref(INCLUDE_DIRECTIVE, "", 0, 0)),
    ),
}
# A bare `page.md#set`, as a comment in code has it.
_BARE = _Opening(r"(?<![\w./-])", r"[\w./-]+\.mdx?#[^\s()#]*", _LINK)


def open_link(doc_format: str, before: str) -> Ref | None:
    """Return the link whose address the text `before` the cursor ends in, or None.

    Its text is what has been typed of the address. `doc_format` is empty for source code.
    """
    openings = list(_BY_FORMAT.get(doc_format, ()))
    if doc_format and DOC_FORMATS[doc_format].is_markdown:
        openings += _MARKDOWN
    for opening in (*openings, _BARE):
        if match := re.search(rf"{opening.lead}(?P<address>{opening.address})\Z", before):
            return opening.ref._replace(text=match["address"])
    return None
