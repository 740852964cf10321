"""Filing a day's key points and conflicts, and making the page show those that are in force."""

from collections.abc import Callable, Sequence

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.wording import did_you_mean
from mnemo.features.vault.presets.mason import callouts
from mnemo.features.vault.presets.mason.callouts import DETAILS, POINTS, RELATED, points_of
from mnemo.features.vault.presets.mason.extraction import Concept, Conflict
from mnemo.features.vault.presets.mason.origins import Origins
from mnemo.features.vault.presets.mason.points import Doubt, Points
from mnemo.features.vault.presets.mason.statements import Record, Statement, Verb, key_of
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.notefile import NoteFile


class KeyPoints:
    """Merges the key points that one day gives for one concept into its page and its record."""

    def __init__(
        self, note: NoteFile, record: Record, origins: Origins, day: str, sources: Sequence[str]
    ) -> None:
        self._note = note
        self._record = record
        self._origins = origins
        self._day = day
        self._sources = sources
        self._page_sources = note.front_matter.values("sources")
        self._before = Points(record)
        # The conflicts that this same day filed when it was last compiled.
        conflicts = record.having(Verb.SUPERSEDED, Verb.DOUBTED)
        self._filed_before = [statement for statement in conflicts if statement.day == day]
        # By key: the words of the day's points, and the capture of each that is news.
        self._texts: dict[str, str] = {}
        self._news: dict[str, str] = {}
        self.remarks: list[str] = []

    @property
    def has_news(self) -> bool:
        """Whether the day has stated anything that the record lacked."""
        return bool(self._news)

    def merge(
        self, concept: Concept, field: str, is_earlier_day_waiting: Callable[[], bool]
    ) -> list[Conflict]:
        """Record the concept's points and conflicts, and make the page show those in force.

        Returns the supersessions that are new and hold. While an earlier day is waiting to be
        compiled, a conflict may name a point that the page lacks, since that day may bring it.
        """
        distinct_points = prose.new_blocks(map(prose.line, concept.key_points), ())
        for text in distinct_points:
            self._file(Statement(self._day, Verb.SAID, key_of(text)), text)
        superseding = []
        for index, conflict in enumerate(concept.contradictions):
            point_field = f"{field}.contradictions[{index}].point"
            point = self._disputed_point(conflict, point_field, is_earlier_day_waiting)
            is_news = self._file_conflict(conflict, point)
            if is_news and conflict.supersedes:
                superseding.append(conflict)

        after = Points(self._record)
        ended_by_news = self._retire_ended_points(after)
        self._add_new_points(after)
        self._file_late_claims(after)
        self._show_doubts(after)
        holding = [conflict for conflict in superseding if key_of(conflict.claim) in after.current]
        return holding + ended_by_news

    def _file(self, statement: Statement, text: str) -> bool:
        """Record a statement that asserts `text`, and its capture. Return whether it is news."""
        key = key_of(text)
        self._texts.setdefault(key, text)
        is_news = self._record.add(statement)
        if is_news:
            self._news[key] = self._origins.record(text, self._sources)
        return is_news

    def _file_conflict(self, conflict: Conflict, point: str) -> bool:
        """Record a claim against the point with this key. Return whether the conflict is news."""
        claim = key_of(conflict.claim)
        text = prose.line(conflict.claim)
        if point == claim:
            # A claim in the point's own words is no conflict.
            self._file(Statement(self._day, Verb.SAID, claim), text)
            return False
        verb = Verb.SUPERSEDED if conflict.supersedes else Verb.DOUBTED
        return self._file(Statement(self._day, verb, point, claim), text)

    def _disputed_point(
        self, conflict: Conflict, field: str, is_earlier_day_waiting: Callable[[], bool]
    ) -> str:
        """Return the key of the point that a conflict is about, or raise an error about `field`.

        The agent may quote a part of the point, if that fits only one.
        """
        key = key_of(conflict.point)
        if key in self._before.known or key in self._texts:
            return key
        for statement in self._filed_before:
            if statement.detail == key_of(conflict.claim):
                return statement.key

        on_page = [point.text for point in points_of(self._note).values()]
        fitting = _keys_containing(conflict.point, on_page)
        if not fitting:
            fitting = _keys_containing(conflict.point, callouts.former_points(self._note))
        if len(fitting) == 1:
            return fitting.pop()
        if fitting or not is_earlier_day_waiting():
            fault = f"`{field}` is not one key point of {self._note.name}"
            raise MnemoError(fault, did_you_mean(conflict.point, on_page))
        self.remarks.append(
            f"{self._note.name} has no point “{prose.title(conflict.point)}” yet. "
            "An earlier day is still to be compiled, and may bring it."
        )
        return key

    def _retire_ended_points(self, after: Points) -> list[Conflict]:
        """Replace each point on the page that no longer holds by its successor.

        Returns those that this day's news has ended, which the day need not have named.
        """
        ended = self._before.current - after.current
        ended_on_page = [key for key in points_of(self._note) if key in ended]
        ended_by_news = []
        for key in ended_on_page:
            # Each replacement moves the lines below it.
            points = points_of(self._note)
            successor = after.successor(key)
            if successor in points:
                claim = points[successor].text
            else:
                claim = self._texts.get(successor, "")
            callouts.supersede(self._note, points[key], self._origin(key), claim)
            if successor in self._news:
                ended_by_news.append(Conflict.model_construct(point=points[key].text, claim=claim))
        return ended_by_news

    def _add_new_points(self, after: Points) -> None:
        """Add a bullet for each of the day's points that holds and is not on the page."""
        absent = after.current - points_of(self._note).keys()
        bullets = [f"- {text}" for key, text in self._texts.items() if key in absent]
        self._note.append(POINTS, bullets, before=(DETAILS, RELATED))

    def _file_late_claims(self, after: Points) -> None:
        """Quote as history the day's new claims that something newer has already overruled.

        A claim that a person removed is left out altogether.
        """
        name = self._note.name
        already_quoted = set(map(key_of, callouts.former_points(self._note)))
        for key, source in self._news.items():
            if key in after.current:
                continue
            text = self._texts[key]
            if after.was_removed_by_hand(key):
                self.remarks.append(f"Left out “{text}”, which a person removed from {name}.")
            elif key not in already_quoted:
                callouts.file_as_history(self._note, after.successor(key), source, text)
                self.remarks.append(f"Filed “{text}” as history: {name} has a newer word.")

    def _show_doubts(self, after: Points) -> None:
        """Remove the callouts of the doubts that this day settles, and add one for each new doubt.

        A doubt that was already open and has no callout was settled by a person, so it gets none.
        """
        was_open = self._before.open_doubts()
        now_open = after.open_doubts()

        def is_settled(point: str, claim: str) -> bool:
            """Tell whether the doubts between two points were open, and none of them still is."""
            sides = Doubt(self._before.successor(point), self._before.successor(claim))
            doubts = [doubt for doubt in was_open if was_open[doubt] == sides]
            return bool(doubts) and now_open.keys().isdisjoint(doubts)

        callouts.drop_contradictions(self._note, is_settled)
        already_shown = {now_open[doubt] for doubt in was_open if doubt in now_open}
        for doubt in dict.fromkeys(now_open.values()):
            if doubt not in already_shown:
                self._add_contradiction(doubt)

    def _add_contradiction(self, doubt: Doubt) -> None:
        """Put a callout under the doubted point that quotes both sides and their captures."""
        points = points_of(self._note)
        callouts.contradict(
            self._note,
            point=points[doubt.point],
            origin=self._origin(doubt.point),
            claim=points[doubt.claim].text,
            source=self._news.get(doubt.claim) or self._origin(doubt.claim),
        )

    def _origin(self, key: str) -> str:
        """Say, for a callout, where a point came from: a capture, or "a hand edit"."""
        assertions = self._record.having(Verb.SAID, Verb.SUPERSEDED, Verb.DOUBTED)
        of_this_point = [statement for statement in assertions if statement.claim == key]
        if of_this_point and all(statement.by_hand for statement in of_this_point):
            return "a hand edit"
        return self._origins.of(key, self._page_sources or self._sources)


def _keys_containing(quotation: str, points: Sequence[str]) -> set[str]:
    """Return the keys of the points that contain a quotation, whatever its case and emphasis."""
    gist = prose.comparable_text(quotation)
    return {key_of(point) for point in points if gist in prose.comparable_text(point)}
