"""Filing a day's key points and conflicts, and making the page show those that are in force."""

from collections.abc import Callable, Sequence

from mnemo.model.errors import MnemoError
from mnemo.model.wording import did_you_mean
from mnemo.presets.mason import callouts
from mnemo.presets.mason.callouts import DETAILS, POINTS, RELATED, points_of
from mnemo.presets.mason.extraction import Concept, Conflict
from mnemo.presets.mason.origins import Origins
from mnemo.presets.mason.points import Points
from mnemo.presets.mason.statements import DOUBTED, SAID, SUPERSEDED, Record, Statement, key_of
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.notefile import NoteFile


class KeyPoints:
    """Those of one page, for one concept of one day."""

    def __init__(
        self, note: NoteFile, record: Record, origins: Origins, day: str, sources: Sequence[str]
    ) -> None:
        self._note, self._record, self._origins = note, record, origins
        self._day, self._sources = day, sources
        self._page_sources = note.front.values("sources")
        self._before = Points(record)
        self._filed_before = [
            each for each in record.having(SUPERSEDED, DOUBTED) if each.day == day
        ]
        # By key: the words of today's points, and the capture of each that is news.
        self._texts: dict[str, str] = {}
        self._news: dict[str, str] = {}
        self.remarks: list[str] = []

    @property
    def has_news(self) -> bool:
        return bool(self._news)

    def merge(self, concept: Concept, field: str, is_early: Callable[[], bool]) -> list[Conflict]:
        """Gives the supersessions that are new and hold.

        `is_early` tells whether an earlier day is still to be compiled, and may bring a point.
        """
        for text in prose.not_among(map(prose.line, concept.key_points), ()):
            self._file(Statement(self._day, SAID, key_of(text)), text)
        superseding = []
        for index, conflict in enumerate(concept.contradictions):
            point = self._point_of(conflict, f"{field}.contradictions[{index}].point", is_early)
            if self._file_conflict(conflict, point) and conflict.supersedes:
                superseding.append(conflict)
        after = Points(self._record)
        restated = self._retire(after)
        absent = after.current - points_of(self._note).keys()
        arriving = [key for key in self._texts if key in absent]
        self._note.append(POINTS, [f"- {self._texts[key]}" for key in arriving], (DETAILS, RELATED))
        self._file_late_claims(after)
        self._show_doubts(after)
        return [each for each in superseding if key_of(each.claim) in after.current] + restated

    def _file(self, statement: Statement, text: str) -> bool:
        key = key_of(text)
        self._texts.setdefault(key, text)
        is_news = self._record.add(statement)
        if is_news:
            self._news[key] = self._origins.record(text, self._sources)
        return is_news

    def _file_conflict(self, conflict: Conflict, point: str) -> bool:
        claim, verb = key_of(conflict.claim), SUPERSEDED if conflict.supersedes else DOUBTED
        if point == claim:
            self._file(Statement(self._day, SAID, claim), prose.line(conflict.claim))
            return False
        return self._file(Statement(self._day, verb, point, claim), prose.line(conflict.claim))

    def _point_of(self, conflict: Conflict, field: str, is_early: Callable[[], bool]) -> str:
        """Its key. The agent may quote a part of the point, if that fits only one."""
        key = key_of(conflict.point)
        if key in self._before.known or key in self._texts:
            return key
        for each in self._filed_before:
            if each.other == key_of(conflict.claim):
                return each.key
        present = [point.text for point in points_of(self._note).values()]
        for texts in (present, callouts.former_points(self._note)):
            found = {key_of(t) for t in texts if prose.gist(conflict.point) in prose.gist(t)}
            if len(found) == 1:
                return found.pop()
            if found:
                break
        if found or not is_early():
            fault = f"`{field}` is not one key point of {self._note.name}"
            raise MnemoError(fault, did_you_mean(conflict.point, present))
        self.remarks.append(
            f"{self._note.name} has no point “{prose.title(conflict.point)}” yet. "
            "An earlier day is still to be compiled, and may bring it."
        )
        return key

    def _retire(self, after: Points) -> list[Conflict]:
        """Gives the points that today's words have ended, which they need not have named."""
        ended, leaving = [], self._before.current - after.current
        for key in [each for each in points_of(self._note) if each in leaving]:
            points, successor = points_of(self._note), after.successor(key)
            claim = (
                points[successor].text if successor in points else self._texts.get(successor, "")
            )
            callouts.supersede(self._note, points[key], self._origin(key), claim)
            if successor in self._news:
                ended.append(Conflict.model_construct(point=points[key].text, claim=claim))
        return ended

    def _file_late_claims(self, after: Points) -> None:
        quoted = set(map(key_of, callouts.former_points(self._note)))
        for key, source in self._news.items():
            if key in after.current:
                continue
            said = f"“{self._texts[key]}”"
            if after.was_removed_by_hand(key):
                self.remarks.append(
                    f"Left out {said}, which a person removed from {self._note.name}."
                )
            elif key not in quoted:
                callouts.file_as_history(self._note, after.successor(key), source, self._texts[key])
                self.remarks.append(f"Filed {said} as history: {self._note.name} has a newer word.")

    def _show_doubts(self, after: Points) -> None:
        """One that was open and has no callout was settled by a person."""
        was_open, now_open = self._before.open_doubts(), after.open_doubts()

        def is_settled(point: str, claim: str) -> bool:
            sides = self._before.successor(point), self._before.successor(claim)
            doubts = [doubt for doubt in was_open if was_open[doubt] == sides]
            return bool(doubts) and not any(doubt in now_open for doubt in doubts)

        callouts.drop_contradictions(self._note, is_settled)
        shown = {now_open[doubt] for doubt in was_open if doubt in now_open}
        for point, claim in dict.fromkeys(now_open.values()):
            if (point, claim) not in shown:
                points = points_of(self._note)
                source = self._news.get(claim) or self._origin(claim)
                callouts.contradict(
                    self._note, points[point], self._origin(point), points[claim].text, source
                )

    def _origin(self, key: str) -> str:
        said = [
            each for each in self._record.having(SAID, SUPERSEDED, DOUBTED) if each.claim == key
        ]
        if said and all(each.by_hand for each in said):
            return "a hand edit"
        return self._origins.of(key, self._page_sources or self._sources)
