"""Which key points are in force. It depends on the statements' days, not on their order."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from mnemo.features.vault.presets.mason.statements import Record, Verb
from mnemo.features.vault.upkeep.moments import Moment


class Doubt(NamedTuple):
    """The keys of a point and of the claim that contradicts it."""

    point: str
    claim: str


class Points:
    """The keys of the points that a record knows, and of those that are `current`.

    A point holds unless a newer statement ends it, or speaks of a point that it had replaced.
    If May 2 changes 100 to 120, and May 3 changes 100 to 150, only 150 holds.
    """

    def __init__(self, record: Record) -> None:
        # By key, when the point was last asserted, and when it was last removed or superseded.
        self._said_at: dict[str, Moment] = {}
        self._ended_at: dict[str, Moment] = {}
        # By key, the points that it has directly replaced, and those that directly replaced it.
        self._replaces: defaultdict[str, set[str]] = defaultdict(set)
        self._replaced_by: defaultdict[str, set[str]] = defaultdict(set)
        self._doubts = [Doubt(doubt.key, doubt.detail) for doubt in record.having(Verb.DOUBTED)]

        statements = record.having(Verb.SAID, Verb.REMOVED, Verb.SUPERSEDED, Verb.DOUBTED)
        for statement in sorted(statements, key=record.moment):
            moment = record.moment(statement)
            if statement.verb != Verb.REMOVED:
                self._said_at[statement.claim] = moment
            if statement.verb in (Verb.REMOVED, Verb.SUPERSEDED):
                self._ended_at[statement.key] = moment
            if statement.verb == Verb.SUPERSEDED:
                self._replaces[statement.detail].add(statement.key)
                self._replaced_by[statement.key].add(statement.detail)
        self.known = self._said_at.keys() | self._ended_at.keys()
        self.current = set(filter(self._holds, self._said_at))

    def _holds(self, key: str) -> bool:
        """Tell whether nothing newer has ended a point, or spoken of one that it had replaced."""
        said_at = self._said_at[key]
        if key in self._ended_at and self._ended_at[key] >= said_at:
            return False
        for forerunner in _reachable(key, self._replaces):
            for moment in (self._said_at.get(forerunner), self._ended_at.get(forerunner)):
                if moment is not None and moment.rank > said_at.rank:
                    return False
        return True

    def was_removed_by_hand(self, key: str) -> bool:
        """Tell whether a point is out of force, and was last ended by a person."""
        return key not in self.current and key in self._ended_at and self._ended_at[key].by_hand

    def successor(self, key: str) -> str:
        """Return the key of the point in force that stands for this one, or an empty string.

        It is the newest that replaced it, at any remove, or else the newest that is tied to it
        by supersessions in either direction.
        """
        if key in self.current:
            return key
        heirs = _reachable(key, self._replaced_by) & self.current
        if not heirs:
            heirs = _reachable(key, self._replaced_by, self._replaces) & self.current
        return max(heirs, key=lambda heir: (self._said_at[heir].rank, heir), default="")

    def open_doubts(self) -> dict[Doubt, Doubt]:
        """Return each unsettled doubt, with the two points that now stand for its sides.

        A doubt is settled once a side is gone, or both sides have come to the same point.
        """
        unsettled = {}
        for doubt in self._doubts:
            point = self.successor(doubt.point)
            claim = self.successor(doubt.claim)
            if point and claim and point != claim:
                unsettled[doubt] = Doubt(point, claim)
        return unsettled


def _reachable(start: str, *graphs: Mapping[str, set[str]]) -> set[str]:
    """Return the other keys that can be reached from `start` along the edges of these graphs."""
    reached = {start}
    waiting = [start]
    while waiting:
        key = waiting.pop()
        for graph in graphs:
            fresh = graph.get(key, set()) - reached
            reached |= fresh
            waiting += fresh
    return reached - {start}
