"""Making an agent's words safe to place in a page."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from mnemo.core.model import paths
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import shorten
from mnemo.formats.markdown.blocks import PARAGRAPH, read_blocks
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN, split_wikilink, without_comments

# The place before what would start a block: a heading, a bullet, a rule, a quote, a table's row,
# a fence, mathematics, a callout, or a definition such as `[a]: b`.
_BEFORE_BLOCK_OPENER = (
    r"\A(?=#{1,6}(?: |\Z)|[-+*](?: |\Z)|[-=_* ]{3,}\Z|>|\||```|~~~|\$\$|\[!|\[[^\]]*\]:)"
)
# What could hide the text after it: the `<` of HTML, but not of `<https://...>`, and the second
# sign of Obsidian's `%%`.
_HIDING_CHARACTER = r"<(?=[A-Za-z/!?])(?!https?:)|(?<=%)%"
# They are not printable, but Persian, Indic scripts and emoji need them.
_JOINERS = "\u200c\u200d"
_CODE_SPAN = r"(`[^`]+`)"
_CLOSED_CODE_BLOCK = r"(?m)(^```[^`\n]*\n(?:(?! {0,3}```).*\n)*```$)"
_BLANK_LINE = r"\n\s*\n"
# A list's item or a table's row: `- words`, `1. words` or `| words`.
_ROW = re.compile(r"(?P<marker> {0,8}(?:[-*+]|[0-9]+[.)]) |\| ?)(?P<words>.*)")
_BRACKET_OR_CONTROL = r"[\[\]\x00-\x1f\x7f]"
_CONTROL = r"[\x00-\x1f\x7f]"
_SPACE_AFTER_STOP = r"(?<=[.!?。])\s"
# A text that ends with an abbreviation or an initial: `e.g.`, `Dr.` or `J.`.
_ENDS_ABBREVIATED = (
    r"\b(?:(?:[A-Za-z]\.)+[A-Za-z]|vs|cf|approx|incl|Mrs?|Ms|Dr|Prof|St|Fig|No|[A-Z])\.\Z"
)
# A word in lower case, but not a name such as `node.js` or `pre-commit`, which can open a sentence.
_LOWER_CASE_WORD = r"[a-z]+\b(?![-.])"
# A character of private use.
_DOLLAR_STAND_IN = "\ue000"
_MAX_LEAD_LENGTH = 160


@lru_cache(maxsize=1024)
def escaped_line(text: str) -> str:
    """Return the text as one line of Markdown that opens no block and hides nothing after it.

    Links, emphasis and code stay. `# a <b>` gets a backslash before its `#` and its `<`.
    """
    one_line = " ".join(nfc(text).split())
    printable = one_line
    if not one_line.isprintable():
        printable = "".join(char for char in one_line if char.isprintable() or char in _JOINERS)
    escaped = ""
    for part, is_code in _split_out(_CODE_SPAN, printable):
        if is_code:
            escaped += part
        else:
            escaped += re.sub(_HIDING_CHARACTER, r"\\\g<0>", part)
    return re.sub(_BEFORE_BLOCK_OPENER, r"\\", escaped)


def _split_out(pattern: str, text: str) -> Iterator[tuple[str, bool]]:
    """Split a text at the matches of `pattern`. Yield each piece, and whether it is a match.

    `pattern` must be one capturing group, so that `re.split` keeps the matches at odd indexes.
    """
    for index, part in enumerate(re.split(pattern, text)):
        yield part, index % 2 == 1


def paragraphs(text: str) -> list[str]:
    """Split a text at its blank lines, and return each paragraph as one escaped Markdown line."""
    safe_lines = map(escaped_line, re.split(_BLANK_LINE, text))
    return list(filter(None, safe_lines))


def blocks(text: str) -> list[str]:
    """Split an agent's text into Markdown blocks that cannot disturb the page they are put in.

    A paragraph becomes one escaped line. A list, a table or a closed code block keeps its lines.
    """
    safe_blocks = []
    for part, is_code in _split_out(_CLOSED_CODE_BLOCK, text.replace("\r\n", "\n")):
        if is_code:
            safe_blocks.append(part)
        else:
            safe_blocks.extend(map(_safe_block, re.split(_BLANK_LINE, part)))
    return list(filter(None, safe_blocks))


def _safe_block(text: str) -> str:
    """Escape a block of an agent's Markdown, so that it cannot open a heading or hide later text.

    A list or a table keeps its rows and their markers. Any other text is joined into one line.
    """
    rows = []
    for written in text.strip("\n").split("\n"):
        row = _ROW.fullmatch(written)
        if row is None or not escaped_line(row["words"]):
            return escaped_line(text)
        rows.append(row["marker"] + escaped_line(row["words"]))
    return "\n".join(rows)


def unlinked(text: str) -> str:
    """Replace each wikilink by the words that it shows: `[[kilns/gas#Use]]` gives `gas`."""

    def shown(match: re.Match[str]) -> str:
        target, words = split_wikilink(match[1])
        if words:
            return words
        # A link such as `[[#Use]]` names no file.
        return paths.name(target.partition("#")[0]) or target

    return re.sub(WIKILINK_PATTERN, shown, text)


def title(text: str) -> str:
    """Return a name on one line, without control characters or the brackets that would link."""
    return " ".join(re.sub(_BRACKET_OR_CONTROL, " ", nfc(text)).split())


@lru_cache(maxsize=1024)
def label(text: str) -> str:
    """Return the text in a form that is safe as the shown words of a link."""
    words = title(text).replace("|", " ").replace("`", "")
    # A label never starts a line, so it needs no escape against opening a block.
    return escaped_line(words).removeprefix("\\")


def code(text: str) -> str:
    """Return a name as a code span that nothing in the name can close."""
    name = " ".join(re.sub(_CONTROL, " ", nfc(text)).split())
    if "`" not in name:
        return f"`{name}`"
    fence = max(re.findall("`+", name), key=len) + "`"
    return f"{fence} {name} {fence}"


def first_sentence_of(utf8: bytes, is_prose: Callable[[str], bool] = bool) -> str:
    """Return a note's first sentence as its summary: one escaped line, unlinked and shortened.

    It comes from the first paragraph that `is_prose` accepts.
    """
    paragraph = next(filter(is_prose, _plain_paragraphs(utf8)), "")
    first_sentence = sentences(unlinked(paragraph))[0]
    return escaped_line(shorten(title(first_sentence), _MAX_LEAD_LENGTH))


def _plain_paragraphs(utf8: bytes) -> Iterator[str]:
    """Yield the text of a note's paragraphs outside quotes, lists and comments."""
    # The parser would take two prices for mathematics, and drop their signs.
    with_stand_ins = re.sub(rb"(?<!\$)\$(?!\$)", _DOLLAR_STAND_IN.encode(), without_comments(utf8))
    for block in read_blocks(with_stand_ins):
        if block.kind == PARAGRAPH and not block.quoted and not block.enclosing_items:
            # `without_comments` keeps offsets by overwriting each comment with `%` signs.
            yield re.sub("%%+", "", block.text).strip().replace(_DOLLAR_STAND_IN, "$")


def sentences(text: str) -> list[str]:
    """Split a text into sentences. There is always one, which may be empty.

    A full stop does not end a sentence after an abbreviation or an initial, such as `e.g.` or
    `J.`, or before a word in lower case.
    """
    first, *parts = re.split(_SPACE_AFTER_STOP, " ".join(text.split()))
    joined = [first]
    for part in parts:
        if re.search(_ENDS_ABBREVIATED, joined[-1]) or re.match(_LOWER_CASE_WORD, part):
            joined[-1] += f" {part}"
        else:
            joined.append(part)
    return joined


def comparable_text(text: str) -> str:
    """Normalise a line, to tell if two say the same: `- Use **[[Gas]]**.` gives `use gas`.

    It loses its case, emphasis, links, bullet and full stop.
    """
    words = re.sub(r"[*`\\]", "", unlinked(text).casefold()).split()
    return " ".join(words).removeprefix("- ").rstrip(".!。")


def new_blocks(new: Iterable[str], present: Iterable[str]) -> list[str]:
    """Return the Markdown blocks of `new` that would add something to the lines `present`.

    A block does if any line of it is not there yet, ignoring case and markup. Repeats are dropped.
    """
    known = {"", *map(comparable_text, present)}
    fresh = {}
    for block in new:
        if not known.issuperset(map(comparable_text, block.split("\n"))):
            fresh[comparable_text(block)] = block
    return list(fresh.values())
