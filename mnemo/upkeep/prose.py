"""Making an agent's words safe to place in a page."""

import re
from collections.abc import Iterable

from mnemo.extract.blocks import PARAGRAPH, read_blocks
from mnemo.extract.wikilinks import WIKILINK_PATTERN, Markup, split_wikilink
from mnemo.model import paths
from mnemo.model.text import nfc
from mnemo.model.wording import shorten

_BLOCK_OPENER = (
    r"\A(?=#{1,6}(?: |\Z)|[-+*](?: |\Z)|[-=_* ]{3,}\Z|>|\||```|~~~|\$\$|\[!|\[[^\]]*\]:)"
)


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


def unlinked(text: str) -> str:
    def shown(match: re.Match[str]) -> str:
        target, words = split_wikilink(match[1])
        return words or paths.name(target.partition("#")[0]) or target

    return re.sub(WIKILINK_PATTERN, shown, text)


def title(text: str) -> str:
    """A name, with nothing in it that links."""
    return " ".join(nfc(text).replace("[", " ").replace("]", " ").split())


def label(text: str) -> str:
    """The words shown for a link."""
    return line(title(text).replace("|", " ").replace("`", "")).removeprefix("\\")


def lead(utf8: bytes) -> str:
    """A note's first sentence, as plain text."""
    blocks = read_blocks(Markup(utf8).utf8)
    prose = (each for each in blocks if each.kind == PARAGRAPH and not (each.quoted or each.items))
    text = next((found for b in prose if (found := re.sub("%%+", "", b.text).strip())), "")
    sentence = re.split(r"(?<=[.!?。])\s", " ".join(unlinked(text).split()), maxsplit=1)[0]
    return line(shorten(title(sentence), 160))


def gist(text: str) -> str:
    """What is left of a statement without its case, punctuation and links."""
    return " ".join(re.findall(r"[\w+#]+", unlinked(text).casefold()))


def not_among(new: Iterable[str], present: Iterable[str]) -> list[str]:
    known = {"", *map(gist, present)}
    return list({gist(line): line for line in new if gist(line) not in known}.values())
