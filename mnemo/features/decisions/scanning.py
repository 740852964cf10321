"""Finding the citations of decisions, and of the ids of other series, in prose and comments."""

import re
from collections.abc import Iterator
from functools import cache

from mnemo.core.model.facts import Scanner, Syntax
from mnemo.core.model.refs import DECISION, LINKED, MEMBER, Ref
from mnemo.features.decisions.points.scanning import cited_points
from mnemo.formats import DOC_SUFFIX
from mnemo.formats.markdown.outline import is_local
from mnemo.formats.passage import Passage
from mnemo.prose.members import canonical, id_pattern
from mnemo.prose.references import DASHES, JOINER, WORD_START, decision_id, spellings

# What follows a prefix in a file that is worth parsing, as in `ADR-7`, `ADRs 7` and `ADR&nbsp;7`.
_AFTER_PREFIX_IN_DOC = r"s?(?:&\w+;|[^A-Za-z0-9])*[0-9]"
_AFTER_DECISION_PREFIX_IN_CODE = r"s?[^A-Za-z0-9]*[0-9]"
# One dash stands between, which takes up to three bytes.
_AFTER_SERIES_PREFIX_IN_CODE = r"[^A-Za-z0-9]{1,3}[0-9]"
# A decision's number, and not the start of a date, a version or a file name.
_DECISION_NUMBER = (
    r"(?P<number>[0-9]{1,9}+[a-z]?+)"
    rf"(?![A-Za-z0-9_%]|\.[0-9]|{DOC_SUFFIX}|-[0-9]{{2}}-[0-9])"
)
# What follows the id in `ADR-7 (see https://example.org/adr/0007-gas)`.
_FOLLOWING_URL = r"[\s:,(<–—-]*(?:(?:see|at)\s+)?https?://(\S+)"
# What follows the id in `REQ-3-login.md`.
_REST_OF_FILE_NAME = rf"[\w-]*{DOC_SUFFIX}"
_MAX_FILE_NAME_LENGTH = 100


def with_id_scanners(syntax: Syntax) -> Syntax:
    """Return `syntax` with scanners added that find cited ids in prose and comments.

    One finds decisions, such as `ADR-7`. The other finds the ids of the user's `[[series]]`, such
    as `REQ-12`. Each is added only if a prefix is configured for it. Every scanner is run, so their
    order decides only the order of the references.
    """
    scanners = []
    if syntax.decision_prefix:
        scanners.append(_decision_scanner(syntax.decision_prefix))
    if syntax.series:
        scanners.append(_series_id_scanner(syntax.series))
    return syntax._replace(scanners=(*scanners, *syntax.scanners))


def without_decisions(syntax: Syntax) -> Syntax:
    """Return `syntax` for a doc whose citations of decisions are not read."""
    kept = tuple(scanner for scanner in syntax.scanners if scanner.find is not _cited_decisions)
    return syntax._replace(decision_prefix="", scanners=kept)


def _decision_scanner(prefix: str) -> Scanner:
    """Return the scanner that finds citations such as `ADR-7`, given a prefix such as `ADR`.

    To save time, a file is parsed for them only if its raw bytes have the prefix followed by the
    `follows_in_*` regex, which ends in a digit. The one for docs also allows `&nbsp;` between.
    """
    return Scanner(
        spellings(prefix),
        _cited_decisions,
        follows_in_doc=_AFTER_PREFIX_IN_DOC,
        follows_in_code=_AFTER_DECISION_PREFIX_IN_CODE,
    )


def _series_id_scanner(prefixes: tuple[str, ...]) -> Scanner:
    """Return the scanner that finds citations such as `REQ-12`, given prefixes such as `REQ`.

    To save time, a file is parsed for them only if its raw bytes have a prefix followed by the
    `follows_in_*` regex: a separator and a digit. The one for docs is looser, since markup such as
    `&nbsp;` may stand between the two.
    """
    markers: list[str] = []
    for prefix in prefixes:
        markers += spellings(prefix)
    return Scanner(
        tuple(markers),
        _cited_members,
        follows_in_doc=_AFTER_PREFIX_IN_DOC,
        follows_in_code=_AFTER_SERIES_PREFIX_IN_CODE,
    )


def _cited_members(passage: Passage, syntax: Syntax) -> Iterator[Ref]:
    """Yield the ids that a passage cites, but none in a longer name or in a link to the web."""
    for match in id_pattern(syntax.series).finditer(passage.prose):
        start, end = match.span()
        link = passage.link_at(start)
        if link and not is_local(link.destination):
            continue
        if re.match(_REST_OF_FILE_NAME, passage.text[end : end + _MAX_FILE_NAME_LENGTH]):
            continue
        member_id = canonical(match[0], syntax.series)
        # An unusual spelling, such as `req_7`, may only be a piece of an identifier.
        if member_id != match[0] and _is_part_of_a_name(passage.text, start, end):
            continue
        yield Ref(MEMBER, member_id, *passage.span(start, end))


@cache
def _decision_pattern(prefix: str) -> re.Pattern[str]:
    """Return a pattern for a citation such as `ADR-7`, `adr_007` or `ADRs #7`.

    It does not match in `../ADR-7`, which is a relative path.
    """
    any_spelling = "|".join(map(re.escape, spellings(prefix)))
    gap = rf"(?:-\s*|[_{DASHES}]|\s*#?)"
    return re.compile(
        rf"{WORD_START}(?<!\.\./)(?:{any_spelling})(?P<plural>s?){gap}{_DECISION_NUMBER}"
    )


def _cited_decisions(passage: Passage, syntax: Syntax) -> Iterator[Ref]:
    """Yield the citations of this project's decisions, such as `ADR-7` or `ADRs 12 and 14`."""
    prose = passage.prose
    prefix = syntax.decision_prefix
    for match in _decision_pattern(prefix).finditer(prose):
        link = passage.link_at(match.start("number"))
        if link and not is_local(link.destination):
            continue
        if _is_in_quotes(prose, match) or _is_followed_by_its_url(passage.text, match):
            continue
        # A spelling in another case, such as `adr1`, may be an identifier.
        if not match[0].startswith(prefix) and _may_be_code(prose, match):
            continue
        number, span = decision_id(match["number"]), passage.span(*match.span())
        if link:
            yield Ref(DECISION, number, *span, link.destination, naming=LINKED)
        else:
            yield Ref(DECISION, number, *span)
        yield from cited_points(passage, match, number)
        for further in _further_numbers(prose, match):
            span = passage.span(*further.span("number"))
            yield Ref(DECISION, decision_id(further["number"]), *span)


def _is_in_quotes(prose: str, citation: re.Match[str]) -> bool:
    """Say whether a citation stands alone in quotes, where it is talked about rather than made."""
    start, end = citation.span()
    return prose[start - 1 : start] + prose[end : end + 1] in ('""', "“”")


def _is_followed_by_its_url(text: str, citation: re.Match[str]) -> bool:
    """Say whether a URL with the same number follows, as when another project's ADR is cited."""
    url = re.compile(_FOLLOWING_URL).match(text, citation.end())
    if url is None:
        return False
    number = decision_id(citation["number"])
    return bool(re.search(rf"(?i)(?:/|adr[-_]?)0*{number}[-_.]", url[1]))


def _may_be_code(prose: str, citation: re.Match[str]) -> bool:
    """Say whether a match such as `adr 7`, not in the prefix's usual case, may be no citation.

    `adr 7` may be an address, and `adr1` a variable. `adr-7` and `adr 007` are citations.
    """
    lacks_separator = re.search(r"[a-z]\s*\Z", prose[citation.start() : citation.start("number")])
    if lacks_separator and not citation["number"].startswith("0"):
        return True
    return _is_part_of_a_name(prose, *citation.span())


def _further_numbers(prose: str, citation: re.Match[str]) -> Iterator[re.Match[str]]:
    """Yield the numbers that continue a citation, as in `ADR 0040/0082` or `ADRs 12 and 14`.

    Each must have as many digits as the first, and either start with a zero or follow a plural. So
    `ADR 7, 3 retries` has none.
    """
    pattern = re.compile(JOINER + _DECISION_NUMBER)
    position = citation.end()
    while further := pattern.match(prose, position):
        if len(further["number"]) != len(citation["number"]):
            return
        if not further["number"].startswith("0") and not citation["plural"]:
            return
        yield further
        position = further.end()


def _is_part_of_a_name(text: str, start: int, end: int) -> bool:
    """Say whether an id is part of a path or an identifier, as `adr-7` is of `docs/adr-7-gas`."""
    if re.search(r"[/#.@-]\Z", text[max(0, start - 1) : start]):
        return True
    return bool(re.match(r"[-_/.]\w|\(", text[end : end + 2]))
