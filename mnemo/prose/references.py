"""Finding the references in a passage: `§`, entries, and those that features scan for."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mnemo.core.model.facts import Syntax
from mnemo.core.model.refs import ENTRY, LINKED, NAMED, NEAR, SECTION, Naming, Ref
from mnemo.core.model.text import nfc
from mnemo.formats import doc_format
from mnemo.formats.markdown.outline import is_local
from mnemo.formats.passage import Passage

# What word processors and models put in a hyphen's place.
DASHES = "\u2010-\u2014\u2212"
# `7`, `7.1`, `7-2` or `7a`.
ENTRY_NUMBER = r"[0-9]++(?:\.[0-9]++)*+(?:-[0-9]++)?(?:[A-Za-z][a-z0-9]*+)?+(?![A-Za-z0-9_])"
WORD_START = r"(?<![A-Za-z0-9_])"
# A section id such as `2.1` or `2/timers`, and one such as `kiln/timers`.
_NUMERIC_ID = r"[0-9][A-Za-z0-9_]*+(?:[./-]{1,2}[A-Za-z0-9_]++)*+"
_NAME = r"[^\W\d_][\w\u0300-\u036f]*+(?:[./-]++[\w\u0300-\u036f]++)*+"
_SIGNS = r"(?P<signs>§(?<!§§)§*+)"
_CITATION = rf"{_SIGNS}(?:[ \u00a0\u202f]?(?P<number>{_NUMERIC_ID})|(?P<name>{_NAME}))"
# In a comment the next line's marker has been blanked, so an id can follow a line break.
_WRAPPED_NAME = rf"{_NAME}(?:[/-]++\n[ \t]*+\w++(?:[./-]++\w++)*+)*+"
_WRAPPED_CITATION = (
    rf"{_SIGNS}(?:(?:[ \u00a0\u202f]?|[ \t]*\n[ \t]*)(?P<number>{_NUMERIC_ID})"
    rf"|(?P<name>{_WRAPPED_NAME}))"
)
# What stands between the members of a list or a range: `, `, ` and `, `/` or a dash.
JOINER = r"\s*(?:,?\s*(?:and|or)\s|[,/&+–—-])\s*"
_DOTTED = r"[0-9]+(?:\.[0-9]+)*[a-z]?"
# How many characters are searched for the name before a `§`, and for the ends of its sentence.
_LOOK_BEHIND = 160
_SENTENCE_REACH = 400
_SENTENCE_END = re.compile(r"[.!?;]\s")

# A `§` after `RFC 793` or `GDPR` is no section of this project. These go with a number,
_STANDARD_BODIES = (
    "RFC|BCP|STD|ISO|IEC|IEEE|IETF|ITU(?:-[RT])?|ETSI|ANSI|ECMA|Ecma|NIST|FIPS|SP|PEP|JSR|JEP|DIN"
    "|EN|BS|JIS|TS|TR|UAX|UTS|UTR|MISRA(?: C)?|PKCS|USB|TLS|HTTP|HTML|XML|Unicode|WCAG|OAuth|Title"
)
# and these need none.
_NAMED_STANDARDS = (
    r"U\.?\s?S\.?\s?C\.?(?:A\.)?|C\.?F\.?R\.?|Stat\.|GDPR|HIPAA|BGB|CommonMark|GFM|POSIX[.\d-]*"
    r"|ECMAScript|JLS|JVMS|W3C|WHATWG|C(?:\+\+)?(?:89|98|99|03|11|14|17|20|23|26)|X\.\d{3}"
)
# `AES-256` and `HTTP 404` only look like a standard's number.
_NOT_A_DOCUMENT = r"(?:AES|RSA|SHA|HMAC|HTTP|TODO|FIXME|BUG|PR)[ -]?[0-9]{3}"
_EDITION = r"[\w.:/()+-]*"
# What may stand between a standard and its `§`: ` spec`, ` Rev. 2`, ` (TCP)` or `'s`.
_AFTER_STANDARD = (
    r"\]?(?:\s+(?:[Ss]pec(?:ification)?|[Ss]tandard|Rev\.?\s?\d+|\([^()]{1,60}\)))?"
    r"(?:['’]s)?[\s,:(]*\Z"
)


class _Qualifier(NamedTuple):
    """The doc that a citation is said to be in, and how closely the two are tied."""

    text: str = ""
    naming: Naming = ""


class _CitedId(NamedTuple):
    text: str
    start: int
    end: int


# The reference belongs to another body's document.
_FOREIGN = _Qualifier("an outside source")


def scan(passage: Passage, syntax: Syntax, *, comment: bool) -> list[Ref]:
    """Return a passage's citations of sections and entries, and then each scanner's.

    `comment` says that the passage is a comment in source code.
    """
    text = passage.text
    refs: list[Ref] = []
    # Each kind is first sought as a plain string, which rules out most passages.
    if syntax.sections and "§" in text:
        refs += _section_references(passage, syntax, comment)
    if syntax.entry_prefix.strip() and syntax.entry_prefix.split()[0] in text:
        refs += _entry_references(passage, syntax.entry_prefix)
    for scanner in syntax.scanners:
        for marker in scanner.markers:
            if marker in text:
                refs += scanner.find(passage, syntax)
                break
    return refs


@cache
def spellings(prefix: str) -> tuple[str, ...]:
    """Return the ways in which a prefix may be written: `ADR`, `adr` and `Adr`.

    One of one or two letters has only its own, since in another case it would be found everywhere.
    """
    if not prefix:
        return ()
    if len(prefix) <= 2:
        return (prefix,)
    return tuple(dict.fromkeys((prefix, prefix.lower(), prefix.capitalize(), prefix.upper())))


@cache
def entry_pattern(prefix: str) -> re.Pattern[str]:
    """Return a pattern for a citation such as `Round 7`, the number being group 1."""
    spaced = r"\s+".join(re.escape(word) for word in prefix.split(" "))
    return re.compile(rf"{WORD_START}{spaced}({ENTRY_NUMBER})")


def entry_id(store_key: str, prefix: str) -> str:
    """Return the id by which a store's entry is cited: `Round 513` for `Round 513 — a title`."""
    if not prefix.strip():
        return store_key
    if match := entry_pattern(prefix).match(nfc(store_key)):
        return prefix + match[1]
    return store_key


def sub_entry(headline: str, prefix: str) -> str:
    """Return the `-b` of `Round 7a-b`, which is cited under `Round 7a` but is another entry."""
    if not prefix.strip():
        return ""
    headline = nfc(headline)
    match = entry_pattern(prefix).search(headline)
    if match is None:
        return ""
    if suffix := re.match(r"(?:[-.][A-Za-z0-9]++)++", headline[match.end() :]):
        return suffix[0]
    return ""


def decision_id(written: str) -> str:
    """Return the form in which decision numbers are compared: `7` for `0007`, `007` and `7`."""
    return re.sub(r"^0+(?=[0-9])", "", written.lower())


def _entry_references(passage: Passage, prefix: str) -> Iterator[Ref]:
    for match in entry_pattern(prefix).finditer(passage.prose):
        yield Ref(ENTRY, prefix + match[1], *passage.span(*match.span()))


def _section_references(passage: Passage, syntax: Syntax, comment: bool) -> Iterator[Ref]:
    """Yield the `§` citations, each with the doc that is named beside it or in its sentence.

    Those of outside standards are left out. In `guide.md §2 and §3`, both get the same doc.
    """
    prose = passage.prose
    pattern = _WRAPPED_CITATION if comment else _CITATION
    joiner = re.compile(JOINER)
    previous_end: int | None = None
    qualifier = _Qualifier()
    # The last doc that qualified a citation, and where its sentence ends.
    sentence_doc, sentence_end = "", 0
    for match in re.finditer(pattern, prose):
        if match["name"] and not _is_section_name(match["name"], comment):
            continue
        cited_ids = _cited_ids(prose, match)
        start, end = match.start(), cited_ids[-1].end
        continues_list = previous_end is not None and joiner.fullmatch(prose, previous_end, start)
        previous_end = end
        if own := _linked_at(passage, start) or _named_after(passage, end, syntax):
            qualifier = own
        elif not continues_list:
            qualifier = _named_before(passage, start, syntax)
        if qualifier is _FOREIGN:
            continue
        if qualifier.naming == LINKED or doc_format(qualifier.text):
            sentence_doc, sentence_end = qualifier.text, _end_of_sentence(prose, end)
        context = sentence_doc if start < sentence_end else _last_doc_mentioned(passage, start)
        for cited in cited_ids:
            span = passage.span(cited.start, cited.end)
            yield Ref(
                SECTION, nfc(cited.text), *span, qualifier.text, context, naming=qualifier.naming
            )


def _end_of_sentence(prose: str, index: int) -> int:
    limit = index + _SENTENCE_REACH
    if stop := _SENTENCE_END.search(prose, index, limit):
        return stop.start()
    return limit


def _last_doc_mentioned(passage: Passage, index: int) -> str:
    """Return the last `.md` name before `index` in its sentence, or else one like `USER_GUIDE`."""
    before = passage.text[max(0, index - _SENTENCE_REACH) : index]
    sentence = re.split(r"[.!?]\s", before)[-1]
    names = []
    if ".md" in sentence:
        names = re.findall(r"(?<![\w./-])[\w./-]+\.md\b", sentence)
    if not names:
        names = re.findall(r"\b[A-Z][A-Z_]{3,}\b", sentence)
    if not names:
        return ""
    return nfc(names[-1])


def is_citable_in_prose(section_id: str) -> bool:
    """Say whether `§` and this id, in a doc, would be read as a citation."""
    return section_id[:1].isdigit() or _is_section_name(section_id, comment=False)


def _is_section_name(name: str, comment: bool) -> bool:
    """Say whether the word after a `§` is a section's id, such as `kiln/timers`.

    A lone capital, as in `§N` or `§A.1`, is none. Only in a comment does a single word count.
    """
    if re.match(r"[A-Z](?:[./-]|\Z)", name):
        return False
    is_compound = "-" in name or "/" in name
    if comment:
        return is_compound or name[0].isascii()
    return is_compound and name == name.lower()


def _cited_ids(prose: str, citation: re.Match[str]) -> list[_CitedId]:
    """Return the ids of `§2`, `§2-4`, `§2.1/2.3` or `§§2, 4`. The first one's span has the sign."""
    if citation["name"]:
        unwrapped = "".join(citation["name"].split())
        return [_CitedId(unwrapped, *citation.span())]
    is_plural = len(citation["signs"]) > 1
    # After a single `§`, only the end of a range follows.
    gap = JOINER if is_plural else "–"
    further = re.compile(rf"{gap}(?P<number>{_NUMERIC_ID})")
    cited_ids = _split_range(citation["number"], citation.start("number"))
    cited_ids[0] = cited_ids[0]._replace(start=citation.start())
    previous = citation
    while match := further.match(prose, previous.end()):
        # In `§2.1–3` the end is not written out.
        if not is_plural and match["number"].count(".") < previous["number"].count("."):
            break
        cited_ids += _split_range(match["number"], match.start("number"))
        previous = match
    return cited_ids


def _split_range(number: str, start: int) -> list[_CitedId]:
    """Return the ids in a number that stands at `start`: two in `2-4` or `2.1/2.3`, else one."""
    whole = [_CitedId(number, start, start + len(number))]
    if not re.fullmatch(rf"{_DOTTED}(?:(?:--?|/){_DOTTED})+", number):
        return whole
    parts = []
    for part in re.finditer(_DOTTED, number):
        parts.append(_CitedId(part[0], start + part.start(), start + part.end()))
    first, second = parts[0].text, parts[1].text
    # `1/2` and `2.1/2.1.3` are full ids: a parent, then its child.
    if "-" not in number and ("." not in first or second.startswith(first + ".")):
        return whole
    if "." in first:
        # In `2.1-3` the end is not written out.
        return [part for part in parts if "." in part.text]
    return parts


def _linked_at(passage: Passage, index: int) -> _Qualifier | None:
    """Return the doc that the text at `index` links to, if it is a link."""
    if link := passage.link_at(index):
        return _link_qualifier(link.destination)
    return None


def _link_qualifier(destination: str) -> _Qualifier:
    if is_local(destination):
        return _Qualifier(destination, LINKED)
    return _FOREIGN


def _named_before(passage: Passage, index: int, syntax: Syntax) -> _Qualifier:
    """Return the link or word that stands before the `§` at `index`, which may name its doc.

    It is `_FOREIGN` for an outside standard or a URL.
    """
    start = max(0, index - _LOOK_BEHIND)
    before = passage.text[start:index]
    if _standard_before(syntax).search(before):
        return _FOREIGN
    lead = before.rstrip().rstrip("(").rstrip().rstrip(",:")
    # No bracket, comma or colon stands between the name and the `§`.
    is_adjacent = not before[len(lead) :].strip()
    lead = lead.removesuffix("#").removesuffix("'s").removesuffix("’s")
    if not lead:
        return _Qualifier()
    link = passage.link_at(start + len(lead) - 1)
    if link and is_adjacent:
        return _link_qualifier(link.destination)
    if link and is_local(link.destination):
        return _Qualifier(link.destination, NEAR)
    if is_adjacent and re.search(r"://\S*\Z", lead):
        return _FOREIGN
    word = _last_word(lead)
    if not word:
        return _Qualifier()
    # Once `RFC 793` has been named, `the RFC §3` is that one.
    if word in ("RFC", "ISO", "IEC", "IEEE", "PEP") and re.search(rf"\b{word}[ -]?[0-9]", before):
        return _FOREIGN
    naming: Naming = NAMED if is_adjacent else NEAR
    return _Qualifier(nfc(word), naming)


def _last_word(text: str) -> str:
    """Return the word or path that a text ends with, if any."""
    # Matching backwards takes one try, where a search would try every position.
    if backwards := re.match(r"\w[\w%./\u0300-\u036f-]*", text[::-1]):
        return backwards[0][::-1]
    return ""


def _named_after(passage: Passage, index: int, syntax: Syntax) -> _Qualifier | None:
    """Return the doc in `§2 of RFC 793` or `§2 of guide.md`, where the id ends at `index`."""
    of_the = re.compile(r"\s+of\s+(?:the\s+)?").match(passage.text, index)
    if of_the is None:
        return None
    if re.compile(_standard_pattern(syntax)).match(passage.text, of_the.end()):
        return _FOREIGN
    if linked := _linked_at(passage, of_the.end()):
        return linked
    name = re.compile(r"[\w%./-]*\w").match(passage.text, of_the.end())
    if name and doc_format(name[0]):
        return _Qualifier(nfc(name[0]), NAMED)
    return None


@cache
def _standard_before(syntax: Syntax) -> re.Pattern[str]:
    """Return a pattern for an outside document's name at the end of a text."""
    return re.compile(WORD_START + _standard_pattern(syntax) + _AFTER_STANDARD)


def _standard_pattern(syntax: Syntax) -> str:
    """Return a regex for the name of an outside document, such as `RFC 793` or `GDPR`."""
    # Without `[decisions]` an ADR is just another outside document.
    bodies = f"{_STANDARD_BODIES}|ADR|(?i:{re.escape(syntax.decision_prefix or 'ADR')})"
    forms = [
        rf"(?:{bodies})[\s#_{DASHES}-]*(?:[A-Z]\.?)?[0-9]{_EDITION}",
        # An unlisted body, as in `ARINC 429`.
        rf"[A-Z]{{2,}}[ -]?[0-9]{{3}}{_EDITION}",
        _NAMED_STANDARDS,
    ]
    for prefix in syntax.external_prefixes:
        forms.append(rf"{re.escape(prefix)}(?:[\s-]*v?[0-9]{_EDITION})?")
    return f"(?!{_NOT_A_DOCUMENT})(?:{'|'.join(forms)})(?![A-Za-z])"
