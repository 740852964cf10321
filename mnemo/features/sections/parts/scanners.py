"""The cheap searches that tell whether a file is worth parsing for citations of parts.

They only find what may cite another doc. `Step 3` alone is too common to parse every doc for, and
can only go stale when its own doc is edited, so it is read then.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from mnemo.core.model.facts import Scanner, Syntax
from mnemo.core.model.refs import Ref

if TYPE_CHECKING:
    from mnemo.formats.passage import Passage

# These patterns search bytes, in which a curly quote or an arrow is three signs. A gap may hold
# markup, a line break, and the marker of a comment's next line.
_GAP = r"\W{1,24}"
_NUMBER = r"(?:[0-9]|[A-Z]\b|[IVX]{2})"
_OPENS_A_TITLE = r"(?:[\"']|“|‘|→\s|(?<!--)>\s)[*`#]*\w"
# `guide.md, step 3` or `guide.md under "Setup"`. A quote right after the name ends a string.
_AFTER_SUFFIX = (
    rf"x?+(?:#[\w-]*+)?+(?![\"\w]|'[^s])(?:{_GAP}[A-Za-z]++){{0,4}}?"
    rf"(?:(?<=[a-z]{{3}})\s#?{_NUMBER}|(?<=ection)|\W{{0,24}}?(?<!\w){_OPENS_A_TITLE})"
)
_NAME_OR_LOCAL_LINK = r"(?:(?<=\[)[^\]]{0,200}+\]\((?!#|https?:)|README|[\w./-]{1,200}\.(?:md|rst))"
_ARTICLE = rf"(?:{_GAP}(?:the|our))?{_GAP}"
# `step 3 of guide.md`, `"Setup" in the README` or `Setup in [the guide](guide.md)`. Other links,
# and words in capitals, count only after a number or a quote: `step 3 of SETUP`, not `in the YAML`.
_AFTER_PREPOSITION = (
    rf"(?<=\s..)(?=\s)(?:{_ARTICLE}{_NAME_OR_LOCAL_LINK}"
    rf"|(?<=[^a-z]\s..){_ARTICLE}(?:(?<=\[)|(?<![\w/])[A-Z]{{4}}))"
)
# `section 3`, `Sec. 3`, `section "Setup"` or `Setup section of`.
_AFTER_EC = (
    rf"(?<=[Ss]ec)(?:t?\.\s[0-9]|tions?\s+(?:{_NUMBER}|{_OPENS_A_TITLE})|tion\s+(?:of|in)\s)"
)
# `[step 3](guide.md)` or `[Step 3: Light](guide.md)`.
_AFTER_BRACKET = rf"(?:[^\W\d]++ ){{1,3}}{_NUMBER}[^\]\n]{{0,100}}+\]\((?!#|https?:)"


# Each marker, and what must follow it.
_PROBES = {
    (".md", ".rst", "README"): _AFTER_SUFFIX,
    ("of", "in"): _AFTER_PREPOSITION,
    ("ec",): _AFTER_EC,
    # `GUIDE's "Setup" section`.
    ("'s", "’s"): rf"\s+{_OPENS_A_TITLE}",
    ("[",): _AFTER_BRACKET,
}
# Each probe needs one of these: a doc's name, a link or a section. Most paragraphs have none.
_IN_EVERY_MATCH = r"\.md|\.rst|[A-Z]{4}|\[|[Ss]ec|['’]s\s"
_SIGN_BEFORE_TITLE = r"§\s*[\"'“‘A-Z]"


def _find(passage: Passage, syntax: Syntax) -> Iterable[Ref]:
    """Give a paragraph's citations. The few that pass the probes pay for the full patterns."""
    has_sign = "§" in passage.text
    if has_sign and syntax.are_signs_checked:
        has_sign = bool(re.search(_SIGN_BEFORE_TITLE, passage.text))
    if not has_sign and not _may_cite(passage):
        return ()
    from mnemo.prose.part_citations import cited_parts

    return cited_parts(passage, syntax)


def _with_links_written_out(passage: Passage) -> bytes:
    """Give a paragraph's text with its links to other files in Markdown's notation."""
    text = passage.text
    for link in reversed(passage.links):
        if "://" not in link.destination:
            words = text[link.start : link.end]
            text = f"{text[: link.start]}[{words}]({link.destination}){text[link.end :]}"
    return text.encode(errors="replace")


def _may_cite(passage: Passage) -> bool:
    """Tell whether a probe matches. Its pattern is compiled only once its marker has been seen."""
    if not passage.links and not re.search(_IN_EVERY_MATCH, passage.text):
        return False
    text = _with_links_written_out(passage)
    return any(marker in text and re.search(pattern, text) for marker, pattern in _patterns())


@cache
def _patterns() -> list[tuple[bytes, bytes]]:
    patterns = []
    for markers, follows in _PROBES.items():
        patterns += [(each.encode(), (re.escape(each) + follows).encode()) for each in markers]
    return patterns


SCANNERS = (
    # With the empty marker every paragraph of a parsed file is offered, since a link's destination,
    # which may be all that names the doc, is not in a paragraph's text.
    Scanner(("",), _find, "§", "§"),
    *(Scanner(markers, _find, follows, follows) for markers, follows in _PROBES.items()),
)
