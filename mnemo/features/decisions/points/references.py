"""A citation of a record's point as a kind of reference."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.refs import FOREIGN, Reach, Ref, Resolution, Splice, Target
from mnemo.core.model.text import line_end
from mnemo.core.refs.kind import Cited, RefKind
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.naming import decision_name
from mnemo.features.decisions.points.labels import NUMBER, Label, label_of
from mnemo.features.decisions.points.points import points_of
from mnemo.features.decisions.scope import decision_key

_SAYS_GONE = (
    rb"(?i)\b(?:former(?:ly)?|previously|originally|used to be|renumbered"
    rb"|(?:was|were|been|since|now)[ -](?:removed|deleted|dropped|withdrawn))\b"
)


class CitedPoint(NamedTuple):
    """The parts of a reference's text, such as `2 D5`, as they are written."""

    decision: str
    word: str
    number: str

    @classmethod
    def of(cls, text: str) -> "CitedPoint":
        match = re.fullmatch(rf"(\w+) (\D*)({NUMBER})", text)
        assert match is not None
        return cls(*match.groups())

    @property
    def label(self) -> Label:
        return label_of(self.word, self.number)

    @property
    def text(self) -> str:
        return f"{self.decision} {self.word}{self.number}"


def point_name(workspace: Workspace, text: str) -> str:
    """Give `ADR-0002 D5` for a reference's text, `2 D5`."""
    decision, word, number = CitedPoint.of(text)
    return f"{decision_name(workspace, decision)} {word}{number}"


def tells_of_the_past(workspace: Workspace, path: str, ref: Ref) -> bool:
    """Tell whether the sentence of a citation says that the point is no longer there."""
    from mnemo.prose.tense import sentence_around

    return bool(re.search(_SAYS_GONE, sentence_around(workspace.text(path), ref.start, ref.end)))


class PointRef(RefKind):
    """The `D5` of `ADR-0002 D5`. A rule of its own reports it."""

    is_id = True
    # The decision's number beside it is the edge.
    is_graph_edge = False

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Find the point. If the record has no labels like it, the words are no citation."""
        cited = CitedPoint.of(ref.text)
        record = _record_of(workspace, cited.decision)
        if not record:
            return FOREIGN
        points = points_of(workspace, record)
        targets = tuple(Target(record, point.name) for point in points.meant_by(cited.label))
        if targets:
            return Resolution(Reach.FOUND if len(targets) == 1 else Reach.AMBIGUOUS, targets)
        if points.lacks(cited.label, is_initial=cited.word.strip("-").upper() == "D"):
            return Resolution(Reach.NO_NAME, searched=(record,))
        return FOREIGN

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return point_name(workspace, ref.text)

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        point = points_of(workspace, target.path).named(target.name)
        if point is None:
            return None
        end = line_end(workspace.text(target.path), point.start)
        return Aside(Place(target.path, point.start, end), "the point that it meant")

    def renamed(self, change: Change, target: Target) -> str:
        """Give the name that a point has after the change, or "" if it is gone."""
        if not change.is_edited(change.new_path(target.path)):
            return target.name
        from mnemo.features.decisions.points.moves import point_moves

        return change.once(point_moves, target.path).get(target.name, "")

    def means_its_target(self, cited: Cited, target: Target) -> bool:
        """Keep `fix` from rewriting a sentence such as "this was formerly ADR-2 D5"."""
        return not tells_of_the_past(*cited)

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield the citation with the point's new number. `D5.4` follows `D5` to `D6.4`."""
        workspace, _, ref = cited
        point = points_of(workspace, target.path).named(target.name)
        if point is None:
            return
        old = CitedPoint.of(ref.text)
        _word, old_number, _count = was.name.split(" ")
        number = old.number
        if point.number != old_number:
            number = point.number + old.label.number.removeprefix(old_number)
        new = CitedPoint(decision_key(workspace.scope, target.path), old.word, number)
        yield ref._replace(text=new.text)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Give the edit of the point's number. That of the decision is a reference of its own."""
        workspace, path, ref = cited
        old_number, new_number = CitedPoint.of(ref.text).number, CitedPoint.of(new.text).number
        if old_number == new_number:
            return []
        start = ref.end - len(old_number)
        if workspace.text(path)[start : ref.end] != old_number.encode():
            return None
        return [Splice(start, ref.end, new_number, is_shown=True)]


def _record_of(workspace: Workspace, number: str) -> str:
    """Give the file of the one decision with this number, and not a translation of it. Else ""."""
    decisions = DecisionSeries(workspace)
    files = [file.path for file in decisions.files_defining(number)]
    if len(files) > 1 and len(decisions.claims(number)) != 1:
        return ""
    return min(files, key=len, default="")
