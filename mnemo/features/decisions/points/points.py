"""What is kept of a record's points, and which of them a cited label means."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import DocOptions
from mnemo.features.decisions.points.labels import DECISION, SECTION, Label, whole_of


class Form(IntEnum):
    """What opens with a point's label. A later form only repeats what an earlier one defines."""

    HEADING = 0
    # A list item or a paragraph.
    ITEM = 1
    ROW = 2


class Point(NamedTuple):
    # It is unique in its record.
    name: str
    # Its `Label`.
    word: str
    number: str
    form: int
    # The words of the headings above it, by which a plain number may be cited.
    topics: tuple[str, ...]
    # How many headings and list items it stands in.
    depth: int
    title: str
    start: int
    until: int


class Points(NamedTuple):
    points: tuple[Point, ...] = ()
    # The labels that stand anywhere in the text, such as `decision 5`.
    mentions: tuple[str, ...] = ()

    def named(self, name: str) -> Point | None:
        return next((point for point in self.points if point.name == name), None)

    def meant_by(self, label: Label) -> list[Point]:
        """Return the points that a label may mean. `D5.4` means `D5`, if that has no such parts."""
        numberings = self._numberings(label.word)
        for form in Form:
            for numbering in numberings:
                same_form = [point for point in numbering if point.form == form]
                if matches := [point for point in same_form if point.number == label.number]:
                    return _outermost(matches)
        whole = whole_of(label.number)
        if not whole or any(_has_parts(numbering, whole) for numbering in numberings):
            return []
        return self.meant_by(label._replace(number=whole))

    def lacks(self, label: Label, *, is_initial: bool) -> bool:
        """Tell whether the record labels its points as `label` does, but has no such point.

        `is_initial` says that the label is written as `D5` is, and not as `decision 5`.
        """
        if " ".join(label) in self.mentions:
            return False
        numberings = self._numberings(label.word)
        if any(_has_parts(numbering, label.number) for numbering in numberings):
            return False
        if label.word == SECTION:
            # It may count the record's headings, if those are labelled in another way.
            numberings = [each for each in numberings if each and each[0].word != DECISION]
        elif is_initial or label.word != DECISION:
            # Beside plain numbers, `D1` or `limit 30` may have a meaning of its own.
            numberings = numberings[:1]
        return any(map(_counts_up, numberings))

    def _numberings(self, word: str) -> list[list[Point]]:
        """Return the sets of points that a label with this word may count, the likeliest first."""
        labelled = [point for point in self.points if point.word == word]
        plain = [point for point in self.points if not point.word]
        if word == SECTION:
            headings = [point for point in plain if point.form == Form.HEADING]
            return [labelled, headings, *self._numberings(DECISION)]
        return [labelled, [point for point in plain if word in point.topics]]


def _outermost(points: list[Point]) -> list[Point]:
    depth = min(point.depth for point in points)
    return [point for point in points if point.depth == depth]


def _has_parts(numbering: Sequence[Point], number: str) -> bool:
    return any(whole_of(point.number) == number for point in numbering)


def _counts_up(numbering: Sequence[Point]) -> bool:
    """Tell whether labels are a numbering, as `D1` or `D7, D8` are and `PR 12, PR 40` are not."""
    numbers = {int(re.split(r"\D", point.number)[0]) for point in numbering}
    return 1 in numbers or any(number + 1 in numbers for number in numbers)


def _read_points(data: bytes, options: DocOptions) -> Points:
    from mnemo.features.decisions.points.reading import read_points

    return read_points(data, options)


# Few records have their points cited, so these are read apart from a doc's other facts.
_POINTS = Extractor("points", _read_points, Points, Scope.doc_options, quotes=True)


def points_of(workspace: Workspace, path: str) -> Points:
    return workspace.facts(_POINTS, path) or Points()
