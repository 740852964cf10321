"""The sessions that have been synced, as their digests record them."""

import hashlib
from datetime import datetime
from typing import Any, NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.roles import Role
from mnemo.features.digests.filing import is_filed_digest
from mnemo.features.vault.presets.sync.manifest import Manifest
from mnemo.features.vault.upkeep.moments import parse_time_or_none

SESSION_PREFIX = "session-"
# In a digest, the fingerprints of the manifests that have been applied.
SYNCED = "manifests"
# The fields that tell when a digest or a note was last worked on, the most telling first.
LAST_DAY_FIELDS = ("ended_at", "updated", "applied_at")

# A fingerprint's first letter gives the version of the sync that wrote it.
_VERSION_1 = "m"
_VERSION_2 = "n"
_HASH_DIGITS = 12
_NOT_IN_VERSION_1: dict[str, Any] = {
    "cwd": True,
    "git": {"files_changed", "uncommitted"},
    "entities": {"__all__": {"evidence_turn", "match_candidates", "match_confidence"}},
}


class Fingerprints(NamedTuple):
    """The hashes by which a digest may have recorded one manifest."""

    current: str
    # Version 1 took an empty list for no list.
    version_1: str


def session_name(session_id: str) -> str:
    """Return what logs call a session: the ids `abc` and `session-abc` both give `session-abc`."""
    return SESSION_PREFIX + paths.portable_stem(session_id).removeprefix(SESSION_PREFIX)


def fingerprints(manifest: Manifest) -> Fingerprints:
    """Hash a manifest, so that a second sync of the same one is recognised and skipped.

    A digest that an old release wrote holds a hash of fewer fields, so both hashes are returned.
    """
    current = manifest.model_dump_json(exclude_unset=True)
    version_1 = manifest.model_dump_json(exclude_defaults=True, exclude=_NOT_IN_VERSION_1)
    return Fingerprints(_VERSION_2 + _hash(current), _VERSION_1 + _hash(version_1))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_HASH_DIGITS]


class Sessions:
    """The front matter of each filed digest, by the name that logs give its session."""

    def __init__(self, workspace: Workspace) -> None:
        self._fronts: dict[str, FrontMatter] = {}
        for path in workspace.files_with(Role.DIGEST):
            if is_filed_digest(workspace, path):
                front = workspace.front_matter(path)
                self._fronts[session_name(front.text("session_id"))] = front

    def time_of(self, name: str, logged: str) -> datetime | None:
        """Return the exact time of the session `name`'s log entry, or None if it has no time.

        `logged` comes from the entry's heading, such as `2026-05-26 17:30`. The session's digest
        supplies the time zone, and also the seconds if its `ended_at` is in that same minute.
        """
        time = parse_time_or_none(logged)
        ended = parse_time_or_none(self._front(name).text("ended_at"))
        if time is None or ended is None:
            return time
        time = time.replace(tzinfo=ended.tzinfo)
        if ended.replace(second=0) == time:
            return ended
        return time

    def logged_everything(self, name: str) -> bool:
        """Tell whether the notes' logs are known to hold every value that a session stated.

        Version 1 of the sync logged only what a session changed, and not what it confirmed. The
        first letter of each manifest hash in the session's digest tells which version synced it.
        """
        synced = self._front(name).values(SYNCED)
        if not synced:
            return False
        return all(fingerprint.startswith(_VERSION_2) for fingerprint in synced)

    def _front(self, name: str) -> FrontMatter:
        """Return the front matter of a session's digest, which is empty if it has no digest."""
        return self._fronts.get(name, FrontMatter())
