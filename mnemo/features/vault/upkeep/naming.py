"""The names that presets give to pages and days."""

import re
from functools import lru_cache
from unicodedata import category

from mnemo.features.vault.layout import casefold_nfc

DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
DAY_LENGTH = len("YYYY-MM-DD")
# The signs of `C++`, but not that of `a+b`.
_TRAILING_PLUS = r"(?<=[\w+])\+(?!\w)"
# The sign of `C#`, but not that of `issue#` or `a#b`.
_TRAILING_SHARP = r"(?<=\b\w)#(?!\w)"
# Unicode's letters, marks and numbers.
_WORD_CATEGORIES = "LMN"


@lru_cache(maxsize=1024)
def slug(text: str) -> str:
    """Return the text's words in lower case, joined by hyphens: `Ada's Kiln` gives `adas-kiln`.

    `C++` gives `c-plus-plus` and `C#` gives `c-sharp`, so that neither collides with `C`.
    """
    text = casefold_nfc(text).replace("'", "").replace("’", "")
    text = re.sub(_TRAILING_PLUS, " plus", text)
    text = re.sub(_TRAILING_SHARP, " sharp", text)
    spaced = []
    for character in text:
        if category(character)[0] in _WORD_CATEGORIES:
            spaced.append(character)
        else:
            spaced.append(" ")
    return "-".join("".join(spaced).split())


def words_of(text: str) -> list[str]:
    """Return the words of the text's slug. A text with none gives one empty word."""
    return slug(text).split("-")


def first_day_in(text: str) -> str:
    """Return the first `YYYY-MM-DD` in the text, or an empty string."""
    if match := re.search(DAY, text):
        return match[0]
    return ""
