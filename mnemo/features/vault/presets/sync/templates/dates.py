"""Writing a time in a format of Moment.js, as Obsidian's templates ask for it."""

import re
from datetime import datetime

from mnemo.features.vault.upkeep.naming import DAY_LENGTH

# Each token as a format string for `time`.
_DAY_TOKENS = {
    "YYYY": "{time:%Y}",
    "YY": "{time:%y}",
    "MMMM": "{time:%B}",
    "MMM": "{time:%b}",
    "MM": "{time:%m}",
    "M": "{time.month}",
    "DD": "{time:%d}",
    "Do": "{time.day}{ordinal}",
    "D": "{time.day}",
    "dddd": "{time:%A}",
    "ddd": "{time:%a}",
    "Q": "{quarter}",
    "GGGG": "{time:%G}",
    "WW": "{time:%V}",
    "L": "{time:%m/%d/%Y}",
    "LL": "{time:%B} {time.day}, {time:%Y}",
    "ll": "{time:%b} {time.day}, {time:%Y}",
}
_CLOCK_TOKENS = {
    "HH": "{time:%H}",
    "H": "{time.hour}",
    "hh": "{time:%I}",
    "h": "{hour}",
    "mm": "{time:%M}",
    "m": "{time.minute}",
    "ss": "{time:%S}",
    "s": "{time.second}",
    "A": "{time:%p}",
    "a": "{half}",
    "LT": "{hour}:{time:%M %p}",
    "LLL": "{time:%B} {time.day}, {time:%Y} {hour}:{time:%M %p}",
}
# Literal text in brackets, `Do`, `LT`, a run of one letter, or any other character.
_PIECE = re.compile(r"\[(?P<literal>[^\]]*)\]|Do|LT|([A-Za-z])\2*|.")
_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def formatted(iso_time: str, date_format: str) -> str:
    """Return a time in a format such as `YYYY-MM-DD`, or "" if any part of that is not known."""
    time = datetime.fromisoformat(iso_time)
    tokens = _DAY_TOKENS
    if len(iso_time) > DAY_LENGTH:
        tokens = _DAY_TOKENS | _CLOCK_TOKENS
    values = {
        "time": time,
        "ordinal": _ORDINALS.get(time.day, "th"),
        "quarter": (time.month + 2) // 3,
        "hour": time.hour % 12 or 12,
        "half": "am" if time.hour < 12 else "pm",
    }
    text = ""
    for piece in _PIECE.finditer(date_format):
        if piece["literal"] is not None:
            text += piece["literal"]
        elif piece[0] in tokens:
            text += tokens[piece[0]].format_map(values)
        elif piece[0].isalpha() and piece[0].isascii() and piece[0] != "T":
            return ""
        else:
            text += piece[0]
    return text
