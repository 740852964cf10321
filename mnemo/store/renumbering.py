"""Giving a ledger entry another id, because another branch has taken its own."""

from collections.abc import Sequence
from typing import NamedTuple

from mnemo.edit.amendments import approve_renumbering
from mnemo.edit.rewriter import Rewriter, in_order
from mnemo.edit.textfile import rewritten
from mnemo.edit.transaction import Draft
from mnemo.engine.ranges import default_branch
from mnemo.engine.sides import side_with
from mnemo.extract.formats.store import ENTRIES
from mnemo.extract.scanners.references import entry_id, entry_pattern
from mnemo.index import names
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model.errors import RefusedError
from mnemo.model.findings import Place
from mnemo.model.refs import ENTRY
from mnemo.model.text import line_end, line_start
from mnemo.store.merge import merged_store
from mnemo.store.storefile import dump_store, parse_store, refresh_page


class Renumbered(NamedTuple):
    moves: dict[str, str]
    citations: int
    left: list[str]


def renumber_entries(draft: Draft, pairs: Sequence[tuple[str, str]]) -> Renumbered:
    """The entry that the default branch has, or else the one that HEAD has, keeps the id."""
    workspace, rewriter, count = draft.workspace, Rewriter(draft), 0
    path, prefix = workspace.inputs.store, workspace.inputs.entry_prefix
    moves = {_named(old, prefix): _named(new, prefix) for old, new in pairs}
    versions = _stages(draft) or [draft.read(path) or b""]
    stores = [parse_store(data, path) if data else {} for data in versions]
    tables, is_stored = [store.get(ENTRIES, {}) for store in stores], False
    for old, new in moves.items():
        keeper = _keeper(draft, old)
        is_taken = any(each.is_defined(names.ENTRIES, new) for each in (workspace, keeper))
        is_taken |= any(entry_id(key, prefix) == new for table in tables for key in table)
        if is_taken or list(moves.values()).count(new) > 1:
            raise RefusedError(f"`{new}` is taken", hint="use the next free number")
        kept = keeper.text(path)
        rival = parse_store(kept, path).get(ENTRIES, {}) if kept else {}
        movers = [
            (table, key)
            for table in tables
            for key in table
            if entry_id(key, prefix) == old and table[key] != rival.get(key)
        ]
        if len(movers) + _renumber(rewriter, keeper, _headlines(workspace, old), old, new) != 1:
            hint = "only an entry that the default branch lacks can move; the others are frozen"
            raise RefusedError(f"there is not one new entry `{old}` to renumber", hint=hint)
        for table, key in movers:
            table[new + key.removeprefix(old)], is_stored = table.pop(key), True
        count += _renumber(rewriter, keeper, _citations(rewriter, old), old, new)
    rewriter.flush()
    if is_stored:
        text = dump_store(merged_store(stores) if stores[1:] else stores[0])
        draft.write(path, rewritten(draft.read(path), text, path))
        refresh_page(draft)
    approve_renumbering(draft, moves)
    return Renumbered(moves, count, in_order(rewriter.left))


def _named(written: str, prefix: str) -> str:
    name = entry_id(prefix * written[:1].isdigit() + written, prefix)
    if not entry_pattern(prefix).fullmatch(name):
        raise RefusedError(f"`{written}` is no entry id", hint=f"write `{prefix}` and a number")
    return name


def _stages(draft: Draft) -> list[bytes]:
    """The base, ours and theirs, if the store is in conflict."""
    repository, path = draft.gate.git, draft.workspace.inputs.store
    rows = repository.git.records("--literal-pathspecs", "ls-files", "-z", "--unmerged", "--", path)
    blobs = {row.split()[2]: repository.objects.read(row.split()[1]) for row in rows}
    return [blobs.get(stage, b"") for stage in "123"] if blobs else []


def _keeper(draft: Draft, name: str) -> Workspace:
    gate = draft.gate
    default = default_branch(gate.git)
    commits = [default] * bool(default) + gate.parents * (len(gate.parents) > 1 or not default)
    sides = (side_with(gate.loader, gate.git.snapshot(c), draft.base.config) for c in commits)
    known = list(map(gate.workspace, sides))
    return next((each for each in known if each.is_defined(names.ENTRIES, name)), known[0])


def _renumber(
    rewriter: Rewriter, keeper: Workspace, places: list[Place], old: str, new: str
) -> int:
    """Only on the lines that the entry which keeps the id did not come with."""
    count, prefix = 0, rewriter.workspace.inputs.entry_prefix
    was = old.removeprefix(prefix).encode()
    for place in places:
        text = rewriter.text(place.path)
        at = text.find(was, place.start, place.end)
        line = text[line_start(text, place.start) : line_end(text, place.start)]
        if at >= 0 and line not in keeper.text(place.path).split(b"\n"):
            rewriter.replace(place.path, at, at + len(was), new.removeprefix(prefix))
            count += 1
    return count


def _headlines(workspace: Workspace, name: str) -> list[Place]:
    docs = (p for p, _ in workspace.holders(names.ENTRIES, name) if p != workspace.inputs.store)
    return [
        Place(p, e.start, e.end) for p in docs for e in workspace.doc(p).entries if e.text == name
    ]


def _citations(rewriter: Rewriter, name: str) -> list[Place]:
    """Those that may be edited. The others are listed."""
    workspace, found = rewriter.workspace, []
    for path in workspace.files_with(Role.CODE):
        for ref in workspace.refs(path):
            if (ref.kind, ref.text) != (ENTRY, name):
                continue
            place = Place(path, ref.start, ref.end)
            if obstacle := rewriter.editable.obstacle(path, ref):
                rewriter.leave(place, f"`{name}` may mean the renumbered entry, but {obstacle}")
            else:
                found.append(place)
    return found
