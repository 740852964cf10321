"""Which key points are in force. That depends on dates, not on the order of compiling."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from mnemo.features.vault.presets.mason.statements import PageRecord, StatementKind
from mnemo.features.vault.upkeep.moments import Moment


class Contradiction(NamedTuple):
    """The keys of a point and of the claim that contradicts it."""

    point: str
    claim: str


class Points:
    """The keys of the points that a record knows, and of those that are `current`.

    A point holds unless a newer statement ends it, or speaks of a point that it had replaced.
    If May 2 changes 100 to 120, and May 3 changes 100 to 150, only 150 holds.
    """

    def __init__(self, record: PageRecord) -> None:
        """Replay a page's history in order of time, to find which of its key points are `current`.

        A point is a bullet, identified by a hash of its text. When "Fire at 120" supersedes or
        contradicts "Fire at 100", the statement's `key` is the old point and its `detail` the new.
        Either way it asserts the new one, so that is its `asserted_key`. Otherwise that is `key`.
        """
        # By key, when the point was last asserted, and when it was last removed or superseded.
        self._said_at: dict[str, Moment] = {}
        self._ended_at: dict[str, Moment] = {}
        # By key, the points that it has directly replaced, and those that directly replaced it.
        self._replaces: defaultdict[str, set[str]] = defaultdict(set)
        self._replaced_by: defaultdict[str, set[str]] = defaultdict(set)
        self._contradictions = [
            Contradiction(contradiction.key, contradiction.detail)
            for contradiction in record.of_kind(StatementKind.CONTRADICTED)
        ]

        statements = record.of_kind(
            StatementKind.ASSERTED,
            StatementKind.REMOVED,
            StatementKind.SUPERSEDED,
            StatementKind.CONTRADICTED,
        )
        for statement in sorted(statements, key=record.moment):
            moment = record.moment(statement)
            if statement.kind != StatementKind.REMOVED:
                self._said_at[statement.asserted_key] = moment
            if statement.kind in (StatementKind.REMOVED, StatementKind.SUPERSEDED):
                self._ended_at[statement.key] = moment
            if statement.kind == StatementKind.SUPERSEDED:
                self._replaces[statement.detail].add(statement.key)
                self._replaced_by[statement.key].add(statement.detail)
        # Every point that the page has ever had.
        self.known = self._said_at.keys() | self._ended_at.keys()
        self.current = set(filter(self._is_in_force, self._said_at))

    def _is_in_force(self, key: str) -> bool:
        """Tell whether the key point with this hash is still in force, and so belongs on the page.

        It is not if it was removed or replaced since it was last asserted. Nor is it if a point
        that it replaced has a newer statement: after 100 -> 120, a later 100 -> 150 also ends 120.
        """
        said_at = self._said_at[key]
        if key in self._ended_at and self._ended_at[key] >= said_at:
            return False
        for replaced in _reachable(key, self._replaces):
            for moment in (self._said_at.get(replaced), self._ended_at.get(replaced)):
                if moment is not None and moment.rank > said_at.rank:
                    return False
        return True

    def was_removed_by_hand(self, key: str) -> bool:
        """Tell whether the key point with this hash is off the page because a person deleted it."""
        return key not in self.current and key in self._ended_at and self._ended_at[key].by_hand

    def successor(self, key: str) -> str:
        """Return the hash of the key point now in force in place of `key`: itself, another, or "".

        After 100 -> 120 -> 150, the successor of 100 is 150. If no replacement is in force, a point
        related through a common predecessor is taken: after 100 -> 120 and 100 -> 150, 120 gives
        150.
        """
        if key in self.current:
            return key
        candidates = _reachable(key, self._replaced_by) & self.current
        if not candidates:
            candidates = _reachable(key, self._replaced_by, self._replaces) & self.current
        return max(
            candidates, key=lambda candidate: (self._said_at[candidate].rank, candidate), default=""
        )

    def open_contradictions(self) -> dict[Contradiction, Contradiction]:
        """Map each unresolved contradiction between two key points to the pair now in their place.

        Either point may have been replaced since. A contradiction is resolved once one of them is
        gone with no replacement, or both were replaced by the same point.
        """
        unsettled = {}
        for contradiction in self._contradictions:
            point = self.successor(contradiction.point)
            claim = self.successor(contradiction.claim)
            if point and claim and point != claim:
                unsettled[contradiction] = Contradiction(point, claim)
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
