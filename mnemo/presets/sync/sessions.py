"""The sessions that have been synced, as their digests record them."""

import hashlib
from datetime import datetime
from typing import Any

from mnemo.extract.facts import FrontMatter
from mnemo.index.digests import is_filed_digest
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.presets.sync.manifest import Manifest
from mnemo.presets.upkeep.moments import instant_if_any

SESSION_PREFIX = "session-"
# In a digest, the fingerprints of the manifests that have been applied.
SYNCED = "manifests"
# A fingerprint's first letter gives its version.
_VERSION_1, _VERSION_2 = "m", "n"
_NOT_IN_VERSION_1: dict[str, Any] = {
    "cwd": True,
    "git": {"files_changed", "uncommitted"},
    "entities": {"__all__": {"evidence_turn", "match_candidates", "match_confidence"}},
}


def session_name(session_id: str) -> str:
    return SESSION_PREFIX + paths.portable_stem(session_id).removeprefix(SESSION_PREFIX)


def fingerprints(manifest: Manifest) -> tuple[str, str]:
    """The one to record, and that of version 1, which took an empty list for no list."""
    return (
        _VERSION_2 + _hash(manifest.model_dump_json(exclude_unset=True)),
        _VERSION_1
        + _hash(manifest.model_dump_json(exclude_defaults=True, exclude=_NOT_IN_VERSION_1)),
    )


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class Sessions:
    def __init__(self, workspace: Workspace) -> None:
        digests = [p for p in workspace.files_with(Role.DIGEST) if is_filed_digest(workspace, p)]
        self._fronts: dict[str, FrontMatter] = {
            session_name(front.text("session_id")): front for front in map(workspace.front, digests)
        }

    def time_of(self, name: str, logged: str) -> datetime | None:
        """A log has the session's local time, to the minute. Its digest has the rest."""
        time = instant_if_any(logged)
        ended = instant_if_any(self._front(name).text("ended_at"))
        if time is None or ended is None:
            return time
        time = time.replace(tzinfo=ended.tzinfo)
        return ended if ended.replace(second=0) == time else time

    def logged_everything(self, name: str) -> bool:
        """Version 1 logged what a session changed, and not what it only confirmed."""
        synced = self._front(name).values(SYNCED)
        return bool(synced) and all(each.startswith(_VERSION_2) for each in synced)

    def _front(self, name: str) -> FrontMatter:
        return self._fronts.get(name, FrontMatter())
