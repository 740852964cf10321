"""Bringing a concept's record level with its page, which others write too."""

from collections.abc import Callable, Iterable
from itertools import chain

from mnemo.features.vault.presets.mason import callouts
from mnemo.features.vault.presets.mason.callouts import points_of
from mnemo.features.vault.presets.mason.confidence import LEVELS, NO_SUPPORT, confidence_of
from mnemo.features.vault.presets.mason.days import days_in, edit_test
from mnemo.features.vault.presets.mason.openings import opening_of
from mnemo.features.vault.presets.mason.origins import Origins
from mnemo.features.vault.presets.mason.points import Points
from mnemo.features.vault.presets.mason.statements import Record, Statement, Verb, key_of
from mnemo.features.vault.upkeep.history import History
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile


def adopt(record: Record, history: History, path: str, origins: Origins) -> None:
    """Fill in the record of a page that has none, from its captures and its versions in git.

    What came with no new capture is left out, and is then found to be a person's.
    """
    oldest_first = [version.note for version in history.versions(path)]
    oldest_first.reverse()

    seen_sources: set[str] = set()
    # By key, the day that brought each point. Empty if no capture came with it.
    point_days: dict[str, str] = {}
    for note in oldest_first:
        sources = note.front_matter.values("sources")
        new_days = days_in(set(sources) - seen_sources)
        seen_sources.update(sources)
        keys = {*points_of(note), *map(key_of, callouts.former_points(note))}
        for key in keys - point_days.keys():
            days = days_in(origins.compiled_before(key, sources)) or new_days
            point_days[key] = max(days, default="")
        if new_days:
            _adopt_opening_and_rating(record, note, new_days)

    for key, day in sorted(point_days.items()):
        if day:
            record.add(Statement(day, Verb.SAID, key))
    _adopt_conflicts(record, Verb.SUPERSEDED, map(callouts.supersessions, oldest_first), point_days)
    _adopt_conflicts(record, Verb.DOUBTED, map(callouts.contradictions, oldest_first), point_days)


def _adopt_opening_and_rating(record: Record, note: NoteFile, new_days: set[str]) -> None:
    """Credit a version's opening and confidence to the last of the days that it added.

    The other days are recorded too, with a rating that raises nothing, so none counts twice.
    """
    *earlier_days, last_day = sorted(new_days)
    opening = key_of(opening_of(note))
    if not _is_recorded_opening(record, opening):
        record.add(Statement(last_day, Verb.OPENED, opening))
    for day in earlier_days:
        record.add(Statement(day, Verb.RATED, LEVELS[0], NO_SUPPORT))
    record.add(Statement(last_day, Verb.RATED, _stated_confidence(note), NO_SUPPORT))


def _adopt_conflicts(
    record: Record,
    verb: Verb,
    conflicts_by_version: Iterable[list[tuple[str, str]]],
    point_days: dict[str, str],
) -> None:
    """Record each pair of a point and a claim against it, on the later of their two days."""
    for point, claim in dict.fromkeys(chain.from_iterable(conflicts_by_version)):
        point_key = key_of(point)
        claim_key = key_of(claim)
        if day := max(point_days.get(point_key, ""), point_days.get(claim_key, "")):
            record.add(Statement(day, verb, point_key, claim_key))


def adopt_removed(record: Record, note: NoteFile, keys: Iterable[str], origins: Origins) -> None:
    """Record which of these points the page had, and lost, before it had a record.

    Without git, only the origins tell that the page once had them.
    """
    sources = note.front_matter.values("sources")
    recorded_days = {statement.day for statement in record.having(Verb.GAVE)}
    adopted_days = days_in(sources) - recorded_days
    for key in sorted(set(keys) - Points(record).known - points_of(note).keys()):
        for day in sorted(days_in(origins.compiled_before(key, sources)) & adopted_days):
            record.add(Statement(day, Verb.SAID, key))


def record_hand_edits(record: Record, history: History, path: str, note: NoteFile) -> None:
    """Record as a person's edit each point, opening or confidence where page and record differ."""

    def record_edit(verb: Verb, key: str, is_edited: Callable[[NoteFile], bool]) -> None:
        """Add a person's statement, dated by the versions that `is_edited` recognises."""
        newest = record.newest()
        after = record.moment(newest) if newest else None
        day = history.edit_moment(path, is_edited, after).day
        record.add(Statement(day, verb, key, by_hand=True))

    on_page = points_of(note).keys()
    # Compare again after each edit: restoring an old point ends its successor, which the person
    # has kept too.
    while differing := Points(record).current ^ on_page:
        key = min(differing)
        verb = Verb.SAID if key in on_page else Verb.REMOVED
        record_edit(verb, key, _point_edit_test(key, note, record))

    opening = key_of(opening_of(note))
    if not _is_recorded_opening(record, opening):
        record_edit(Verb.OPENED, opening, lambda version: key_of(opening_of(version)) == opening)

    level = _stated_confidence(note)
    if confidence_of(record) != level:
        record_edit(Verb.RATED, level, lambda version: _stated_confidence(version) == level)


def _point_edit_test(key: str, note: NoteFile, record: Record) -> Callable[[NoteFile], bool]:
    """Return a test of whether a version shows the edit that added or removed a key point."""
    compiled_days = set()
    for statement in record.statements:
        if key in (statement.key, statement.detail) and not statement.by_hand:
            compiled_days.add(statement.day)
    is_on_page = key in points_of(note)
    return edit_test(note, compiled_days, lambda version: (key in points_of(version)) == is_on_page)


def _is_recorded_opening(record: Record, key: str) -> bool:
    """Tell whether the newest opening in the record has this key."""
    opened = record.newest(Verb.OPENED)
    return opened is not None and opened.key == key


def _stated_confidence(note: NoteFile) -> str:
    """Return the confidence in the page's front matter, or the lowest if it gives none."""
    return slug(note.front_matter.text("confidence")) or LEVELS[0]
