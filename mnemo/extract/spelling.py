"""Where the parts of a reference are written. It is worked out only for those to be rewritten."""

import re

from mnemo.extract.formats.markdown.parser import fold_label, link_definitions
from mnemo.model.refs import Ref
from mnemo.model.text import nfc

Span = tuple[int, int]
# How far back, in bytes, a sentence may name a doc.
_REACH = 2000
_WORD = rb"(?<![\w./-])(%s)(?![\w/-]|\.\w)"


def address_span(utf8: bytes, ref: Ref) -> Span | None:
    """In the reference itself, or in the definition of its label. None if it has escapes."""
    start, end = ref.start, ref.end
    spelling = re.escape(ref.text.encode()).replace(b"\\&", b"&(?:amp;)?")
    spelling = re.sub(rb"\\([()])", rb"\\\\?\\\1", spelling)
    if whole := re.compile(rb"[`\s]*(%s)(?:[`\s]*|`?:.*)" % spelling).fullmatch(utf8, start, end):
        return whole.span(1)
    wikilink = re.compile(rb"!?\[\[\s*([^|]*?)\s*(?:\\?\|.*)?\]\]").fullmatch(utf8, start, end)
    if wikilink:
        is_same = nfc(wikilink[1].decode()).replace("''", "'") == ref.text
        return wikilink.span(1) if is_same else None
    opener = rb"\]\("
    if utf8[end - 1 : end] == b"]":
        label = re.findall(rb"\[([^\[\]]+)\]", utf8[start:end])[-1:] or [b""]
        definitions = link_definitions(utf8)
        named = definitions.get(fold_label(label[0].decode()))
        found = named or next((d for d in definitions.values() if d.text == ref.text), None)
        if found is None:
            return None
        opener, start, end = rb"\]:", found.start, found.end
    matches = list(re.compile(rb"%s[\s>]*<?(%s)" % (opener, spelling)).finditer(utf8, start, end))
    return matches[-1].span(1) if matches else None


def label_span(utf8: bytes, ref: Ref) -> Span | None:
    """The words that a Markdown link shows, unless they are also the name of its definition."""
    label = re.compile(rb"!?\[([^\[\]]*)\](?:\(|\[(?!\]))").match(utf8, ref.start, ref.end)
    return label.span(1) if label else None


def word_span(utf8: bytes, within: Span, word: str) -> Span | None:
    match = re.compile(_WORD % re.escape(word.encode())).search(utf8, *within)
    return match.span(1) if match else None


def id_span(utf8: bytes, ref: Ref) -> Span | None:
    """The id that ends the reference. None if it has markup inside it."""
    written = utf8[ref.start : ref.end].decode()
    tails = (written[index:] for index in reversed(range(len(written))))
    tail = next((each for each in tails if nfc(each) == ref.text), None)
    return None if tail is None else (ref.end - len(tail.encode()), ref.end)


def qualifier_span(utf8: bytes, ref: Ref, name: str) -> Span | None:
    """The doc's name in `§2 of guide.md`, or else the last before the reference."""
    word = _WORD % (re.escape(name.encode()) or b"(?!)")
    after = re.compile(rb"[\s#/*]+of[\s#/*]+(?:the\s+)?[`*_]*" + word).match(utf8, ref.end)
    before = list(re.compile(word).finditer(utf8, max(0, ref.start - _REACH), ref.start))
    return next((match.span(1) for match in (after, *before[-1:]) if match), None)
