"""Where the parts of a reference are written. It is worked out only for those to be rewritten."""

import re

from mnemo.core.model.facts import Mark
from mnemo.core.model.refs import Ref
from mnemo.core.model.spans import Span
from mnemo.core.model.text import nfc
from mnemo.formats.markdown.parser import fold_label, link_definitions

# How far back, in bytes, a sentence may name a doc.
_REACH = 2000
# A word or path that is not part of a longer one.
_WORD = rb"(?<![\w./-])(%s)(?![\w/-]|\.\w)"
# An address with only backticks or spaces around it, or with a suffix such as `:12`.
_BARE_ADDRESS = rb"[`\s]*(%s)(?:[`\s]*|`?:.*)"
# The target in `[[target]]` or `![[target|shown]]`.
_WIKILINK_TARGET = rb"!?\[\[\s*([^|]*?)\s*(?:\\?\|.*)?\]\]"
# The words in `[words](address)` or `[words][label]`, and not in `[words][]`.
_LINK_WORDS = rb"!?\[([^\[\]]*)\](?:\(|\[(?!\]))"
# ` of the `, which may wrap onto the next line of a comment.
_OF_THE = rb"[\s#/*]+of[\s#/*]+(?:the\s+)?[`*_]*"


def address_span(utf8: bytes, ref: Ref) -> Span | None:
    """Return the byte span of a reference's address, so that a repair can replace just that.

    For `[text][label]` it is in the `[label]: address` line. The result is None if the address is
    not found, as when it is written with escapes that are not understood.
    """
    start, end = ref.start, ref.end
    address = _address_pattern(ref.text)
    if bare := re.compile(_BARE_ADDRESS % address).fullmatch(utf8, start, end):
        return bare.span(1)
    if wikilink := re.compile(_WIKILINK_TARGET).fullmatch(utf8, start, end):
        # YAML doubles an apostrophe inside single quotes.
        target = nfc(wikilink[1].decode()).replace("''", "'")
        return wikilink.span(1) if target == ref.text else None
    opener = rb"\]\("
    # A link that ends in `]` has a label, and its address is in that label's definition.
    if utf8[end - 1 : end] == b"]":
        definition = _definition_of(utf8, ref)
        if definition is None:
            return None
        opener, start, end = rb"\]:", definition.start, definition.end
    destination = re.compile(rb"%s[\s>]*<?(%s)" % (opener, address))
    # The last match, since the link's text may hold an image with the same address.
    return _last_match_span(destination, utf8, start, end)


def _address_pattern(address: str) -> bytes:
    """Return a pattern for an address, in which `&` may be `&amp;` and a parenthesis escaped."""
    pattern = re.escape(address.encode()).replace(b"\\&", b"&(?:amp;)?")
    return re.sub(rb"\\([()])", rb"\\\\?\\\1", pattern)


def _definition_of(utf8: bytes, ref: Ref) -> Mark | None:
    """Return the `[label]: address` line of a link like `[text][label]`, by label or address."""
    bracketed = re.findall(rb"\[([^\[\]]+)\]", utf8[ref.start : ref.end])
    label = fold_label(bracketed[-1].decode()) if bracketed else ""
    definitions = link_definitions(utf8)
    if label in definitions:
        return definitions[label]
    for definition in definitions.values():
        if definition.text == ref.text:
            return definition
    return None


def _last_match_span(pattern: re.Pattern[bytes], utf8: bytes, start: int, end: int) -> Span | None:
    """Return the span of the first group in the pattern's last match, if it has a match."""
    span = None
    for match in pattern.finditer(utf8, start, end):
        span = match.span(1)
    return span


def link_text_span(utf8: bytes, ref: Ref) -> Span | None:
    """Return the span of the `words` in `[words](address)` or `[words][label]`, or None.

    In `[words][]` and `[words]` they are also the label, so rewriting them would break the link.
    """
    label = re.compile(_LINK_WORDS).match(utf8, ref.start, ref.end)
    return label.span(1) if label else None


def word_span(utf8: bytes, within: Span, word: str) -> Span | None:
    """Return where a word or path first stands by itself in a span."""
    match = re.compile(_WORD % re.escape(word.encode())).search(utf8, *within)
    return match.span(1) if match else None


def id_span(utf8: bytes, ref: Ref) -> Span | None:
    """Return the span of the id that ends a citation, such as the `2.1` of `§2.1`, to rewrite it.

    The result is None if markup splits the id.
    """
    written = utf8[ref.start : ref.end].decode()
    # The id is normalised, so its length does not tell how long it is as written.
    for index in reversed(range(len(written))):
        tail = written[index:]
        if nfc(tail) == ref.text:
            return ref.end - len(tail.encode()), ref.end
    return None


def qualifier_span(utf8: bytes, ref: Ref, name: str) -> Span | None:
    """Return the span of `name`, the doc that a `§` citation is in, so that a move can rewrite it.

    It follows the citation, as in `§2 of guide.md`, or else is its last occurrence before it.
    """
    if not name:
        return None
    word = _WORD % re.escape(name.encode())
    if after := re.compile(_OF_THE + word).match(utf8, ref.end):
        return after.span(1)
    return _last_match_span(re.compile(word), utf8, max(0, ref.start - _REACH), ref.start)
