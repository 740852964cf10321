"""How a point is labelled, in its record and in a citation: `D5`, `decision 2`, `§4.1`."""

import re
from typing import NamedTuple

# `5`, `5a` or `5.4`, and not the start of a date, a longer number or a word.
NUMBER = r"[0-9]{1,3}+(?:\.[0-9]{1,2}+)*+[a-z]?+(?![\w%]|-[0-9]{2}-|[.,:][0-9])"
# `D`, `D-`, `Phase `, `invariant #` or `§`. A short word such as `and` is no label.
WORD = r"(?:§§?\s?|[A-Z]{1,4}(?:-| #?)?|[a-z]|[A-Za-z]{4,20}(?:\s+#?|-))"

DECISION = "decision"
# It says nothing of how the record labels its points, so it may mean any plain number.
SECTION = "§"
_SYNONYMS = {"d": DECISION, "section": SECTION, "point": SECTION, "item": SECTION}


class Label(NamedTuple):
    """A point's label in the form in which labels are compared."""

    # In lower case and in the singular. It is empty for a plain number.
    word: str
    number: str


def label_of(word: str, number: str) -> Label:
    """Return `("decision", "5")` for `D05`, `D-5` or `Decisions 5`."""
    return Label(word_of(word), re.sub(r"\A0+(?=[0-9])", "", number))


def word_of(written: str) -> str:
    if "§" in written:
        return SECTION
    word = re.sub(r"(?<=[a-z]{3})s\Z", "", re.sub(r"\W", "", written).lower())
    return _SYNONYMS.get(word, word)


def whole_of(number: str) -> str:
    """Return the number that `number` is a part of: `5` for `5a` or `5.4`, and "" for `5`."""
    return re.sub(r"(?:[a-z]|\.?[0-9]+)\Z", "", number)
