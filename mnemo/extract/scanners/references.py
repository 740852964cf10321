"""Finding `§`, entry and decision references in a passage."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mnemo.extract.facts import Syntax
from mnemo.extract.formats import doc_format
from mnemo.extract.formats.markdown.outline import is_local
from mnemo.extract.passage import Passage
from mnemo.model.refs import DECISION, ENTRY, LINKED, NAMED, NEAR, SECTION, Ref
from mnemo.model.text import nfc

# What word processors and models put in a hyphen's place.
DASHES = "\u2010-\u2014\u2212"
ENTRY_NUMBER = r"[0-9]++(?:\.[0-9]++)*+(?:-[0-9]++)?(?:[A-Za-z][a-z0-9]*+)?+(?![A-Za-z0-9_])"
_WORD_START = r"(?<![A-Za-z0-9_])"
_NUMERIC_ID = r"[0-9][A-Za-z0-9_]*+(?:[./-]{1,2}[A-Za-z0-9_]++)*+"
_NAME = r"[^\W\d_][\w\u0300-\u036f]*+(?:[./-]++[\w\u0300-\u036f]++)*+"
_SIGN = rf"(§(?<!§§)§*+)(?:[ \u00a0\u202f]?({_NUMERIC_ID})|({_NAME}))"
# In a comment the next line's marker has been blanked, so an id can follow a line break.
_WRAPPED_NAME = rf"{_NAME}(?:[/-]++\n[ \t]*+\w++(?:[./-]++\w++)*+)*+"
_WRAPPED_SIGN = (
    rf"(§(?<!§§)§*+)(?:(?:[ \u00a0\u202f]?|[ \t]*\n[ \t]*)({_NUMERIC_ID})|({_WRAPPED_NAME}))"
)
_JOINER = r"\s*(?:,?\s*(?:and|or)\s|[,/&+–—-])\s*"
_DOTTED = r"[0-9]+(?:\.[0-9]+)*[a-z]?"
_RUNS = re.compile(r"0*([0-9]+)|([^0-9]+)")
_LOOK_BEHIND = 160
_SENTENCE_REACH = 400
_SENTENCE_END = re.compile(r"[.!?;]\s")

_STANDARD_BODIES = (
    "RFC|BCP|STD|ISO|IEC|IEEE|IETF|ITU(?:-[RT])?|ETSI|ANSI|ECMA|Ecma|NIST|FIPS|SP|PEP|JSR|JEP|DIN"
    "|EN|BS|JIS|TS|TR|UAX|UTS|UTR|MISRA(?: C)?|PKCS|USB|TLS|HTTP|HTML|XML|Unicode|WCAG|OAuth|Title"
)
_NAMED_STANDARDS = (
    r"U\.?\s?S\.?\s?C\.?(?:A\.)?|C\.?F\.?R\.?|Stat\.|GDPR|HIPAA|BGB|CommonMark|GFM|POSIX[.\d-]*"
    r"|ECMAScript|JLS|JVMS|W3C|WHATWG|C(?:\+\+)?(?:89|98|99|03|11|14|17|20|23|26)|X\.\d{3}"
)
_NOT_A_DOCUMENT = r"(?:AES|RSA|SHA|HMAC|HTTP|TODO|FIXME|BUG|PR)[ -]?[0-9]{3}"
_EDITION = r"[\w.:/()+-]*"
_AFTER_STANDARD = (
    r"\]?(?:\s+(?:[Ss]pec(?:ification)?|[Ss]tandard|Rev\.?\s?\d+|\([^()]{1,60}\)))?"
    r"(?:['’]s)?[\s,:(]*\Z"
)


class _Qualifier(NamedTuple):
    text: str = ""
    tie: str = ""


# The reference belongs to another body's document.
_FOREIGN = _Qualifier(tie="foreign")


def scan(passage: Passage, syntax: Syntax, *, comment: bool) -> list[Ref]:
    text = passage.text
    found: list[Ref] = []
    if syntax.sections and "§" in text:
        found += _section_references(passage, syntax, comment)
    if syntax.entry_prefix.strip() and syntax.entry_prefix.split()[0] in text:
        found += _entry_references(passage, syntax.entry_prefix)
    if any(map(text.__contains__, spellings(syntax.decision_prefix))):
        found += _decision_references(passage, syntax.decision_prefix)
    if syntax.series and any(
        each in text for prefix in syntax.series for each in spellings(prefix)
    ):
        from mnemo.extract.scanners.members import cited_members

        found += cited_members(passage, syntax.series)
    return found


@cache
def spellings(prefix: str) -> tuple[str, ...]:
    """In another case, a prefix of one or two letters would be found everywhere."""
    others = (prefix.lower(), prefix.capitalize(), prefix.upper()) if len(prefix) > 2 else ()
    return tuple(dict.fromkeys((prefix, *others))) if prefix else ()


def is_part_of_a_name(text: str, start: int, end: int) -> bool:
    """As `adr-7` is of `docs/adr-7-gas` and of `adr_7_test`."""
    return bool(re.search(r"[/#.@-]\Z", text[max(0, start - 1) : start])) or bool(
        re.match(r"[-_/.]\w|\(", text[end : end + 2])
    )


@cache
def entry_pattern(prefix: str) -> re.Pattern[str]:
    """Matches the prefix and a number, the number being group 1."""
    spaced = r"\s+".join(re.escape(word) for word in prefix.split(" "))
    return re.compile(rf"{_WORD_START}{spaced}({ENTRY_NUMBER})")


def entry_id(store_key: str, prefix: str) -> str:
    """`Round 513 — a long title` is cited as `Round 513`."""
    match = entry_pattern(prefix).match(nfc(store_key)) if prefix.strip() else None
    return prefix + match[1] if match else store_key


def sub_entry(headline: str, prefix: str) -> str:
    """The `-b` of `Round 7a-b`, which is cited under `Round 7a` but is another entry."""
    match = entry_pattern(prefix).search(nfc(headline)) if prefix.strip() else None
    tail = match and re.compile(r"(?:[-.][A-Za-z0-9]++)++").match(match.string, match.end())
    return tail[0] if tail else ""


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key that puts `Round 9` before `Round 10`."""
    return [(len(number), number or word) for number, word in _RUNS.findall(text)]


def decision_id(written: str) -> str:
    """`0007`, `007` and `7` are one id."""
    return re.sub(r"^0+(?=[0-9])", "", written.lower())


def _entry_references(passage: Passage, prefix: str) -> Iterator[Ref]:
    for match in entry_pattern(prefix).finditer(passage.prose):
        yield Ref(ENTRY, prefix + match[1], *passage.span(*match.span()))


def _decision_references(passage: Passage, prefix: str) -> Iterator[Ref]:
    # Not a date, a version or a file name.
    number = r"([0-9]{1,9}+[a-z]?+)(?![A-Za-z0-9_%]|\.[0-9]|\.md\b|-[0-9]{2}-[0-9])"
    named = "|".join(map(re.escape, spellings(prefix)))
    gap = rf"(?:-\s*|[_{DASHES}]|\s*#?)"
    first = re.compile(rf"(?<![A-Za-z0-9_])(?<!\.\./)(?:{named})(s?){gap}{number}")
    further = re.compile(_JOINER + number)
    prose = passage.prose
    for match in first.finditer(prose):
        link = passage.link_at(match.start(2))
        # In quotes, a number is talked about rather than cited.
        quoted = prose[match.start() - 1 : match.start()] + prose[match.end() : match.end() + 1]
        if (link and not is_local(link.destination)) or quoted in ('""', "“”"):
            continue
        written, listed = match[2], bool(match[1])
        if _has_own_address(passage, match.end(), written):
            continue
        if not match[0].startswith(prefix):
            # `adr 7` may be an address, and `adr1` a variable.
            is_loose = re.search(r"[a-z]\s*\Z", prose[match.start() : match.start(2)])
            if (is_loose and written[0] != "0") or is_part_of_a_name(prose, *match.span()):
                continue
        qualifier = _Qualifier(link.destination, LINKED) if link else _Qualifier()
        yield Ref(DECISION, decision_id(written), *passage.span(*match.span()), *qualifier)
        # `ADR 0040/0082` goes on; `ADR 7, 3 retries` does not.
        while more := further.match(prose, match.end()):
            padded = more[1].startswith("0") and len(more[1]) == len(written)
            if not padded and not (listed and len(more[1]) == len(written)):
                break
            yield Ref(DECISION, decision_id(more[1]), *passage.span(*more.span(1)))
            match = more


def _has_own_address(passage: Passage, index: int, number: str) -> bool:
    """Whether a URL with the same number follows, as when another project's decision is cited."""
    url = re.compile(r"[\s:,(<–—-]*(?:(?:see|at)\s+)?https?://(\S+)").match(passage.text, index)
    return bool(url and re.search(rf"(?i)(?:/|adr[-_]?)0*{decision_id(number)}[-_.]", url[1]))


def _section_references(passage: Passage, syntax: Syntax, comment: bool) -> Iterator[Ref]:
    prose, previous_end = passage.prose, -1
    joiner = re.compile(_JOINER)
    qualifier, context, context_end = _Qualifier(), "", 0
    for match in re.finditer(_WRAPPED_SIGN if comment else _SIGN, prose):
        if match[3] and not _is_name(match[3], comment):
            continue
        ids = list(_ids(prose, match))
        in_run = previous_end >= 0 and joiner.fullmatch(prose, previous_end, match.start())
        previous_end = ids[-1][2]
        own = _own_link(passage, match.start()) or _named_after(passage, previous_end, syntax)
        if own or not in_run:
            qualifier = own or _named_before(passage, match.start(), syntax)
        if qualifier.tie == LINKED or doc_format(qualifier.text):
            context, stop = (
                qualifier.text,
                _SENTENCE_END.search(prose, previous_end, previous_end + _SENTENCE_REACH),
            )
            context_end = stop.start() if stop else previous_end + _SENTENCE_REACH
        if qualifier is not _FOREIGN:
            nearby = context if match.start() < context_end else _mentioned(passage, match.start())
            for text, start, end in ids:
                span = passage.span(start, end)
                yield Ref(SECTION, nfc(text), *span, *qualifier, context=nearby)


def _mentioned(passage: Passage, index: int) -> str:
    """The last file name before `index` in its sentence, or else a stem such as `USER_GUIDE`."""
    before = re.split(r"[.!?]\s", passage.text[max(0, index - _SENTENCE_REACH) : index])[-1]
    files = re.findall(r"(?<![\w./-])[\w./-]+\.md\b", before) if ".md" in before else ()
    found = files or re.findall(r"\b[A-Z][A-Z_]{3,}\b", before)
    return nfc(found[-1]) if found else ""


def is_citable_in_prose(section_id: str) -> bool:
    return section_id[:1].isdigit() or _is_name(section_id, comment=False)


def _is_name(name: str, comment: bool) -> bool:
    if re.match(r"[A-Z](?:[./-]|\Z)", name):
        return False
    compound = "-" in name or "/" in name
    if comment:
        return compound or name[0].isascii()
    return compound and name == name.lower()


def _ids(prose: str, match: re.Match[str]) -> Iterator[tuple[str, int, int]]:
    """The ids of `§2`, `§2-4`, `§2.1/2.3` or `§§2, 4`, the first with the sign in its span."""
    if match[3]:
        yield "".join(match[3].split()), *match.span()
        return
    start, token, offset = match.start(), match[2], match.start(2)
    while True:
        for piece in _pieces(token):
            yield (
                piece[0],
                start if piece.start() == 0 else offset + piece.start(),
                offset + piece.end(),
            )
        gap = _JOINER if len(match[1]) > 1 else "–"
        more = re.compile(rf"{gap}({_NUMERIC_ID})").match(prose, offset + len(token))
        if more is None or more[1].count(".") < token.count(".") * (len(match[1]) == 1):
            return
        start = offset = more.start(1)
        token = more[1]


def _pieces(token: str) -> list[re.Match[str]]:
    if re.fullmatch(rf"{_DOTTED}(?:(?:--?|/){_DOTTED})+", token):
        pieces = list(re.finditer(_DOTTED, token))
        depth = pieces[0][0].count(".")
        # `2/2.1` and `1/2` are full ids, and in `2.1-3` the end is not written out.
        if "-" in token or (depth and not pieces[1][0].startswith(pieces[0][0] + ".")):
            return [piece for piece in pieces if piece[0].count(".") >= min(depth, 1)]
    return list(re.finditer(".+", token))


def _own_link(passage: Passage, index: int) -> _Qualifier | None:
    link = passage.link_at(index)
    return _link_qualifier(link.destination, LINKED) if link else None


def _link_qualifier(destination: str, tie: str) -> _Qualifier:
    return _Qualifier(destination, tie) if is_local(destination) else _FOREIGN


def _named_before(passage: Passage, index: int, syntax: Syntax) -> _Qualifier:
    start = max(0, index - _LOOK_BEHIND)
    before = passage.text[start:index]
    if _standard_before(syntax).search(before):
        return _FOREIGN
    name = before.rstrip().rstrip("(").rstrip().rstrip(",:")
    direct = not before[len(name) :].strip()
    name = name.removesuffix("#").removesuffix("'s").removesuffix("’s")
    tie = NAMED if direct else NEAR
    link = passage.link_at(start + len(name) - 1) if name else None
    if link and (direct or is_local(link.destination)):
        return _link_qualifier(link.destination, LINKED if direct else NEAR)
    if direct and re.search(r"://\S*\Z", name):
        return _FOREIGN
    backwards = re.match(r"\w[\w%./\u0300-\u036f-]*", name[::-1])
    word = backwards[0][::-1] if backwards else ""
    # Once `RFC 793` has been named, `the RFC §3` is that one.
    if word in ("RFC", "ISO", "IEC", "IEEE", "PEP") and re.search(rf"\b{word}[ -]?[0-9]", before):
        return _FOREIGN
    return _Qualifier(nfc(word), tie) if word else _Qualifier()


def _named_after(passage: Passage, index: int, syntax: Syntax) -> _Qualifier | None:
    """The document in `§2 of RFC 793` or `§2 of guide.md`."""
    of = re.compile(r"\s+of\s+(?:the\s+)?").match(passage.text, index)
    if of is None:
        return None
    if re.compile(_standard(syntax)).match(passage.text, of.end()):
        return _FOREIGN
    if link := passage.link_at(of.end()):
        return _link_qualifier(link.destination, LINKED)
    name = re.compile(r"[\w%./-]*\w").match(passage.text, of.end())
    return _Qualifier(nfc(name[0]), NAMED) if name and doc_format(name[0]) else None


@cache
def _standard_before(syntax: Syntax) -> re.Pattern[str]:
    return re.compile(_WORD_START + _standard(syntax) + _AFTER_STANDARD)


def _standard(syntax: Syntax) -> str:
    # Without `[decisions]` an ADR is just another outside document.
    bodies = f"{_STANDARD_BODIES}|ADR|(?i:{re.escape(syntax.decision_prefix or 'ADR')})"
    forms = [
        rf"(?:{bodies})[\s#_{DASHES}-]*(?:[A-Z]\.?)?[0-9]{_EDITION}",
        rf"[A-Z]{{2,}}[ -]?[0-9]{{3}}{_EDITION}",
        _NAMED_STANDARDS,
        *(rf"{re.escape(word)}(?:[\s-]*v?[0-9]{_EDITION})?" for word in syntax.external_prefixes),
    ]
    return f"(?!{_NOT_A_DOCUMENT})(?:{'|'.join(forms)})(?![A-Za-z])"
