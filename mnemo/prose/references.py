"""Finding the references in a passage: `§`, entries, and those that features scan for."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mnemo.core.model.facts import Syntax
from mnemo.core.model.refs import ENTRY, LINKED, NAMED, NEAR, SECTION, Naming, Ref
from mnemo.core.model.text import nfc
from mnemo.formats import DOC_SUFFIX, doc_format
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
    """The doc that a citation is said to be in, such as the `guide.md` of `guide.md §2`."""

    # A link's destination, or a word that may name a doc. Empty if there is none.
    text: str = ""
    # `LINKED` for a link, `NAMED` for a word next to the `§`, `NEAR` with punctuation between.
    naming: Naming = ""


class _CitedId(NamedTuple):
    text: str
    start: int
    end: int


# The reference belongs to another body's document.
_FOREIGN = _Qualifier("an outside source")


def scan(passage: Passage, syntax: Syntax, *, comment: bool) -> list[Ref]:
    """Return the citations in a paragraph or comment: `§2`, `Round 7`, and those of features.

    `syntax` says which kinds are turned on, and has the features' scanners, such as that for
    `ADR-7`. `comment` says that the passage is a comment in source code.
    """
    text = passage.text
    refs: list[Ref] = []
    # Each kind is first sought as a plain string, which rules out most passages.
    if syntax.sections and "§" in text:
        refs += _section_references(passage, syntax, comment)
    if syntax.entry_prefix.strip() and syntax.entry_prefix.split()[0] in text:
        refs += _entry_references(passage, syntax.entry_prefix)
    # Several scanners may share a function, each with its own markers.
    finders = []
    for scanner in syntax.scanners:
        if scanner.find not in finders and any(marker in text for marker in scanner.markers):
            finders.append(scanner.find)
    for find in finders:
        refs += find(passage, syntax)
    return refs


@cache
def spellings(prefix: str) -> tuple[str, ...]:
    """Return the ways in which an id's prefix may be written: `ADR`, `adr` and `Adr`.

    A prefix of one or two letters must be written exactly, or it would match ordinary text.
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
    """Return the id by which a store's entry is cited: `Round 513` for `Round 513 — a title`.

    A key that does not start with `prefix` (here `Round `) and a number is its own id.
    """
    if not prefix.strip():
        return store_key
    if match := entry_pattern(prefix).match(nfc(store_key)):
        return prefix + match[1]
    return store_key


def sub_entry_suffix(headline: str, prefix: str) -> str:
    """Return what follows the entry id in a headline: `-b` for `Round 7a-b`, or "" if nothing.

    `Round 7a` and `Round 7a-b` are both cited as `Round 7a`. The suffix keeps them from being
    reported as duplicates. `prefix` is the word before the number, here `Round `.
    """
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
    """Yield each citation of a changelog entry, such as `Round 7` for the prefix `Round `."""
    for match in entry_pattern(prefix).finditer(passage.prose):
        yield Ref(ENTRY, prefix + match[1], *passage.span(*match.span()))


def _section_references(passage: Passage, syntax: Syntax, comment: bool) -> Iterator[Ref]:
    """Yield the `§` citations in a passage, each with the doc that the text says it is in.

    In `guide.md §2 and §3`, both get `guide.md`. Those of outside standards, as in `RFC 793 §3`,
    are left out. `comment` says that the passage is a source comment, where an id may wrap.
    """
    prose = passage.prose
    pattern = _WRAPPED_CITATION if comment else _CITATION
    joiner = re.compile(JOINER)
    previous_end: int | None = None
    qualifier = _Qualifier()
    # The last doc named beside a citation, and where its sentence ends. It is a fallback for
    # later citations in that sentence, as in "See a.md §2, and above all its §3".
    sentence_doc, sentence_end = "", 0
    for match in re.finditer(pattern, prose):
        if match["name"] and not _is_section_name(match["name"], comment):
            continue
        cited_ids = _cited_ids(prose, match)
        start, end = match.start(), cited_ids[-1].end
        continues_list = previous_end is not None and joiner.fullmatch(prose, previous_end, start)
        previous_end = end
        # A citation inside a link, or followed by `of guide.md`, names its own doc. Otherwise it
        # shares that of the list it continues, or takes the word before it.
        if own_qualifier := _linked_at(passage, start) or _named_after(passage, end, syntax):
            qualifier = own_qualifier
        elif not continues_list:
            qualifier = _named_before(passage, start, syntax)
        if qualifier is _FOREIGN:
            continue
        if qualifier.naming == LINKED or doc_format(qualifier.text):
            sentence_doc, sentence_end = qualifier.text, _end_of_sentence(prose, end)
        doc_in_sentence = (
            sentence_doc if start < sentence_end else _last_doc_mentioned(passage, start)
        )
        for cited in cited_ids:
            span = passage.span(cited.start, cited.end)
            yield Ref(
                SECTION,
                nfc(cited.text),
                *span,
                qualifier.text,
                doc_in_sentence,
                naming=qualifier.naming,
            )


def _end_of_sentence(prose: str, index: int) -> int:
    """Return where the sentence at `index` ends, looking at most `_SENTENCE_REACH` ahead."""
    limit = index + _SENTENCE_REACH
    if stop := _SENTENCE_END.search(prose, index, limit):
        return stop.start()
    return limit


def _last_doc_mentioned(passage: Passage, index: int) -> str:
    """Return the doc that the sentence last names before `index`, for a `§` there to be sought in.

    That is a file name like `guide.md`, or else one in capitals like `USER_GUIDE`, or else "".
    """
    before = passage.text[max(0, index - _SENTENCE_REACH) : index]
    sentence = re.split(r"[.!?]\s", before)[-1]
    names = []
    if re.search(DOC_SUFFIX, sentence):
        names = re.findall(rf"(?<![\w./-])[\w./-]+{DOC_SUFFIX}", sentence)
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

    A lone capital, as in `§N` or `§A.1`, is not. In a doc, an id must be in lower case and have a
    `-` or `/`. In a source comment (`comment`), a single word such as `§timers` counts too.
    """
    if re.match(r"[A-Z](?:[./-]|\Z)", name):
        return False
    is_compound = "-" in name or "/" in name
    if comment:
        return is_compound or name[0].isascii()
    return is_compound and name == name.lower()


def _cited_ids(prose: str, citation: re.Match[str]) -> list[_CitedId]:
    """Return each id in the citation that a match starts: `§2`, `§2-4`, `§2.1/2.3` or `§§2, 4`.

    A range gives only its two ends. Spans index `prose`, and the first one includes the `§`.
    """
    # A name, unlike a number, is never a range. In a comment it may wrap over lines.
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
        # The `3` of `§2.1–3` is short for 2.3, and must not be taken for section 3.
        if not is_plural and match["number"].count(".") < previous["number"].count("."):
            break
        cited_ids += _split_range(match["number"], match.start("number"))
        previous = match
    return cited_ids


def _split_range(number: str, start: int) -> list[_CitedId]:
    """Split the number after a `§` into ids: two for `2-4` or `2.1/2.3`, and one for `2.1`.

    `start` is the number's index in its passage, from which each id gets its span.
    """
    as_one_id = [_CitedId(number, start, start + len(number))]
    if not re.fullmatch(rf"{_DOTTED}(?:(?:--?|/){_DOTTED})+", number):
        return as_one_id
    ids = []
    for piece in re.finditer(_DOTTED, number):
        ids.append(_CitedId(piece[0], start + piece.start(), start + piece.end()))
    first, second = ids[0].text, ids[1].text
    # `1/2` and `2.1/2.1.3` are full ids: a parent, then its child.
    if "-" not in number and ("." not in first or second.startswith(first + ".")):
        return as_one_id
    if "." in first:
        # The `3` of `2.1-3` is short for 2.3, and must not be taken for section 3.
        return [piece for piece in ids if "." in piece.text]
    return ids


def _linked_at(passage: Passage, index: int) -> _Qualifier | None:
    """Return the doc that the text at `index` links to, if it is a link."""
    if link := passage.link_at(index):
        return _link_qualifier(link.destination)
    return None


def _link_qualifier(destination: str) -> _Qualifier:
    """Return a link's destination as the doc of a `§` citation, or `_FOREIGN` if it is a URL."""
    if is_local(destination):
        return _Qualifier(destination, LINKED)
    return _FOREIGN


def _named_before(passage: Passage, index: int, syntax: Syntax) -> _Qualifier:
    """Return the link or word before the `§` at `index`, which may name the doc that it is in.

    For `guide.md §2` that is `guide.md`, as `NAMED`, and for `guide.md (§2)` the same as `NEAR`.
    The result is `_FOREIGN` after an outside standard or a URL, and empty if no word precedes.
    """
    start = max(0, index - _LOOK_BEHIND)
    before = passage.text[start:index]
    if _standard_before(syntax).search(before):
        return _FOREIGN
    up_to_name = before.rstrip().rstrip("(").rstrip().rstrip(",:")
    # No bracket, comma or colon stands between the name and the `§`.
    is_adjacent = not before[len(up_to_name) :].strip()
    up_to_name = up_to_name.removesuffix("#").removesuffix("'s").removesuffix("’s")
    if not up_to_name:
        return _Qualifier()
    link = passage.link_at(start + len(up_to_name) - 1)
    if link and is_adjacent:
        return _link_qualifier(link.destination)
    if link and is_local(link.destination):
        return _Qualifier(link.destination, NEAR)
    if is_adjacent and re.search(r"://\S*\Z", up_to_name):
        return _FOREIGN
    word = _last_word(up_to_name)
    if not word:
        return _Qualifier()
    # Once `RFC 793` has been named, `the RFC §3` is that one.
    if word in ("RFC", "ISO", "IEC", "IEEE", "PEP") and re.search(rf"\b{word}[ -]?[0-9]", before):
        return _FOREIGN
    naming: Naming = NAMED if is_adjacent else NEAR
    return _Qualifier(nfc(word), naming)


def _last_word(text: str) -> str:
    """Return the word or path that a text ends with, if any."""
    # Matching the reversed text takes one try, where a search would try every position.
    if backwards := re.match(r"\w[\w%./\u0300-\u036f-]*", text[::-1]):
        return backwards[0][::-1]
    return ""


def _named_after(passage: Passage, index: int, syntax: Syntax) -> _Qualifier | None:
    """Return the doc in `§2 of guide.md`, where the id ends at `index`, or None if none is named.

    For an outside document, as in `§2 of RFC 793`, the result is `_FOREIGN`.
    """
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


def names_a_standard(text: str) -> bool:
    """Say whether a text names an outside document, such as `RFC 793` or `GDPR`."""
    return bool(re.search(WORD_START + _standard_pattern(Syntax()), text))


@cache
def _standard_before(syntax: Syntax) -> re.Pattern[str]:
    """Return a pattern for an outside document's name at the end of a text."""
    return re.compile(WORD_START + _standard_pattern(syntax) + _AFTER_STANDARD)


def _standard_pattern(syntax: Syntax) -> str:
    """Return a regex for a document whose `§` is not checked, such as `RFC 793` or `GDPR`."""
    # The sections of decision records are not checked either, even the project's own. So `ADR 7 §2`
    # is skipped, as is the same with the prefix that `[decisions]` sets.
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
