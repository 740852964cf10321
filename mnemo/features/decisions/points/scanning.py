"""Finding the points that are cited beside a decision: `ADR-2 D1/D5`, or `D5 of ADR-2`."""

import re
from collections.abc import Iterator

from mnemo.core.model.refs import POINT, Ref
from mnemo.features.decisions.points.labels import NUMBER, WORD
from mnemo.formats.passage import Passage

_LABEL = rf"(?P<word>{WORD})(?P<number>{NUMBER})"
# `ADR-2's D5`, `ADR-2 (D5)`, `ADR-2#D5`, `ADR-2 §D5`, or after a link that a comment spells out.
_AFTER_ID = (
    r"(?:\]\([^)\s]*\)|\])?(?:['’]s)?(?:[#/.-](?=[A-Z])|[,:]?\s*\(?)(?:§\s?(?=[A-Za-z]))?"
    rf"(?<![A-Za-z]){_LABEL}"
)
_JOINER = r"\s*(?:[/+&–-]|\.\.|,(?:\s*(?:and|or)\b)?|\b(?:and|or|to|through)\b)\s*"
_FURTHER = rf"{_JOINER}(?P<word>{WORD})?(?P<number>{NUMBER})"
_OF = r"\s+(?:of|in|from)\s+\[?"
_BEFORE_ID = rf"(?<![\w§-]){_LABEL}{_OF}\Z"
_LOOK_BEHIND = 40
# The label belongs to what follows it, as in "ADR-2, §3 of the RFC".
_OF_ANOTHER_TEXT = r"\s+of\s"


def cited_points(passage: Passage, citation: re.Match[str], decision: str) -> Iterator[Ref]:
    """Yield the points beside a `citation` of the decision with the number `decision`.

    Any word with a number may be one. Only the record can tell whether it is.
    """
    prose = passage.prose
    start, end = citation.span()
    if before := re.compile(_BEFORE_ID).search(prose, max(0, start - _LOOK_BEHIND), start):
        yield _point(passage, decision, before["word"], before)
    first = re.compile(_AFTER_ID).match(prose, end)
    # In "ADR-2, ADR-3", the second is a decision of its own.
    if first is None or citation.re.match(prose, first.start("word")):
        return
    labels = _list_from(first)
    # A plural with one number is a verb: "ADR-2 limits 3 of them".
    if len(labels) == 1 and _is_plural(first["word"]):
        return
    for label in labels:
        if not re.compile(_OF_ANOTHER_TEXT).match(prose, label.end()):
            yield _point(passage, decision, first["word"], label)


def _list_from(first: re.Match[str]) -> list[re.Match[str]]:
    """Return a label and those that continue it, as in `D1, D2 and D4` or `decisions 1 and 2`."""
    labels = [first]
    while further := re.compile(_FURTHER).match(first.string, labels[-1].end()):
        if further["word"]:
            continues = further["word"].split() == first["word"].split()
        else:
            # `D1–3` goes on, and `D1, 3 retries` does not.
            continues = _is_plural(first["word"]) or further[0][0] in "/–-"
        if not continues:
            break
        labels.append(further)
    return labels


def _is_plural(word: str) -> bool:
    return bool(re.match(r"§§|[A-Za-z]+s\s", word))


def _point(passage: Passage, decision: str, word: str, label: re.Match[str]) -> Ref:
    """Return the reference, whose text is the decision's number and then the label: `2 D5`."""
    start = label.start("word") if label["word"] else label.start("number")
    written = " ".join((word + label["number"]).split())
    return Ref(POINT, f"{decision} {written}", *passage.span(start, label.end()))
