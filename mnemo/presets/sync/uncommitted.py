"""Which uncommitted notes are a sync's own, and which are private or somebody's edits."""

import json
import os
from collections.abc import Collection

from mnemo.edit.journal import Write
from mnemo.index.cache import digest
from mnemo.index.digests import DRAFTS_FOLDER
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.model.errors import MnemoError
from mnemo.model.wording import shorten
from mnemo.presets.sync.projects import is_derived
from mnemo.presets.upkeep.plan import Plan
from mnemo.snapshot.tree import changed_paths


class Uncommitted:
    """The notes that differ from HEAD: those that a sync left as they are, and anyone else's."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._repository = plan, plan.draft.gate.repository
        self._record = os.path.join(plan.draft.gate.state_folder, "last-sync.json")
        self._written = self._read_record()
        base, changed, tracked = plan.draft.base, list[str](), set[str]()
        if self._repository:
            head = self._repository.snapshot(self._repository.head)
            changed = changed_paths(head, base.snapshot)
            changed = [path for path in changed if Role.NOTE in base.scope.roles(path)]
            tracked = set(filter(head.is_file, changed))
        hashes = {path: each for files in self._written.values() for path, each in files.items()}
        self.own = {
            p for p in changed if p in hashes and hashes[p] == _hash(plan.draft.original(p))
        }
        self._others = [path for path in changed if path not in self.own]
        self._edited = [path for path in self._others if path in tracked]
        # Nobody has chosen to share these, so no commit holds or names them.
        self.private = {path for path in self._others if path not in tracked}
        # An earlier sync, which committed nothing, may have made these from private notes.
        self._new = self.own - tracked
        self._kept_back: set[str] = set()

    def left_out(self) -> set[str]:
        """The private notes, and the new notes that link to one, or to one that has since gone."""
        workspace = self._plan.draft.workspace
        linked = {
            path: {links.target_of(workspace, path, e) for e in links.links_in(workspace, path)}
            for path in self._new
            if not is_derived(workspace, path)
        }
        behind = self.private | {""}
        while more := {p for p in linked.keys() - behind if not behind.isdisjoint(linked[p])}:
            behind |= more
            self._kept_back |= more
        return self.private | self._kept_back

    def keep_back_pages_except(self, wanted: Collection[str]) -> None:
        """A derived page that no shared note calls for would give a private folder away."""
        workspace = self._plan.draft.workspace
        self._kept_back |= {p for p in self._new if p not in wanted and is_derived(workspace, p)}

    def remarks(self) -> list[str]:
        cause = "since it tells of a note that is not committed"
        return [f"Did not commit {self._plan.show(p)}, {cause}." for p in sorted(self._kept_back)]

    def add_ignored(self, planned: Collection[str]) -> None:
        if self._repository and planned:
            given = "".join(f"./{path}\0" for path in planned)
            _, out, _ = self._repository.git.attempt("check-ignore", "-z", "--stdin", given=given)
            self.private.update(path.removeprefix("./") for path in out.split("\0")[:-1])

    def require_no_edits(self) -> None:
        """Somebody is at work on these, and their edits must not be mixed with the session's."""
        if edited := [path for path in self._edited if DRAFTS_FOLDER not in path.split("/")]:
            shown = shorten(", ".join(map(self._plan.show, edited)), 200)
            raise MnemoError(f"notes have uncommitted edits: {shown}", "commit or stash them first")

    def to_commit(self) -> list[str]:
        """What this sync writes may link to what earlier ones left uncommitted."""
        return sorted(self._own_after_sync() - self._kept_back)

    def _own_after_sync(self) -> set[str]:
        return self.own.union(self._plan.draft.writes) - self.private

    def has_files_of(self, fingerprints: Collection[str]) -> bool:
        """Whether there is something to commit of a sync that was applied before."""
        written = {path for each in fingerprints for path in self._written.get(each, ())}
        if edited := [path for path in self._others if path in written]:
            shown = self._plan.show(edited[0])
            raise MnemoError(f"{shown} has been edited since the sync", "commit the notes yourself")
        return bool(written & self.own)

    def remember(self, fingerprint: str) -> None:
        """Note what this sync writes, so that a later one can tell it from anyone's edits."""
        draft = self._plan.draft
        hashes = {path: _hash(draft.read(path)) for path in self._own_after_sync()}
        record = {
            name: {path: hashes[path] for path in files if path in hashes}
            for name, files in self._written.items()
            if not self.own.isdisjoint(files)
        }
        written = {path: hashes[path] for path in draft.writes if path in hashes}
        record[fingerprint] = record.get(fingerprint, {}) | written
        draft.elsewhere[self._record] = Write(json.dumps(record).encode())

    def _read_record(self) -> dict[str, dict[str, str]]:
        """By a manifest's fingerprint, the hash of each file that its sync wrote."""
        try:
            with open(self._record, encoding="ascii") as file:
                return dict(json.load(file))
        except (OSError, ValueError):
            return {}


def _hash(content: bytes | None) -> str:
    return digest(content or b"")
