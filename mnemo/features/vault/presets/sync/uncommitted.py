"""Which uncommitted notes are a sync's own, and which are private or somebody's edits."""

import json
import os
from collections.abc import Collection, Iterable

from mnemo.core.edit.journal import Write
from mnemo.core.index.cache import digest
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import shorten
from mnemo.core.snapshot.tree import changed_paths
from mnemo.features.digests.filing import DRAFTS_FOLDER
from mnemo.features.vault import links
from mnemo.features.vault.presets.sync.projects import is_derived
from mnemo.features.vault.upkeep.plan import Plan

# What `links.target_of` gives for a link that leads nowhere.
_NO_TARGET = ""
_MAX_LIST_LENGTH = 200


class Uncommitted:
    """The notes that differ from HEAD: those that are as a sync left them, and anyone else's."""

    def __init__(self, plan: Plan) -> None:
        """Sort the notes that differ from HEAD by who changed them, to decide what to commit."""
        self._plan = plan
        self._repository = plan.draft.gate.repository
        self._record_path = os.path.join(plan.draft.gate.state_folder, "last-sync.json")
        self._record = self._read_record()
        changed, tracked = self._changed_notes()
        # Written by an earlier sync, and not edited since.
        self._written_by_sync = self._unedited_since_sync(changed)
        self._changed_by_others = [path for path in changed if path not in self._written_by_sync]
        self._edited = [path for path in self._changed_by_others if path in tracked]
        # A person's untracked notes. Nobody has chosen to share them, so no commit holds or names
        # them.
        self.private = set(self._changed_by_others) - tracked
        # An earlier sync, which committed nothing, may have made these from private notes.
        self._untracked_from_sync = self._written_by_sync - tracked
        # Notes that a sync wrote but that stay out of the commit, since they reveal private ones.
        self._kept_back: set[str] = set()

    def _changed_notes(self) -> tuple[list[str], set[str]]:
        """Return the notes that differ from HEAD, and those of them that HEAD has."""
        if not self._repository:
            return [], set()
        on_disk = self._plan.draft.base
        head = self._repository.snapshot(self._repository.head)
        changed = changed_paths(head, on_disk.snapshot)
        notes = [path for path in changed if Role.NOTE in on_disk.scope.roles(path)]
        return notes, set(filter(head.is_file, notes))

    def _unedited_since_sync(self, notes: list[str]) -> set[str]:
        """Return the notes whose content is exactly what an earlier sync recorded writing."""
        recorded: dict[str, str] = {}
        for hashes in self._record.values():
            recorded.update(hashes)
        unedited = set()
        for path in notes:
            if path in recorded and recorded[path] == _hash(self._plan.draft.original(path)):
                unedited.add(path)
        return unedited

    def exclude_from_commit(self) -> set[str]:
        """Return the notes that the commit must not hold or link to, and keep them out of it.

        They are a person's untracked (private) notes, and the untracked notes of earlier syncs that
        link, directly or through each other, to a private note or to a missing one.
        """
        workspace = self._plan.draft.workspace
        targets_by_note = {}
        for path in self._untracked_from_sync:
            # A generated page is about to be rewritten without such links.
            if not is_derived(workspace, path):
                note_links = links.links_in(workspace, path)
                targets = {links.target_of(workspace, path, link) for link in note_links}
                targets_by_note[path] = targets

        unshared = self.private | {_NO_TARGET}
        has_grown = True
        while has_grown:
            has_grown = False
            for path, targets in targets_by_note.items():
                if path not in unshared and targets & unshared:
                    unshared.add(path)
                    self._kept_back.add(path)
                    has_grown = True
        return self.private | self._kept_back

    def keep_back_pages_except(self, wanted: Collection[str]) -> None:
        """Keep out of the commit each untracked generated page, such as an index, not in `wanted`.

        `wanted` has the pages that the committed notes need. Any other was made for private notes,
        and would reveal their folder.
        """
        workspace = self._plan.draft.workspace
        for path in self._untracked_from_sync:
            if path not in wanted and is_derived(workspace, path):
                self._kept_back.add(path)

    def remarks(self) -> list[str]:
        """Return a remark for each of a sync's own notes that is kept out of the commit."""
        cause = "since it tells of a note that is not committed"
        shown = map(self._plan.show, sorted(self._kept_back))
        return [f"Did not commit {path}, {cause}." for path in shown]

    def mark_ignored_private(self, planned: Collection[str]) -> None:
        """Count as private those of the planned paths that git ignores."""
        if not self._repository or not planned:
            return
        stdin = "".join(f"./{path}\0" for path in planned)
        _, stdout, _ = self._repository.git.attempt("check-ignore", "-z", "--stdin", given=stdin)
        for path in stdout.split("\0")[:-1]:
            self.private.add(path.removeprefix("./"))

    def require_no_edits(self) -> None:
        """Raise if a committed note, other than a draft digest, has somebody's uncommitted edits.

        Their edits must not be mixed with the session's.
        """
        edited = [path for path in self._edited if DRAFTS_FOLDER not in path.split("/")]
        if edited:
            shown = shorten(", ".join(map(self._plan.show, edited)), _MAX_LIST_LENGTH)
            raise MnemoError(f"notes have uncommitted edits: {shown}", "commit or stash them first")

    def to_commit(self) -> list[str]:
        """Return the paths to commit: what this sync writes, and what earlier ones did not commit.

        The earlier ones are included because this sync's notes may link to them.
        """
        return sorted(self._sync_files_after_this_one() - self._kept_back)

    def _sync_files_after_this_one(self) -> set[str]:
        """Return the uncommitted files of this sync and of earlier ones, except the private."""
        return self._written_by_sync.union(self._plan.draft.writes) - self.private

    def has_files_of(self, fingerprints: Collection[str]) -> bool:
        """Tell whether an earlier sync of the manifest with these hashes left files uncommitted.

        Raise if somebody has edited one of them since, as the commit would include their edit.
        """
        written: set[str] = set()
        for fingerprint in fingerprints:
            written.update(self._record.get(fingerprint, ()))
        for path in self._changed_by_others:
            if path in written:
                message = f"{self._plan.show(path)} has been edited since the sync"
                raise MnemoError(message, "commit the notes yourself")
        return bool(written & self._written_by_sync)

    def remember(self, fingerprint: str) -> None:
        """Plan to store a hash of each file that this sync writes, under its `fingerprint`.

        By these hashes, a later sync tells mnemo's uncommitted files from a person's edits. The
        record is kept outside the vault, and earlier syncs' hashes in it are brought up to date.
        """
        draft = self._plan.draft
        new_hashes = {path: _hash(draft.read(path)) for path in self._sync_files_after_this_one()}

        def hashes_of(paths: Iterable[str]) -> dict[str, str]:
            return {path: new_hashes[path] for path in paths if path in new_hashes}

        record = {}
        for earlier_fingerprint, files in self._record.items():
            # A sync is forgotten once none of its files waits to be committed.
            if not self._written_by_sync.isdisjoint(files):
                record[earlier_fingerprint] = hashes_of(files)
        record.setdefault(fingerprint, {}).update(hashes_of(draft.writes))
        draft.writes_outside_workspace[self._record_path] = Write(json.dumps(record).encode())

    def _read_record(self) -> dict[str, dict[str, str]]:
        """Return, by a manifest's fingerprint, the hash of each file that its sync wrote."""
        try:
            with open(self._record_path, encoding="ascii") as file:
                return dict(json.load(file))
        except (OSError, ValueError):
            return {}


def _hash(content: bytes | None) -> str:
    """Hash a file's content. A file that is gone hashes like an empty one."""
    return digest(content or b"")
