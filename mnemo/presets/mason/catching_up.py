"""Bringing a concept's record level with its page, which others write too."""

from collections.abc import Callable, Iterable

from mnemo.presets.mason import callouts
from mnemo.presets.mason.callouts import points_of
from mnemo.presets.mason.confidence import LEVELS, NO_SUPPORT, confidence_of
from mnemo.presets.mason.days import days_in, days_of
from mnemo.presets.mason.openings import opening_of
from mnemo.presets.mason.origins import Origins
from mnemo.presets.mason.points import Points
from mnemo.presets.mason.statements import (
    DOUBTED,
    GAVE,
    OPENED,
    RATED,
    REMOVED,
    SAID,
    SUPERSEDED,
    Record,
    Statement,
    key_of,
)
from mnemo.presets.upkeep.history import History
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.notefile import NoteFile


def adopt(record: Record, history: History, path: str, origins: Origins) -> None:
    """Date what a page held before it had a record, by its captures and its versions in git.

    What came with no new capture is left out, and is then found to be a person's.
    """
    versions = [each.note for each in history.versions(path)]
    seen, said = set[str](), dict[str, str]()
    for note in reversed(versions):
        sources = note.front.values("sources")
        added = days_in(set(sources) - seen)
        seen.update(sources)
        for key in {*points_of(note), *map(key_of, callouts.former_points(note))} - said.keys():
            days = days_in(origins.compiled_before(key, sources)) or added
            said[key] = max(days, default="")
        if added:
            _adopt_page(record, note, added)
    for key, day in sorted(said.items()):
        if day:
            record.add(Statement(day, SAID, key))
    for verb, read in ((SUPERSEDED, callouts.supersessions), (DOUBTED, callouts.contradictions)):
        for point, claim in dict.fromkeys(
            pair for note in reversed(versions) for pair in read(note)
        ):
            keys = key_of(point), key_of(claim)
            if day := max(said.get(key, "") for key in keys):
                record.add(Statement(day, verb, *keys))


def _adopt_page(record: Record, note: NoteFile, days: set[str]) -> None:
    opened, key = record.newest(OPENED), key_of(opening_of(note))
    if opened is None or opened.key != key:
        record.add(Statement(max(days), OPENED, key))
    for day in sorted(days):
        level = _confidence(note) if day == max(days) else LEVELS[0]
        record.add(Statement(day, RATED, level, NO_SUPPORT))


def adopt_removed(record: Record, note: NoteFile, keys: Iterable[str], origins: Origins) -> None:
    """Without git, only the origins tell that the page once had these points."""
    sources = note.front.values("sources")
    adopted_days = days_in(sources) - {each.day for each in record.having(GAVE)}
    for key in sorted(set(keys) - Points(record).known - points_of(note).keys()):
        for day in sorted(days_in(origins.compiled_before(key, sources)) & adopted_days):
            record.add(Statement(day, SAID, key))


def record_hand_edits(record: Record, history: History, path: str, note: NoteFile) -> None:
    """Whatever the page says that its record does not, a person has said."""

    def add(verb: str, key: str, is_edited: Callable[[NoteFile], bool]) -> None:
        newest = record.newest()
        after = record.moment(newest) if newest else None
        day = history.edit_moment(path, is_edited, after).day
        record.add(Statement(day, verb, key, by_hand=True))

    present = points_of(note).keys()
    # Restoring an old point ends its successor, which the person has kept too.
    while differing := Points(record).current ^ present:
        key = min(differing)
        add(SAID if key in present else REMOVED, key, _agrees_on(key, note, record))
    opened, opening = record.newest(OPENED), key_of(opening_of(note))
    if opened is None or opened.key != opening:
        add(OPENED, opening, lambda version: key_of(opening_of(version)) == opening)
    if confidence_of(record) != (level := _confidence(note)):
        add(RATED, level, lambda version: _confidence(version) == level)


def _agrees_on(key: str, note: NoteFile, record: Record) -> Callable[[NoteFile], bool]:
    """A version from before the point was compiled lacks it too, but shows no edit."""
    compiled = {e.day for e in record.statements if key in (e.key, e.other) and not e.by_hand}
    days, is_present = compiled & days_of(note), key in points_of(note)

    def agrees(version: NoteFile) -> bool:
        is_later = days <= days_of(version)
        return is_later and (key in points_of(version)) == is_present

    return agrees


def _confidence(note: NoteFile) -> str:
    return slug(note.front.text("confidence")) or LEVELS[0]
