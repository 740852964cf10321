"""A memory folder: each memory's age, and its way into and out of the archive."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.edit.transaction import transaction
from mnemo.engine.gate import Gate
from mnemo.extract.formats.obsidian.wikilinks import WIKILINK_PATTERN, Markup
from mnemo.model import paths
from mnemo.model.errors import MnemoError, RefusedError
from mnemo.model.times import is_date
from mnemo.model.wording import did_you_mean
from mnemo.presets.memory.index import ARCHIVE, INDEX, MemoryIndex
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan
from mnemo.refs.addresses import address_of, split_link

EVERGREEN, ACTIVE, ARCHIVED = "evergreen", "active", "archive"
BASE_DAYS, MAX_DAYS = 14, 120
_DEEP = "_/" * 32
_AGENT_HOMES = (".claude", ".codex", ".Codex")


class Memory(NamedTuple):
    name: str
    path: str
    note: NoteFile
    is_archived: bool

    @property
    def tier(self) -> str:
        """A guess errs toward evergreen, which never decays."""
        front = self.note.front
        if self.is_archived or front.text("tier") in (EVERGREEN, ACTIVE):
            return ARCHIVED if self.is_archived else front.text("tier")
        kinds = {front.text("type"), *front.values("metadata"), re.split("[_-]", self.name)[0]}
        words = re.sub(rf"{WIKILINK_PATTERN}|\[[^\]]*\]\([^)]*\)", "", self.note.text)
        is_rule = re.search(r"(?i)hard[ -]ban|must never|\bforbidden\b", words) or "NEVER" in words
        return EVERGREEN if is_rule or kinds & {"user", "feedback"} else ACTIVE

    @property
    def hits(self) -> int:
        written = self.note.front.text("hits")
        return int(written) if re.fullmatch(r"[0-9]{1,9}", written) else 0

    @property
    def window(self) -> int:
        return min(BASE_DAYS * (1 + self.hits), MAX_DAYS)

    def idle(self, today: str) -> int | None:
        used = self.note.front.text("last_used")
        return (
            (date.fromisoformat(today) - date.fromisoformat(used[:10])).days
            if is_date(used)
            else None
        )

    def is_stale(self, today: str) -> bool:
        return self.tier == ACTIVE and (self.idle(today) or 0) > self.window


class Folder:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._index = MemoryIndex(plan)
        self._moves: dict[str, str] = {}
        self._fields: dict[str, dict[str, str | int]] = {}
        self.memories = [
            *self._read(plan.folder, False),
            *self._read(paths.child(plan.folder, ARCHIVE), True),
        ]
        self._names = Counter(each.name for each in self.memories)
        self._live = {each.name for each in self.memories if not each.is_archived}

    def _read(self, folder: str, is_archived: bool) -> Iterator[Memory]:
        for name in self.plan.listing(folder):
            path = paths.child(folder, name)
            if (
                name.endswith(".md")
                and name not in (INDEX, "README.md")
                and (note := self.plan.open(path))
            ):
                if error := note.front.error:
                    cause = f"its front matter is malformed: {error.text}"
                    self.plan.remarks.append(f"Left {note.name} alone: {cause}")
                    continue
                yield Memory(paths.stem(name), path, note, is_archived)

    def named(self, written: str) -> Memory:
        key = slug(written.removesuffix(".md").rpartition("/")[2])
        by_file = [each for each in self.memories if slug(each.name) == key]
        by_field = [each for each in self.memories if slug(each.note.front.text("name")) == key]
        if key and (found := by_file + by_field):
            return found[0]
        hint = did_you_mean(written, (each.name for each in self.memories))
        raise MnemoError(
            f"there is no memory `{written}`", hint or "`mnemo vault gc report` lists them"
        )

    def set(self, memory: Memory, **fields: str | int) -> None:
        self._fields.setdefault(memory.path, {}).update(fields)

    def has_namesake(self, memory: Memory) -> bool:
        """A new memory may take the name of one that is archived."""
        return self._names[memory.name] > 1

    def archive(self, memory: Memory) -> None:
        if self.has_namesake(memory):
            raise RefusedError(
                f"{ARCHIVE}/{memory.name}.md already exists", hint="rename one of the two"
            )
        self._index.tiers[memory.name] = memory.tier
        self._index.shelve(memory.name, self._live)
        self.set(memory, tier=ARCHIVED)
        self._moves[memory.path] = paths.child(self.plan.folder, f"{ARCHIVE}/{memory.name}.md")

    def restore(self, memory: Memory) -> None:
        tier = self._index.tiers.pop(memory.name, ACTIVE)
        self._index.restore(memory.name)
        self.set(memory, tier=tier if tier == EVERGREEN else ACTIVE, last_used=self.plan.today)
        self._moves[memory.path] = paths.child(self.plan.folder, f"{memory.name}.md")

    @property
    def is_ignored(self) -> bool:
        """By git, in which case no rule applies to it."""
        return self.plan.draft.base.snapshot.node(self._index.path) is None

    def _relinked(self, text: str, old: str, new: str) -> str:
        """The text of a file that moves from `old` to `new`, with its links following the moves."""
        utf8 = text.encode()
        for link in reversed(Markup(utf8).outline.links):
            (written, _), start, end = split_link(link.text), link.start, link.end
            target = posixpath.normpath(paths.child(paths.parent(old), unquote(written)))
            moved = self._moves.get(target, target)
            if written[:1] not in ("", "/") and (old != new or moved != target):
                # Rooted deeper than any link climbs, since the folder may be the workspace's top.
                address = address_of(_DEEP + new, written, posixpath.normpath(_DEEP + moved))
                head, found, tail = utf8[start:end].rpartition(written.encode())
                utf8 = (
                    utf8[:start] + head + (address.encode() if found else b"") + tail + utf8[end:]
                )
        return utf8.decode()

    def _in_index(self, line: str, places: Container[str]) -> str:
        """A link follows its memory only if it leads to no file, since it may mean a namesake."""

        def relinked(match: re.Match[str]) -> str:
            opening, folder, name = match[1], match[2] or "", match[3]
            for each in (folder, "", f"{ARCHIVE}/"):
                if paths.child(self.plan.folder, each + unquote(name)) in places:
                    return opening + each + name
            return match[0]

        return re.sub(rf"(\]\(<?(?:\./)?)({ARCHIVE}/)?([^/)#>]+\.md)", relinked, line)

    def settle(self) -> None:
        """Files move before their fields change, so that the repair of links can follow them."""
        plan = self.plan
        for old, new in self._moves.items():
            plan.move(old, new)
        if self._moves:
            own = {self._moves.get(each.path, each.path): each.path for each in self.memories}
            for path, old in own.items():
                plan.write(path, self._relinked(plan.text(path) or "", old, path))
            self._index.save(partial(self._in_index, places=own))
            others = set(plan.draft.base.snapshot.walk()) - {*own, self._index.path}
            plan.repair_links(others)
        for old, fields in self._fields.items():
            path = self._moves.get(old, old)
            note = plan.open(path)
            assert note is not None
            for key, value in fields.items():
                note.set(key, value)
            plan.save(path, note)


@contextmanager
def open_folder(gate: Gate, written: str | None, *, confined: bool) -> Iterator[Folder]:
    """With `confined`, a folder that is given must be inside the workspace."""
    here = os.path.join(gate.top, gate.start)
    folder = os.path.realpath(os.path.join(here, written) if written else _default(here))
    root = os.path.realpath(
        os.path.join(gate.top, gate.side(gate.working_tree()).config.inputs.root)
    )
    if confined and written and not Path(folder).is_relative_to(root):
        raise MnemoError(f"{written} is outside this workspace")
    if not os.path.isfile(os.path.join(folder, INDEX)):
        raise MnemoError(f"{written or folder} has no {INDEX}")
    with Gate(folder) as own, transaction(own) as draft:
        yield Folder(Plan(draft, own.start))


def _default(here: str) -> str:
    project = re.sub(r"[^A-Za-z0-9]", "-", os.path.realpath(here))
    homes = (os.path.expanduser(f"~/{home}/projects/{project}/memory") for home in _AGENT_HOMES)
    for folder in (here, os.path.join(here, "memory"), *homes):
        if os.path.isfile(os.path.join(folder, INDEX)):
            return folder
    raise MnemoError(
        f"there is no {INDEX} here, in memory/, or in an agent's folder for this project",
        "name the folder with --memory-dir",
    )
