"""Terminal colours, without loading click, which is a fifth of the hook's time."""

import re

_COLOUR_CODES = {"red": "31", "green": "32", "yellow": "33", "blue": "34", "cyan": "36"}
_BOLD = "\x1b[1m"
_RESET = "\x1b[0m"
_ESCAPE_SEQUENCE = r"\x1b\[[;?0-9]*[a-zA-Z]"


def styled(text: str, fg: str = "", *, bold: bool = False) -> str:
    """Wrap `text` in the codes that show it in the colour `fg`, in bold, or both."""
    opening = ""
    if fg:
        opening += f"\x1b[{_COLOUR_CODES[fg]}m"
    if bold:
        opening += _BOLD
    return opening + text + _RESET


def unstyled(text: str) -> str:
    """Return `text` without its terminal codes."""
    return re.sub(_ESCAPE_SEQUENCE, "", text)
