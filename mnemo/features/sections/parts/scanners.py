"""The cheap searches that tell whether a file is worth parsing for citations of parts.

They only find what may cite another doc. `Step 3` alone is too common to parse every doc for, and
can only go stale when its own doc is edited, so it is read then.
"""

from collections.abc import Iterable
from typing import Any

from mnemo.core.model.facts import Scanner, Syntax
from mnemo.core.model.refs import Ref

# These patterns search bytes, in which a curly quote or an arrow is three signs. A gap may hold
# markup, a line break, and the marker of a comment's next line.
_GAP = r"\W{1,24}"
_NUMBER = r"(?:[0-9]|[A-Z]\b|[IVX]{2})"
_OPENS_A_TITLE = r"(?:[\"']|“|‘|→\s|>\s)[*`#]*\w"
# `guide.md, step 3` or `guide.md under "Setup"`. A quote right after the name ends a string.
_AFTER_SUFFIX = (
    rf"x?+(?:#[\w-]*+)?+(?![\"\w]|'[^s])(?:{_GAP}[A-Za-z]++){{0,4}}?"
    rf"(?:(?<=[a-z]{{3}})\s#?{_NUMBER}|\W{{0,24}}?(?<!\w){_OPENS_A_TITLE})"
)
_DOC_NAME = r"(?:(?<=\[)|(?<![\w/])[A-Z]{4}|[\w./-]{1,200}\.(?:md|rst))"
# `step 3 of guide.md`, `"Setup" in the README` or `Setup in [the guide](guide.md)`.
_AFTER_PREPOSITION = rf"(?<=\s..)(?=\s)(?:{_GAP}(?:the|our))?{_GAP}{_DOC_NAME}"
# `section 3`, `Sec. 3`, `section "Setup"`, `"Setup" section` or `Setup section of`.
_AFTER_EC = (
    rf"(?<=[Ss]ec)(?:t?\.\s[0-9]|tions?\s+(?:{_NUMBER}|{_OPENS_A_TITLE})"
    r"|tion(?:(?<=[\"*`] section)|(?<=” section)|\s+(?:of|in)\s))"
)


def _find(passage: Any, syntax: Syntax) -> Iterable[Ref]:
    from mnemo.prose.part_citations import cited_parts

    return cited_parts(passage, syntax)


def _scanner(markers: tuple[str, ...], follows: str) -> Scanner:
    return Scanner(markers, _find, follows_in_doc=follows, follows_in_code=follows)


SCANNERS = (
    _scanner((".md", ".rst"), _AFTER_SUFFIX),
    _scanner(("of", "in"), _AFTER_PREPOSITION),
    _scanner(("ec",), _AFTER_EC),
    # With the empty marker every paragraph of a parsed file is scanned, since a link's destination,
    # which may be all that names the doc, is not in a paragraph's text.
    _scanner(("",), "§"),
)
