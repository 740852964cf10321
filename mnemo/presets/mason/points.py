"""Which key points are in force. It depends on the statements' days, not on their order."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from mnemo.presets.mason.statements import DOUBTED, REMOVED, SAID, SUPERSEDED, Record
from mnemo.presets.upkeep.moments import Moment


class Points:
    """A point holds unless a newer statement ends it, or speaks of a point that it had replaced.

    If May 2 changes 100 to 120, and May 3 changes 100 to 150, only 150 holds.
    """

    def __init__(self, record: Record) -> None:
        self._said: dict[str, Moment] = {}
        self._ended: dict[str, Moment] = {}
        self._replaced: defaultdict[str, set[str]] = defaultdict(set)
        self._replacements: defaultdict[str, set[str]] = defaultdict(set)
        self._doubts = [(each.key, each.other) for each in record.having(DOUBTED)]
        for each in sorted(record.having(SAID, REMOVED, SUPERSEDED, DOUBTED), key=record.moment):
            moment = record.moment(each)
            if each.verb != REMOVED:
                self._said[each.claim] = moment
            if each.verb in (REMOVED, SUPERSEDED):
                self._ended[each.key] = moment
            if each.verb == SUPERSEDED:
                self._replaced[each.other].add(each.key)
                self._replacements[each.key].add(each.other)
        self.known = self._said.keys() | self._ended.keys()
        self.current = set(filter(self._holds, self._said))

    def _holds(self, key: str) -> bool:
        said = self._said[key]
        if key in self._ended and self._ended[key] >= said:
            return False
        forerunners = _reached(key, self._replaced.__getitem__)
        spoken = (
            table[each]
            for table in (self._said, self._ended)
            for each in forerunners
            if each in table
        )
        return all(moment.rank <= said.rank for moment in spoken)

    def was_removed_by_hand(self, key: str) -> bool:
        return key not in self.current and key in self._ended and self._ended[key].by_hand

    def successor(self, key: str) -> str:
        """The point in force that stands for this one. Empty if there is none."""
        if key in self.current:
            return key
        later = _reached(key, self._replacements.__getitem__)
        kin = _reached(key, lambda each: self._replacements[each] | self._replaced[each])
        found = later & self.current or kin & self.current
        return max(found, key=lambda each: (self._said[each].rank, each), default="")

    def open_doubts(self) -> dict[tuple[str, str], tuple[str, str]]:
        """For each doubt that is not settled, the two points that now stand for its sides."""
        sides = {
            doubt: (self.successor(doubt[0]), self.successor(doubt[1])) for doubt in self._doubts
        }
        return {doubt: now for doubt, now in sides.items() if all(now) and now[0] != now[1]}


def _reached(start: str, neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found, waiting = {start}, [start]
    while waiting:
        fresh = set(neighbours(waiting.pop())) - found
        found |= fresh
        waiting += fresh
    return found - {start}
