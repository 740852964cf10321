"""Updating a concept page's stored history with what people and other tools did to the page."""

from collections.abc import Callable, Iterable
from itertools import chain

from mnemo.features.vault.presets.mason import callouts
from mnemo.features.vault.presets.mason.callouts import points_of
from mnemo.features.vault.presets.mason.confidence import LEVELS, NO_SUPPORT, confidence_of
from mnemo.features.vault.presets.mason.days import days_in, edit_test
from mnemo.features.vault.presets.mason.openings import opening_of
from mnemo.features.vault.presets.mason.origins import Origins
from mnemo.features.vault.presets.mason.points import Points
from mnemo.features.vault.presets.mason.statements import (
    PageRecord,
    Statement,
    StatementKind,
    key_of,
)
from mnemo.features.vault.upkeep.history import History
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile


def rebuild_record(record: PageRecord, history: History, path: str, origins: Origins) -> None:
    """Rebuild the history, `record`, of a concept page that mnemo has not tracked, from git.

    A key point is dated by the capture that it is known to come from, or else by those added to
    `sources` in the same version. A point with neither is left out, and later counts as a hand
    edit.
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
            _rebuild_opening_and_rating(record, note, new_days)

    for key, day in sorted(point_days.items()):
        if day:
            record.add(Statement(day, StatementKind.ASSERTED, key))
    _rebuild_conflicts(
        record, StatementKind.SUPERSEDED, map(callouts.supersessions, oldest_first), point_days
    )
    _rebuild_conflicts(
        record, StatementKind.CONTRADICTED, map(callouts.contradictions, oldest_first), point_days
    )


def _rebuild_opening_and_rating(record: PageRecord, note: NoteFile, new_days: set[str]) -> None:
    """Record a past version's first paragraph and `confidence`, for a page that has no history.

    `new_days` are the days whose captures the version `note` added to `sources`. The last is taken
    as its author, and gets the stated confidence. The others get the lowest, which raises nothing.
    """
    *earlier_days, last_day = sorted(new_days)
    opening = key_of(opening_of(note))
    if not _is_recorded_opening(record, opening):
        record.add(Statement(last_day, StatementKind.SET_OPENING, opening))
    # Each further day normally raises the confidence a level, as from low to medium. NO_SUPPORT
    # prevents that, since the stated confidence already counts these days.
    for day in earlier_days:
        record.add(Statement(day, StatementKind.RATED, LEVELS[0], NO_SUPPORT))
    record.add(Statement(last_day, StatementKind.RATED, _stated_confidence(note), NO_SUPPORT))


def _rebuild_conflicts(
    record: PageRecord,
    kind: StatementKind,
    conflicts_by_version: Iterable[list[tuple[str, str]]],
    point_days: dict[str, str],
) -> None:
    """Add to a page's rebuilt history the conflicts that the callouts of its past versions show.

    Each is a key point and the claim that replaced or contradicted it, as `kind` says. It is dated
    by the later of their days in `point_days`, and skipped if neither has one.
    """
    for point, claim in dict.fromkeys(chain.from_iterable(conflicts_by_version)):
        point_key = key_of(point)
        claim_key = key_of(claim)
        if day := max(point_days.get(point_key, ""), point_days.get(claim_key, "")):
            record.add(Statement(day, kind, point_key, claim_key))


def record_lost_points(
    record: PageRecord, note: NoteFile, keys: Iterable[str], origins: Origins
) -> None:
    """Record which of the "Key Points" bullets `keys` a page lost before mnemo kept its history.

    They are neither on the page nor in `record`, but `origins` shows that a capture file in its
    `sources` stated them. Each is recorded as ASSERTED on that file's day. Its absence then counts
    as a person's deletion, so it is not added again.
    """
    sources = note.front_matter.values("sources")
    # Every merge of a day's captures that mnemo logged left an ADDED row, if only for the title.
    recorded_days = {statement.day for statement in record.of_kind(StatementKind.ADDED)}
    untracked_days = days_in(sources) - recorded_days
    for key in sorted(set(keys) - Points(record).known - points_of(note).keys()):
        for day in sorted(days_in(origins.compiled_before(key, sources)) & untracked_days):
            record.add(Statement(day, StatementKind.ASSERTED, key))


def record_hand_edits(record: PageRecord, history: History, path: str, note: NoteFile) -> None:
    """Record as a person's edit each way in which a concept's page differs from its history.

    That covers its key points, opening paragraph and confidence. Each edit is dated from the file's
    versions, so that only a newer day can override it.
    """

    def record_edit(kind: StatementKind, key: str, is_edited: Callable[[NoteFile], bool]) -> None:
        """Add a person's statement, dated by the versions that `is_edited` recognises."""
        newest = record.newest()
        after = record.moment(newest) if newest else None
        day = history.estimate_edit_time(path, is_edited, after).day
        record.add(Statement(day, kind, key, by_hand=True))

    on_page = points_of(note).keys()
    # Compare again after each edit. Recording that a person restored an old point ends the point
    # that replaced it, which must then be recorded too if it is still on the page.
    while differing := Points(record).current ^ on_page:
        key = min(differing)
        kind = StatementKind.ASSERTED if key in on_page else StatementKind.REMOVED
        record_edit(kind, key, _point_edit_test(key, note, record))

    opening = key_of(opening_of(note))
    if not _is_recorded_opening(record, opening):
        record_edit(
            StatementKind.SET_OPENING,
            opening,
            lambda version: key_of(opening_of(version)) == opening,
        )

    level = _stated_confidence(note)
    if confidence_of(record) != level:
        record_edit(
            StatementKind.RATED, level, lambda version: _stated_confidence(version) == level
        )


def _point_edit_test(key: str, note: NoteFile, record: PageRecord) -> Callable[[NoteFile], bool]:
    """Return a test of whether a past version of `note` shows a person's edit of a key point.

    The person added or removed the "Key Points" bullet whose hash is `key`. The caller dates that
    by the versions that pass. They must already cite the days whose captures spoke of the point: an
    older version lacks it only because it had not been added yet.
    """
    compiled_days = set()
    for statement in record.statements:
        # Where one point replaces or contradicts another, `detail` is the hash of the new one.
        if key in (statement.key, statement.detail) and not statement.by_hand:
            compiled_days.add(statement.day)
    is_on_page = key in points_of(note)
    return edit_test(note, compiled_days, lambda version: (key in points_of(version)) == is_on_page)


def _is_recorded_opening(record: PageRecord, key: str) -> bool:
    """Tell whether `key` is the hash of the newest opening paragraph in a page's history."""
    opened = record.newest(StatementKind.SET_OPENING)
    return opened is not None and opened.key == key


def _stated_confidence(note: NoteFile) -> str:
    """Return the confidence in the page's front matter, or the lowest if it gives none."""
    return slug(note.front_matter.text("confidence")) or LEVELS[0]
