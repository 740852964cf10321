"""Filing a day's key points and conflicts, and making the page show those that are in force."""

from collections.abc import Callable, Mapping, Sequence

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.secrets import redacted
from mnemo.core.model.wording import did_you_mean
from mnemo.features.vault.presets.mason import callouts
from mnemo.features.vault.presets.mason.callouts import DETAILS, POINTS, RELATED, points_of
from mnemo.features.vault.presets.mason.extraction import Concept, Conflict
from mnemo.features.vault.presets.mason.origins import Origins
from mnemo.features.vault.presets.mason.points import Contradiction, Points
from mnemo.features.vault.presets.mason.statements import (
    PageRecord,
    Statement,
    StatementKind,
    key_of,
)
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile


class KeyPoints:
    """Merges the key points that one day gives for one concept into its page and its record."""

    def __init__(
        self, note: NoteFile, record: PageRecord, origins: Origins, day: str, sources: Sequence[str]
    ) -> None:
        """Prepare to merge a day's key points into a concept's page, `note`, and its history.

        `sources` are the day's capture files for the concept. A point's key is a hash of its text.
        """
        self._note = note
        self._record = record
        self._origins = origins
        self._day = day
        self._sources = sources
        self._page_sources = note.front_matter.values("sources")
        # Which points were in force before this merge.
        self._before = Points(record)
        self._briefed = _as_briefed(note)
        conflicts = record.of_kind(StatementKind.SUPERSEDED, StatementKind.CONTRADICTED)
        # The replacements and contradictions that this same day recorded when it was last compiled.
        self._conflicts_from_last_compile = [
            statement for statement in conflicts if statement.day == day
        ]
        # By key, the text of each point that this day asserts.
        self._incoming_texts: dict[str, str] = {}
        # By key, the capture file of each of those that the history did not have from this day.
        self._new_point_sources: dict[str, str] = {}
        self.remarks: list[str] = []

    @property
    def has_new_statements(self) -> bool:
        """Whether the merge added any statement to the page's history, which must then be saved."""
        return bool(self._new_point_sources)

    def merge(
        self, concept: Concept, field: str, is_earlier_day_waiting: Callable[[], bool]
    ) -> list[Conflict]:
        """Merge into a page's "Key Points" the bullets that an agent drew from one day's captures.

        Return each old bullet that is now replaced, with its replacement, so that the caller can
        correct the page's first paragraph. `field` is for errors. While an earlier day is still to
        be merged, the agent may dispute a bullet that the page lacks.
        """
        distinct_points = prose.new_blocks(map(prose.escaped_line, concept.key_points), ())
        for text in distinct_points:
            self._record_point(Statement(self._day, StatementKind.ASSERTED, key_of(text)), text)
        superseding = []
        for index, conflict in enumerate(concept.contradictions):
            point_field = f"{field}.contradictions[{index}].point"
            point = self._disputed_point(conflict, point_field, is_earlier_day_waiting)
            is_new = self._record_conflict(conflict, point)
            if is_new and conflict.supersedes:
                superseding.append(conflict)

        after = Points(self._record)
        retired_by_new_points = self._retire_ended_points(after)
        self._add_new_points(after)
        # An incoming point that a later day has already replaced gets only a callout.
        self._quote_outdated_points(after)
        self._update_contradiction_callouts(after)
        # The replacements that the agent named, and then those found on the page. They may overlap.
        in_force = [conflict for conflict in superseding if key_of(conflict.claim) in after.current]
        return in_force + retired_by_new_points

    def _record_point(self, statement: Statement, text: str) -> bool:
        """Add to the page's history a statement that asserts the key point `text`.

        Return whether the history lacked it. If so, also record which capture file the point came
        from.
        """
        key = key_of(text)
        self._incoming_texts.setdefault(key, text)
        is_new = self._record.add(statement)
        if is_new:
            self._new_point_sources[key] = self._origins.record(text, self._sources)
        return is_new

    def _record_conflict(self, conflict: Conflict, point: str) -> bool:
        """Record that a new claim replaces or contradicts the key point whose hash is `point`.

        Return whether that conflict is new to the page's history.
        """
        claim = key_of(conflict.claim)
        text = prose.escaped_line(conflict.claim)
        if point == claim:
            # A claim in the point's own words is no conflict.
            self._record_point(Statement(self._day, StatementKind.ASSERTED, claim), text)
            return False
        kind = StatementKind.SUPERSEDED if conflict.supersedes else StatementKind.CONTRADICTED
        return self._record_point(Statement(self._day, kind, point, claim), text)

    def _disputed_point(
        self, conflict: Conflict, field: str, is_earlier_day_waiting: Callable[[], bool]
    ) -> str:
        """Return the hash of the "Key Points" bullet that the agent says is replaced or disputed.

        `conflict.point` quotes it ("Fire at 100"), and `conflict.claim` is the new text ("Fire at
        120"). Part of a present or former bullet will do, if it fits just one. Otherwise raise an
        error about `field`, unless nothing fits and the captures of an earlier day, not yet merged,
        may bring it.
        """
        key = key_of(conflict.point)
        # It quotes in full a point that the page has ever had, or that is being merged now.
        if key in self._before.known or key in self._incoming_texts:
            return key
        # If this day is compiled again, the claim keeps the point that it was matched with then.
        for statement in self._conflicts_from_last_compile:
            if statement.detail == key_of(conflict.claim):
                return statement.key

        fitting = _keys_quoted(conflict.point, self._briefed)
        if not fitting:
            former = {key_of(text): redacted(text) for text in callouts.former_points(self._note)}
            fitting = _keys_quoted(conflict.point, former)
        if len(fitting) == 1:
            return fitting.pop()
        if fitting or not is_earlier_day_waiting():
            fault = f"`{field}` is not one key point of {self._note.name}"
            hint = f"quote one whole, as `mnemo vault compile {self._day} --all-points` shows it"
            raise MnemoError(fault, did_you_mean(conflict.point, self._briefed.values()) or hint)
        self.remarks.append(
            f"{self._note.name} has no point “{prose.title(conflict.point)}” yet. "
            "An earlier day is still to be compiled, and may bring it."
        )
        return key

    def _retire_ended_points(self, after: Points) -> list[Conflict]:
        """Replace each "Key Points" bullet that the incoming captures outdate, and quote it below.

        `after` has the points in force with those captures. Return the old text (`point`) and the
        new (`claim`) wherever the new has only just been recorded, even if the agent named no such
        conflict. They serve to correct the page's first paragraph, which may repeat the old.
        """
        ended = self._before.current - after.current
        ended_on_page = [key for key in points_of(self._note) if key in ended]
        retired_by_new_points = []
        for key in ended_on_page:
            # Each replacement moves the lines below it.
            points = points_of(self._note)
            successor = after.successor(key)
            if successor in points:
                claim = points[successor].text
            else:
                claim = self._incoming_texts.get(successor, "")
            callouts.supersede(self._note, points[key], self._origin(key), claim)
            if successor in self._new_point_sources:
                # This skips validation, which is meant for an agent's input.
                retired_by_new_points.append(
                    Conflict.model_construct(point=points[key].text, claim=claim)
                )
        return retired_by_new_points

    def _add_new_points(self, after: Points) -> None:
        """Add a bullet for each of the day's key points that is in force and not on the page."""
        absent = after.current - points_of(self._note).keys()
        bullets = [f"- {text}" for key, text in self._incoming_texts.items() if key in absent]
        self._note.append(POINTS, bullets, before=(DETAILS, RELATED))

    def _quote_outdated_points(self, after: Points) -> None:
        """Add an "Earlier, ... said" callout for each incoming key point that is already outdated.

        That happens when May 1's captures are merged after May 2's, which replaced the point.
        `after` has the points in force after this merge. One that a person deleted from the page is
        left out altogether. The user is told of both.
        """
        name = self._note.name
        already_quoted = set(map(key_of, callouts.former_points(self._note)))
        for key, source in self._new_point_sources.items():
            if key in after.current:
                continue
            text = self._incoming_texts[key]
            if after.was_removed_by_hand(key):
                self.remarks.append(f"Left out “{text}”, which a person removed from {name}.")
            elif key not in already_quoted:
                callouts.quote_as_history(self._note, after.successor(key), source, text)
                self.remarks.append(f"Filed “{text}” as history: {name} has a newer word.")

    def _update_contradiction_callouts(self, after: Points) -> None:
        """Make the page's `[!contradiction]` callouts agree with the key points in force, `after`.

        Drop those that the incoming captures resolve, and add those that are new. A contradiction
        that was already open gets no new callout: if it has none, a person deleted it.
        """
        # Each maps a contradiction as first recorded to the two points now in their place, since
        # either may have been replaced. So only the keys can be compared between the two.
        was_open = self._before.open_contradictions()
        now_open = after.open_contradictions()
        unmasked = {key_of(text): key for key, text in self._briefed.items()}

        def is_settled(point: str, claim: str) -> bool:
            """Tell whether a callout that quotes these two opposing key points is now resolved."""
            point = unmasked.get(point, point)
            # The callout may quote outdated points. Update them to match the values of `was_open`.
            pair = Contradiction(self._before.successor(point), self._before.successor(claim))
            between_pair = [original for original in was_open if was_open[original] == pair]
            return bool(between_pair) and now_open.keys().isdisjoint(between_pair)

        callouts.drop_contradictions(self._note, is_settled)
        already_shown = {now_open[original] for original in was_open if original in now_open}
        for contradiction in dict.fromkeys(now_open.values()):
            if contradiction not in already_shown:
                self._add_contradiction(contradiction)

    def _add_contradiction(self, pair: Contradiction) -> None:
        """Put a callout under the contradicted point that quotes both claims and their sources."""
        points = points_of(self._note)
        point = points[pair.point]
        callouts.contradict(
            self._note,
            # A second copy of a secret would be refused.
            point=point._replace(text=self._briefed.get(pair.point, point.text)),
            origin=self._origin(pair.point),
            claim=points[pair.claim].text,
            source=self._new_point_sources.get(pair.claim) or self._origin(pair.claim),
        )

    def _origin(self, key: str) -> str:
        """Name the source of the "Key Points" bullet hashed as `key`: a capture, or "a hand edit".

        A callout cites it when the bullet is replaced or contradicted.
        """
        # A point may also have arrived as the new text that replaced or contradicted another.
        assertions = self._record.of_kind(
            StatementKind.ASSERTED, StatementKind.SUPERSEDED, StatementKind.CONTRADICTED
        )
        of_this_point = [statement for statement in assertions if statement.asserted_key == key]
        if of_this_point and all(statement.by_hand for statement in of_this_point):
            return "a hand edit"
        # A new page has no `sources` yet, so the files being merged into it are used.
        return self._origins.source_to_cite(key, self._page_sources or self._sources)


def _as_briefed(note: NoteFile) -> dict[str, str]:
    """Return, by hash, a page's key points as a briefing shows them, with their secrets masked."""
    lines = redacted(note.text).split("\n")
    shown = {}
    for key, point in points_of(note).items():
        _bullet, *words = " ".join(lines[point.start : point.text_end]).split()
        shown[key] = " ".join(words)
    return shown


def _keys_quoted(quotation: str, points: Mapping[str, str]) -> set[str]:
    """Return the hashes of the points that are a quotation, or else of those that contain it.

    A part is sought ignoring case and emphasis.
    """
    whole = {key for key, text in points.items() if text == quotation}
    if whole or not slug(quotation):
        return whole
    wanted = prose.comparable_text(quotation)
    return {key for key, text in points.items() if wanted in prose.comparable_text(text)}
