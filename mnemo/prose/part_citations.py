"""Finding words that may cite a part of a doc: `Step 3`, or `the "Setup" section of guide.md`.

A reference's `text` is a label and a number, or a title in double quotes. `doc_in_sentence` has
the words that name its doc, if any do. Most of what is found is no reference: it only becomes one
if that doc has such a part.
"""

import re
from collections.abc import Iterator

from mnemo.core.model.facts import Syntax
from mnemo.core.model.refs import NEAR, PART, Ref
from mnemo.core.model.text import nfc
from mnemo.formats import DOC_SUFFIX
from mnemo.formats.passage import Passage
from mnemo.prose.part_owners import HERE, LOOK_BEHIND, THIS_DOC, Owner, owner_of
from mnemo.prose.parts import LABEL, NUMBER, says_section

_NUMBERED = (
    rf"(?<![\w./§-])(?:(?P<label>[Ss]ect?\.|{LABEL})\s++#?|(?P<sign>§§?)\s?)(?P<number>{NUMBER})"
)
# The next member of a list or a range: the `, 3` and the ` and 4` of `steps 2, 3 and 4`.
_FURTHER = rf"(?:,?\s+(?:and|or|to|through)\s+|,\s*|\s?[/&–-]\s?)(?P<number>{NUMBER})"
_END_OF_RANGE = rf"[–-](?P<number>{NUMBER})"

_QUOTED = r"""["“](?P<title>[^\s"“”][^"“”]{0,99})["”]|(?<!\w)['‘](?P<single>\w[^'‘’]{0,99})['’]"""
# The word that may follow a title.
_PART_WORD = r"\s+(?:(?:sub-?)?section|heading|chapter)\b"
# Titles with no quotes: `the Error handling section`, `see Setup in guide.md`, `guide.md > Setup`.
_PLAIN_TITLE = r"(?P<title>[A-Z#][^\s\"“”]*(?: [^\s\"“”]+){0,6}?)"
_BEFORE_PART_WORD = rf"(?:\b[Tt]he|\b[Ss]ee|['’]s)\s+{_PLAIN_TITLE}(?={_PART_WORD})"
_BEFORE_DOC = rf"\b(?:[Ss]ee|[Uu]nder)\s+{_PLAIN_TITLE}(?=\s+in\s)"
_AFTER_ARROW = (
    r"(?:§|\s(?:>|→|->))\s*(?P<title>[A-Z][^\n\"“”.,;:()|]{0,99}?)(?=\s*(?:[.,;:()|]|\Z))"
)
_NAME_AT_END = rf"(?:{DOC_SUFFIX}|\0)\W*\Z"
_LOOKS_LIKE_A_PATH = rf"[a-z]/|{DOC_SUFFIX}|\A\S*\w\.[a-z]\S*\Z"


def cited_parts(passage: Passage, syntax: Syntax) -> Iterator[Ref]:
    """Yield the citations that may be of another doc's part."""
    for ref in _citations(passage):
        is_an_id = syntax.are_signs_checked and ref.text.startswith("§")
        if may_leave_its_doc(ref) and not is_an_id:
            yield ref


def cited_own_parts(passage: Passage) -> Iterator[Ref]:
    """Yield the citations that can only be of a part of their own doc."""
    for ref in _citations(passage):
        if not may_leave_its_doc(ref):
            yield ref


def may_leave_its_doc(ref: Ref) -> bool:
    """Tell whether a citation names a doc, or is a `Section 2`, which the default doc may have."""
    if ref.doc_in_sentence:
        return not ref.doc_in_sentence.startswith("#")
    return says_section(ref.text)


def _citations(passage: Passage) -> Iterator[Ref]:
    yield from _numbers(passage)
    yield from _titles(passage)


def _numbers(passage: Passage) -> Iterator[Ref]:
    """Yield a citation for each number after a label. `steps 2 and 4` gives two."""
    prose = passage.prose
    previous_end, owner = None, None
    for match in re.finditer(_NUMBERED, prose):
        label = match["label"] or match["sign"]
        if label in ("and", "through") or _opens_a_part(passage, match):
            continue
        # `Step 2/7` is a program's progress.
        if not label.endswith("s") and re.compile(r"/[0-9]").match(prose, match.end()):
            continue
        members = _members(prose, match, is_plural=label.endswith(("s", "§§")))
        start, end = match.start(), members[-1].end()
        # In `guide.md step 2 and step 4`, the second is of the same doc as the first.
        joiner = re.compile(r",?\s+(?:and|or|to)\s+|\s*[/–-]\s*")
        if previous_end is None or not joiner.fullmatch(prose, previous_end, start):
            is_section = bool(match["sign"]) or says_section(label)
            owner = owner_of(passage, start, _end_of_list(prose, end), is_section=is_section)
        previous_end = end
        if owner is None or (match["sign"] and owner.naming == NEAR):
            continue
        if owner.naming in ("", NEAR) and _is_an_example(prose, start):
            continue
        for member in members:
            first = start if member is match else member.start("number")
            yield _ref(passage, f"{label} {member['number']}", first, member.end(), owner)


def _members(prose: str, first: re.Match[str], *, is_plural: bool) -> list[re.Match[str]]:
    """Return the match of each number in a list or a range, such as `steps 2, 3 and 4`."""
    members = [first]
    further = re.compile(_FURTHER if is_plural else _END_OF_RANGE)
    while match := further.match(prose, members[-1].end()):
        # The `3` of `2.1-3` is short for 2.3.
        if match["number"].count(".") < first["number"].count("."):
            break
        members.append(match)
    return members


def _end_of_list(prose: str, index: int) -> int:
    """Return where `step 2 and step 4` ends, given the end of its first citation."""
    more = re.compile(rf"(?:,?\s+(?:and|or|to)\s+{LABEL}\s+{NUMBER})+").match(prose, index)
    return more.end() if more else index


def _is_an_example(prose: str, index: int) -> bool:
    """Tell whether `index` is in a quotation, or in a placeholder such as `[Question 2]`."""
    before = prose[:index]
    is_quoted = before.count('"') % 2 == 1 or before.rfind("“") > before.rfind("”")
    return is_quoted or before.rfind("[") > before.rfind("]")


def _opens_a_part(passage: Passage, match: re.Match[str]) -> bool:
    """Tell whether a label and number open a line as its title, as in `Step 2: load the kiln`."""
    if passage.link_at(match.start()):
        return False
    before = passage.prose[max(0, match.start() - LOOK_BEHIND) : match.start()]
    _, line_break, on_its_line = before.rpartition("\n")
    if re.search(r"\w", on_its_line):
        # `Step 1: load -> Step 2: light` sets out steps of its own.
        is_after_sign = re.search(r"[|>→,:;]\s*\Z", on_its_line) and not re.search(
            _NAME_AT_END, on_its_line
        )
        return bool(is_after_sign) and passage.text.startswith(":", match.end())
    # A sentence may wrap before its last words, so a full stop counts only on the first line.
    stop = r"\s*[:|–—]|\s+-" if line_break else r"\s*(?:[:.)|–—(]|\Z)|\s+-"
    return bool(re.compile(stop).match(passage.text, match.end()))


def _titles(passage: Passage) -> Iterator[Ref]:
    """Yield a citation for each title beside a doc's name, or that is said to be above or below."""
    text = passage.text
    seen = set()
    for pattern in (_QUOTED, _BEFORE_PART_WORD, _BEFORE_DOC, _AFTER_ARROW):
        for match in re.finditer(pattern, text):
            assert match.lastgroup
            title = match[match.lastgroup].lstrip("# ").rstrip(".,")
            start = text.index(title, match.start(match.lastgroup))
            if not title or start in seen or re.search(_LOOKS_LIKE_A_PATH, title):
                continue
            seen.add(start)
            opening = match.start() if pattern is _QUOTED else match.start("title")
            if owner := _owner_of_title(passage, opening, match.end()):
                words = " ".join(title.split())
                yield _ref(passage, f'"{words}"', start, start + len(title), owner)


def _owner_of_title(passage: Passage, start: int, end: int) -> Owner | None:
    """Return the doc that the title at this span is said to be in, or None if it is not."""
    part_word = re.compile(_PART_WORD).match(passage.text, end)
    if part_word:
        end = part_word.end()
    is_section = bool(part_word or re.search(r"(?i)section\s+\Z", passage.text[:start][-12:]))
    owner = owner_of(passage, start, end, is_section=is_section)
    # A link to a heading of its own doc is checked as a link.
    if owner is None or (owner.text.startswith("#") and owner != THIS_DOC):
        return None
    if owner.text and owner.naming != NEAR and owner != THIS_DOC:
        return owner
    # Any words may be quoted, so without a doc's name they must be pointed at.
    is_sent_to = re.search(r"(?i)\bsee\s+(?:the\s+)?(?:section\s+)?\Z", passage.text[:start][-24:])
    is_here = re.compile(HERE).match(passage.text, end)
    if (is_here and (is_section or is_sent_to)) or (is_section and is_sent_to):
        return THIS_DOC
    return None


def _ref(passage: Passage, text: str, start: int, end: int, owner: Owner) -> Ref:
    span = passage.span(start, end)
    return Ref(PART, nfc(text), *span, doc_in_sentence=nfc(owner.text), naming=owner.naming)
