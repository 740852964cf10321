"""Keeping a title or other name whole, as in `Fix arr[0]`, without letting it become a link."""

import re

from mnemo.core.model.text import nfc
from mnemo.features.vault.upkeep import prose

# A code span, or else the second sign of `[[`, `[^`, `](` or `][`.
_CODE_OR_LINK_SIGN = re.compile(r"(?P<code>`[^`]+`)|(?<=\[)[\[^]|(?<=\])[(\[]")
_WHOLE_LINK = re.compile(r"!?\[(?:\[.*\]\]|.*\]\(.*\))")


def one_line(name: str) -> str:
    """Return a name on one line, without control characters."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", nfc(name)).split())


def in_markdown(name: str) -> str:
    """Return a name as a line of Markdown that shows all its brackets, and links nowhere."""
    line = prose.escaped_line(one_line(name))
    return _CODE_OR_LINK_SIGN.sub(lambda sign: sign["code"] or f"\\{sign[0]}", line)


def in_field(name: str) -> str:
    """Return a name for front matter, where only a value that is all one link would link."""
    line = one_line(name)
    return prose.title(line) if _WHOLE_LINK.fullmatch(line) else line


def in_logged_field(name: str) -> str:
    """Return a value for a field that the Session Log repeats, where any link in it would link."""
    line = one_line(name)
    return prose.title(line) if "[[" in line or "](" in line else line
