"""Making an agent's words safe to place in a page."""

import re
from collections.abc import Iterable

from mnemo.extract.formats.markdown.blocks import PARAGRAPH, read_blocks
from mnemo.extract.formats.obsidian.wikilinks import (
    WIKILINK_PATTERN,
    split_wikilink,
    without_comments,
)
from mnemo.model import paths
from mnemo.model.text import nfc
from mnemo.model.wording import shorten

_BLOCK_OPENER = (
    r"\A(?=#{1,6}(?: |\Z)|[-+*](?: |\Z)|[-=_* ]{3,}\Z|>|\||```|~~~|\$\$|\[!|\[[^\]]*\]:)"
)
_ABBREVIATED = (
    r"\b(?:(?:[A-Za-z]\.)+[A-Za-z]|vs|cf|approx|incl|Mrs?|Ms|Dr|Prof|St|Fig|No|[A-Z])\.\Z"
)
_ROW = re.compile(r"( {0,8}(?:[-*+]|[0-9]+[.)]) |\| ?)(.*)")


def line(text: str) -> str:
    """One line that can open no block and hide nothing after it. Links and emphasis stay."""
    words = "".join(
        c for c in " ".join(nfc(text).split()) if c.isprintable() or c in "\u200c\u200d"
    )
    parts = re.split(r"(`[^`]+`)", words)
    parts[::2] = (re.sub(r"<(?=[A-Za-z/!?])(?!https?:)|(?<=%)%", r"\\\g<0>", p) for p in parts[::2])
    return re.sub(_BLOCK_OPENER, r"\\", "".join(parts))


def paragraphs(text: str) -> list[str]:
    return [found for part in re.split(r"\n\s*\n", text) if (found := line(part))]


def blocks(text: str) -> list[str]:
    """Paragraphs, but a list, a table or a closed code block keeps its lines."""
    text, found = text.replace("\r\n", "\n"), list[str]()
    for index, part in enumerate(re.split(r"(?m)(^```[^`\n]*\n(?:(?! {0,3}```).*\n)*```$)", text)):
        found += [part] if index % 2 else map(_block, re.split(r"\n\s*\n", part))
    return list(filter(None, found))


def _block(text: str) -> str:
    rows = [_ROW.fullmatch(each) for each in text.strip("\n").split("\n")]
    if not all(row and line(row[2]) for row in rows):
        return line(text)
    return "\n".join(row[1] + line(row[2]) for row in rows if row)


def unlinked(text: str) -> str:
    def shown(match: re.Match[str]) -> str:
        target, words = split_wikilink(match[1])
        return words or paths.name(target.partition("#")[0]) or target

    return re.sub(WIKILINK_PATTERN, shown, text)


def title(text: str) -> str:
    """A name, with nothing in it that links."""
    return " ".join(re.sub(r"[\[\]\x00-\x1f\x7f]", " ", nfc(text)).split())


def label(text: str) -> str:
    """The words shown for a link."""
    return line(title(text).replace("|", " ").replace("`", "")).removeprefix("\\")


def code(text: str) -> str:
    return f"`{title(text).replace('`', '')}`"


def lead(utf8: bytes) -> str:
    """A note's first sentence, as plain text."""
    blocks = read_blocks(without_comments(utf8))
    prose = (each for each in blocks if each.kind == PARAGRAPH and not (each.quoted or each.items))
    text = next((found for b in prose if (found := re.sub("%%+", "", b.text).strip())), "")
    return line(shorten(title(sentences(unlinked(text))[0]), 160))


def sentences(text: str) -> list[str]:
    """A full stop ends none after an abbreviation or an initial, or before lower case."""
    found: list[str] = []
    for part in re.split(r"(?<=[.!?。])\s", " ".join(text.split())):
        if found and (re.search(_ABBREVIATED, found[-1]) or re.match(r"[a-z]+\b(?![-.])", part)):
            found[-1] += f" {part}"
        else:
            found.append(part)
    return found


def gist(text: str) -> str:
    """A statement without its case, emphasis, links, bullet and full stop."""
    words = re.sub(r"[*`\\]", "", unlinked(text).casefold()).split()
    return " ".join(words).removeprefix("- ").rstrip(".!。")


def not_among(new: Iterable[str], present: Iterable[str]) -> list[str]:
    known = {"", *map(gist, present)}
    fresh = (block for block in new if not known.issuperset(map(gist, block.split("\n"))))
    return list({gist(block): block for block in fresh}.values())
