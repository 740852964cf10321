"""The ids that Asciidoctor makes of section titles."""

import re
import unicodedata
from collections.abc import Container
from typing import NamedTuple

# Stands in a title for markup whose text is not known, as an attribute with no value does.
_UNKNOWN_TEXT = "{_}"
# `+a+`, `++a++` or `pass:[a]`, whose content is shown as it is.
_PASSTHROUGH = r"(?<!\w)\+{1,3}([^+]++)\+{1,3}(?!\w)|pass:[a-z,]{0,40}+\[([^\[\]]*+)\]"
# What shows no words: an anchor, an image, a hidden index term, or a role such as `[.red]`.
_WORDLESS = (
    r"\[\[[^\[\]]*+\]\]|(?:anchor|image):[^\s\[]{1,300}+\[[^\[\]]*+\]|\(\(\([^()]*+\)\)\)"
    r"|\[[\w.#-]++\](?=[#*_`])"
)
# A link or a cross reference with words of its own.
_LABELLED = r"(?:link:|xref:|https?://)[^\s\[]{1,300}+\[([^\[\]]++)\]|<<[^,<>]++, *+([^<>]++)>>"
_OTHER_MACRO = r"\b[a-z]++:[^\s\[]{0,300}+\[[^\[\]]*+\]|<<[^<>]++>>"
_EMPHASIS = r"__((?:[^_]|_(?!_))++)__|(?<![\w;:}])_(?=\S)((?:[^_]|(?<=\w)_(?=\w))++)(?<=\S)_(?!\w)"
# What becomes an entity, such as a dash or an arrow, and is then dropped.
_REPLACED = r"\((?:C|R|TM)\)|(?:\A| )--(?: |\Z)|(?<=\w)--(?=\w)|\.\.\.|->|<-|&#?\w{2,8};"


class IdStyle(NamedTuple):
    """The values of the attributes `idprefix` and `idseparator`."""

    prefix: str = "_"
    separator: str = "_"


# GitHub sets these, whatever the doc says.
ON_GITHUB = IdStyle("", "-")


def shown_words(title: str) -> str:
    """Return a title's text without its markup. `{_}` stands for what only a build would show."""
    words = ""
    for index, part in enumerate(re.split(_PASSTHROUGH, title)):
        # `split` gives the text between passthroughs, and then each of the two groups.
        if index % 3 == 0:
            words += _without_markup(part)
        elif part:
            words += part
    return words


def _without_markup(text: str) -> str:
    text = re.sub(_WORDLESS, "", text)
    text = re.sub(_LABELLED, r"\1\2", text)
    text = re.sub(_OTHER_MACRO, _UNKNOWN_TEXT, text)
    return re.sub(_EMPHASIS, r"\1\2", text)


def id_words(title: str) -> str:
    """Return what an id keeps of a title: `Q & A (new)` gives `q  a new`."""
    kept = re.sub(_REPLACED, "", shown_words(title)).lower()
    return re.sub(r"[^\w .-]", _if_mark, kept)


def _if_mark(sign: re.Match[str]) -> str:
    """Keep a combining mark, which Ruby counts as part of a word and Python does not."""
    return sign[0] if unicodedata.category(sign[0]).startswith("M") else ""


class SectionIds:
    """Makes the ids of one document's sections, and numbers those that repeat."""

    def __init__(self, taken: Container[str] = ()) -> None:
        self._taken = taken
        self.made: set[str] = set()
        self._last_number: dict[str, int] = {}

    def make(self, words: str, style: IdStyle) -> str:
        """Return the next id for a title's `id_words`: `_warm_up`, and then `_warm_up_2`."""
        separator = style.separator[:1]
        base = name = _joined(words, style.prefix, separator)
        while name in self.made or name in self._taken:
            self._last_number[base] = self._last_number.get(base, 1) + 1
            name = f"{base}{separator}{self._last_number[base]}"
        self.made.add(name)
        return name


def _joined(words: str, prefix: str, separator: str) -> str:
    if not separator:
        return (prefix + words).replace(" ", "")
    parts = re.split(f"[ .{re.escape(separator)}-]+", prefix + words)
    joined = separator.join(parts).removesuffix(separator)
    return joined if prefix else joined.removeprefix(separator)
