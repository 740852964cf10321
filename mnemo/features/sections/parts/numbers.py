"""Choosing which of a doc's parts a label and a number mean."""

from collections.abc import Sequence

from mnemo.core.model.spans import Span
from mnemo.prose.parts import (
    COMMON_LABELS,
    ITEM,
    LEAD,
    NO_PARENT,
    TITLED,
    Part,
    headings_first,
    says_section,
    short_title,
    title_key,
)

SIGN = "§"
# What people call a heading or an item that has only a number.
_CALLED = {
    TITLED: ("section", "subsection", "chapter", "step"),
    LEAD: ("section", "subsection", "step", "item", "point", "rule"),
    ITEM: ("step", "item", "point", "rule"),
}
_FIRST_NUMBERS = ("0", "1", "A", "I")


def with_number(parts: Sequence[Part], words: str, offset: int | None) -> list[Part]:
    """Return the parts that `words` such as `Step 3` may mean.

    `offset` is where the doc itself says them, or None if another file does.
    """
    labels, number = _labels_of(words), words.rpartition(" ")[2].lower()
    numbered = [part for part in parts if part.number.lower() == number]
    unlabelled = [part for part in numbered if _goes_by(parts, part, labels)]
    if not _is_a_series([part for part in parts if part.label in labels]):
        if offset is None:
            return headings_first(unlabelled)
        return _near(parts, unlabelled, offset) or _far(parts, unlabelled, labels)

    candidates = [part for part in numbered if part.label in labels]
    if offset is None:
        return headings_first(candidates)
    # In a numbered list below `## Step 4`, a `step 2` may well be an item of that list.
    is_in_a_list = any(part.form == ITEM and _holds(part.home, offset) for part in unlabelled)
    if is_in_a_list and words.islower():
        return []
    around = [part for part in candidates if _holds(part.home, offset)]
    if not around:
        # Beside a `## 3. Light`, a `**Step 3**` in some other section is no likelier.
        rivals = [part for part in unlabelled if part.form == TITLED]
        has_heading = any(part.form == TITLED for part in candidates)
        return headings_first(candidates) if has_heading or not rivals else []
    innermost = max(part.home for part in around)
    return headings_first([part for part in around if part.home == innermost])


def is_a_guess(parts: Sequence[Part], part: Part, words: str, offset: int) -> bool:
    """Tell whether nothing but its number ties a part to the `words` at `offset` of its doc."""
    if part.label or _near(parts, [part], offset):
        return False
    return not _is_known_throughout(parts, part, _labels_of(words))


def _labels_of(words: str) -> set[str]:
    """Return the labels that a citation may have: `steps` and `step` for `Steps 2`."""
    written = words.rpartition(" ")[0].lower()
    if written.startswith(SIGN) or says_section(written):
        return {"section"}
    return {written, written.removesuffix("s"), written.replace("ices", "ix")}


def _is_a_series(parts: Sequence[Part]) -> bool:
    """Tell whether the parts with one label are counted by it, unlike `Python 2` and `Python 3`."""
    if any(part.label in COMMON_LABELS for part in parts):
        return True
    numbers = {part.number for part in parts}
    has_a_first = any(number.partition(".")[0] in _FIRST_NUMBERS for number in numbers)
    return has_a_first and len(numbers) > 1


def _goes_by(parts: Sequence[Part], part: Part, labels: set[str]) -> bool:
    """Tell whether a part with a bare number may be called by one of these labels."""
    if part.label:
        return False
    return not labels.isdisjoint(_CALLED[part.form]) or _noun_above(parts, part) in labels


def _noun_above(parts: Sequence[Part], part: Part) -> str:
    """Return what its heading calls a part, as `principle` under `Core principles`, or else ""."""
    if part.parent == NO_PARENT:
        return ""
    last_word = title_key(short_title(parts[part.parent].title)).rpartition(" ")[2]
    is_plural = last_word.endswith("s") and not last_word.endswith(("ss", "is", "us"))
    return last_word[:-1] if is_plural else ""


def _near(parts: Sequence[Part], candidates: list[Part], offset: int) -> list[Part]:
    """Return the candidates whose series holds `offset`, or else those under the same heading."""
    if around := [part for part in candidates if _holds(part.home, offset)]:
        return around
    for heading in parts:
        if heading.form == TITLED and heading.start <= offset < heading.until:
            return [part for part in candidates if heading.start < part.start < heading.until]
    return []


def _far(parts: Sequence[Part], candidates: list[Part], labels: set[str]) -> list[Part]:
    """Return the candidates that words elsewhere in their doc may mean.

    The items under `Principles` are not what a `step 2` under another heading means.
    """
    known = [part for part in candidates if _is_known_throughout(parts, part, labels)]
    if known or labels.isdisjoint(COMMON_LABELS):
        return known
    return [part for part in candidates if not _noun_above(parts, part)]


def _is_known_throughout(parts: Sequence[Part], part: Part, labels: set[str]) -> bool:
    """Tell whether a part is in its doc's main numbering, or its heading gives it a label."""
    if "." in part.number:
        return True
    noun = _noun_above(parts, part)
    if noun in labels or (noun == "instruction" and "step" in labels):
        return True
    # The first heading is the doc's title.
    return part.form == TITLED and part.parent in (NO_PARENT, 0)


def _holds(span: Span, offset: int) -> bool:
    return span[0] <= offset < span[1]
