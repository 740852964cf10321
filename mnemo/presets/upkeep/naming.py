"""The names that presets give to pages and days."""

import re
from unicodedata import category

from mnemo.index.layout import fold

DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"


def slug(text: str) -> str:
    """Lower case with hyphens. `C`, `C++` and `C#` stay apart."""
    text = re.sub(r"(?<=[\w+])\+(?!\w)", " plus", fold(text).replace("'", "").replace("’", ""))
    text = re.sub(r"(?<=\b\w)#(?!\w)", " sharp", text)
    return "-".join("".join(c if category(c)[0] in "LMN" else " " for c in text).split())


def words_of(text: str) -> list[str]:
    return slug(text).split("-")
