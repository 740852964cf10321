"""The successors that a status names, as against the ids in its remarks.

"Superseded by ADR-7 and ADR-8 (decision 4 carries forward)" names two.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mnemo.prose.dates import DATE
from mnemo.prose.references import DASHES, decision_id

_LINK = r"\[[^\[\]]*+\]\((?P<address>[^)\s]{0,1000}+)\)"
# Dates, sections and versions, whose digits are no decision's number. Log4brains names its
# records by their day, so eight digits in a row may be one.
_OTHER_NUMBERS = rf"(?<![0-9])(?![0-9]{{8}}){DATE}|§\s?[\d.]+|\d+\.[\d.]+\d"
# Brackets, with at most one more pair inside.
_BRACKETED = r"(?<!\])\((?:[^()]|\([^()]*+\))*+\)"
# What stands before the next successor in a list of them.
_JOINER = r"(?i)(?:[,/&+→\n]|->|\b(?:and|or|then|plus|by)\b)[\s\"'*_`\[#]*\Z"
_ONLY_A_JOINER = r"(?i)[\s\"'*_`\]]*(?:[,/&+]|,? ?\band\b)[\s\"'*_`\[#]*"
# Punctuation that ends the list, or a word that opens a clause.
_REMARK = (
    r"(?i)[(;:—–]|\s-+\s|[.!?](?:\s|\Z)|\s\[(?=[a-z]+ )|,\s*(?!and\b|then\b|later\b|by\b)[a-z]"
    r"|\b(?:which|whose|that|but|because|since|as|except|while|whereas|(?:al)?though|see)\b"
)
# After an id, the rest of a clause about it: the ` still holds` of ", and ADR-2 still holds".
_CLAUSE_GOES_ON = r"(?:['’]s)? +(?!(?:and|or|then|plus|for|on|in|respectively)\b)[a-z]"


class Named(NamedTuple):
    """An id or a link in a status."""

    text: str
    start: int
    end: int
    is_link: bool = False
    # It is a number with nothing to show that it is an id, as the `8` of `ADRs 7 and 8`.
    is_bare: bool = False


def ids_before_remark(pattern: re.Pattern[str], status: str) -> list[str]:
    """Return the successors in a status, of the ids that `pattern` matches."""
    status = _without_opening_remark(status)
    ids = [Named(match[0], *match.span()) for match in pattern.finditer(status)]
    return [successor.text for successor in _before_remark(status, ids)]


def decision_successors(
    statuses: Iterable[str], prefix: str
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the numbers and the links by which a decision's statuses name its successors.

    "Superseded by ADR-7" gives the number `7`, and "Superseded by [gas](gas.md)" the link `gas.md`.
    `prefix` is what decisions are cited by, such as `ADR`.
    """
    numbers: list[str] = []
    links: list[str] = []
    for written in statuses:
        # Its own history, and the records that it replaced, name no successor.
        status = re.split(r"(?i)\(was\b|\bsupersedes\b", written)[0]
        status = _without_opening_remark(status)
        linked = list(_links(status))
        status = _with_only_ids_as_numbers(status)
        named = sorted([*linked, *_numbers(status, prefix)], key=lambda each: each.start)
        for successor in _before_remark(status, named):
            if successor.is_link:
                links.append(successor.text)
            else:
                numbers.append(successor.text)
        # In "by ADR-7 ([text](https://example.org/0007-gas))", the link says where that one is.
        for number in numbers:
            links += [link.text for link in linked if re.search(rf"/0*{number}[-_.]", link.text)]
    return tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(links))


def _before_remark(status: str, named: list[Named]) -> list[Named]:
    """Return the first of the ids and links in a status, and those that form a list with it."""
    successors: list[Named] = []
    for candidate in named:
        if not successors:
            if not candidate.is_bare:
                successors.append(candidate)
            continue
        # Each may have brackets of its own: "ADR-7 (storage) and ADR-8 (transport)".
        gap = re.sub(_BRACKETED, "", status[successors[-1].end : candidate.start])
        if re.search(_REMARK, gap) or not re.search(_JOINER, gap):
            continue
        if candidate.is_bare and not re.fullmatch(_ONLY_A_JOINER, gap):
            continue
        # "by 4 votes" counts something, and ", ADR-2 still holds" is a clause of its own.
        may_open_clause = status[candidate.start] in "123456789" or "," in gap
        if not (may_open_clause and re.match(_CLAUSE_GOES_ON, status[candidate.end :])):
            successors.append(candidate)
    return successors


def _without_opening_remark(status: str) -> str:
    """Drop brackets that come before the successors: "Superseded (ADR-2 stands) by ADR-7"."""
    return re.sub(rf"\A([^(\[]*?(?<![0-9] )){_BRACKETED}(?=\s*by\b)", r"\1", status)


def _links(status: str) -> Iterator[Named]:
    for link in re.finditer(_LINK, status):
        yield Named(link["address"], *link.span(), is_link=True)


def _with_only_ids_as_numbers(status: str) -> str:
    """Blank out the links, dates and versions in a status, keeping every index."""
    status = re.sub(f"{_LINK}|{_OTHER_NUMBERS}", lambda other: " " * len(other[0]), status)
    return re.sub(f"[{DASHES}](?=[0-9])|_", "-", status)


def _numbers(status: str, prefix: str) -> Iterator[Named]:
    """Yield each number in a status, and whether anything announces it as a decision's."""
    id_prefix = rf"(?:{re.escape(prefix)})s?[\s#-]*"
    # "by ", "by decision ", "→ ", "[[", the start of the text, "Superseded: ", or ", " before a
    # padded number.
    lead = (
        r"(?:\b(?:by|with|see|favou?r of)[:-]?|→|->)\s*(?:the )?(?:decision|record)s?[\s#-]*"
        r"|(?:\b(?:by|with|favou?r of)[:-]?|→|->)\s*#?|\[\[|\A\W*(?:(?:decision|record)[\s#-]*)?"
        r"|\A\W*super[sc]eded\s*[:(—–-]\s*|(?:,|\band|\bsee|/)\s*(?=0)"
    )
    pattern = (
        rf"(?i)(?:(?P<prefix>{id_prefix})|(?P<lead>{lead})|\b)(?P<number>[0-9]{{1,9}}[a-z]?)\b"
    )
    for match in re.finditer(pattern, status):
        is_bare = match["prefix"] is None and match["lead"] is None
        start = match.start("prefix") if match["prefix"] else match.start("number")
        yield Named(decision_id(match["number"]), start, match.end(), is_bare=is_bare)
