"""Giving a ledger entry another id, because another branch has taken its own."""

from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.edit.textfile import rewritten
from mnemo.core.edit.transaction import Draft, in_order
from mnemo.core.engine.ranges import default_branch
from mnemo.core.engine.sides import with_config
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import ENTRY
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_end, line_start
from mnemo.features.ledger.amendments import approve_renumbering
from mnemo.features.ledger.names import ENTRY_IDS
from mnemo.features.ledger.settings import Ledgers
from mnemo.features.store.loading import ENTRIES, Json
from mnemo.features.store.merge import merged_store
from mnemo.features.store.scope import store_files
from mnemo.features.store.storefile import dump_store, parse_store, refresh_page
from mnemo.prose.references import entry_id, entry_pattern
from mnemo.rewriting.rewriter import Rewriter

# Git's numbers for the base, ours and theirs of a file in conflict.
_STAGES = ("1", "2", "3")


class Renumbered(NamedTuple):
    # Old id to new id.
    moves: dict[str, str]
    # How many citations were rewritten, and a remark on each that was not.
    citations: int
    left: list[str]


def renumber_entries(draft: Draft, pairs: Sequence[tuple[str, str]]) -> Renumbered:
    """Give entries new ids, in the store or a doc, and rewrite the citations that came with them.

    Of two entries with one id, the one that the default branch has, or else HEAD, keeps it.
    """
    workspace = draft.workspace
    rewriter = Rewriter(draft)
    prefix = workspace.inputs.of(Ledgers).entry_prefix
    moves = {_full_id(old, prefix): _full_id(new, prefix) for old, new in pairs}
    stores = _store_versions(draft)
    tables = [store.get(ENTRIES, {}) for store in stores]
    citations = 0
    store_changed = False
    for old, new in moves.items():
        keeper = _side_that_keeps(draft, old)
        if _is_taken(new, workspace, keeper, tables) or list(moves.values()).count(new) > 1:
            raise RefusedError(f"`{new}` is taken", hint="use the next free number")
        in_store = _renumber_records(workspace, keeper, tables, old, new)
        in_docs = _renumber_places(rewriter, keeper, _headlines(workspace, old), old, new)
        if in_store + in_docs != 1:
            hint = "only an entry that the default branch lacks can move; the others are frozen"
            raise RefusedError(f"there is not one new entry `{old}` to renumber", hint=hint)
        if in_store:
            store_changed = True
        citations += _renumber_places(rewriter, keeper, _citations(rewriter, old), old, new)
    rewriter.flush()
    if store_changed:
        _write_store(draft, stores)
    approve_renumbering(draft, moves)
    return Renumbered(moves, citations, in_order(rewriter.left))


def _full_id(written: str, prefix: str) -> str:
    """Return an entry's id from what a user wrote: both `7` and `Round 7` give `Round 7`."""
    with_prefix = prefix + written if written[:1].isdigit() else written
    name = entry_id(with_prefix, prefix)
    if not entry_pattern(prefix).fullmatch(name):
        raise RefusedError(f"`{written}` is no entry id", hint=f"write `{prefix}` and a number")
    return name


def _store_versions(draft: Draft) -> list[Json]:
    """Return the store as a list of one or, if it is in conflict, the base, ours and theirs."""
    repository = draft.gate.repo
    path = store_files(draft.workspace.scope).store
    rows = repository.git.records("--literal-pathspecs", "ls-files", "-z", "--unmerged", "--", path)
    if not rows:
        return [_parse_or_empty(draft.read(path), path)]
    blobs = {}
    for row in rows:
        _mode, oid, stage, _path = row.split(maxsplit=3)
        blobs[stage] = repository.objects.read(oid)
    return [_parse_or_empty(blobs.get(stage), path) for stage in _STAGES]


def _parse_or_empty(data: bytes | None, path: str) -> Json:
    if not data:
        return {}
    return parse_store(data, path)


def _write_store(draft: Draft, versions: list[Json]) -> None:
    """Write the store and its page, after merging its versions if it was in conflict."""
    path = store_files(draft.workspace.scope).store
    store = merged_store(versions) if len(versions) > 1 else versions[0]
    draft.write(path, rewritten(draft.read(path), dump_store(store), path))
    refresh_page(draft)


def _side_that_keeps(draft: Draft, name: str) -> Workspace:
    """Return the workspace of the commit whose entry keeps the id `name`.

    That is the first to have it of the default branch and, during a merge or if there is no such
    branch, the parents. If none has it, it is the first of them.
    """
    gate = draft.gate
    commits: list[str | None] = []
    default = default_branch(gate.repo)
    if default:
        commits.append(default)
    if not default or len(gate.parents) > 1:
        commits += gate.parents
    workspaces = []
    for commit in commits:
        side = with_config(gate.loader, gate.repo.snapshot(commit), draft.base.config)
        workspaces.append(gate.workspace(side))
    for workspace in workspaces:
        if workspace.is_defined(ENTRY_IDS, name):
            return workspace
    return workspaces[0]


def _is_taken(name: str, workspace: Workspace, keeper: Workspace, tables: list[Json]) -> bool:
    """Tell whether an entry has this id on either side, or in any version of the store's table."""
    if workspace.is_defined(ENTRY_IDS, name) or keeper.is_defined(ENTRY_IDS, name):
        return True
    prefix = workspace.inputs.of(Ledgers).entry_prefix
    return any(_keys_with_id(table, name, prefix) for table in tables)


def _keys_with_id(table: Json, name: str, prefix: str) -> list[str]:
    """List the keys of the entries that are cited as `name`. A key may go on after its id."""
    return [key for key in table if entry_id(key, prefix) == name]


def _renumber_records(
    workspace: Workspace, keeper: Workspace, tables: list[Json], old: str, new: str
) -> int:
    """Give the id `new` to the stored entries `old` that `keeper` lacks, and count them."""
    path = store_files(workspace.scope).store
    kept_entries = _parse_or_empty(keeper.text(path), path).get(ENTRIES, {})
    count = 0
    for table in tables:
        for key in _keys_with_id(table, old, workspace.inputs.of(Ledgers).entry_prefix):
            if table[key] != kept_entries.get(key):
                table[new + key.removeprefix(old)] = table.pop(key)
                count += 1
    return count


def _renumber_places(
    rewriter: Rewriter, keeper: Workspace, places: list[Place], old: str, new: str
) -> int:
    """Replace the number of `old` with that of `new` at these places, and count the edits.

    A line that `keeper` has too is left alone: it means the entry that keeps the id.
    """
    prefix = rewriter.workspace.inputs.of(Ledgers).entry_prefix
    old_number = old.removeprefix(prefix).encode()
    count = 0
    for place in places:
        text = rewriter.text(place.path)
        start = text.find(old_number, place.start, place.end)
        line = text[line_start(text, place.start) : line_end(text, place.start)]
        if start >= 0 and line not in keeper.text(place.path).split(b"\n"):
            rewriter.replace(place.path, start, start + len(old_number), new.removeprefix(prefix))
            count += 1
    return count


def _headlines(workspace: Workspace, name: str) -> list[Place]:
    """List the places in docs where an entry with this id starts."""
    places = []
    for path, _ in workspace.files_defining(ENTRY_IDS, name):
        if path == store_files(workspace.scope).store:
            continue
        for entry in workspace.doc(path).entries:
            if entry.text == name:
                places.append(Place(path, entry.start, entry.end))
    return places


def _citations(rewriter: Rewriter, name: str) -> list[Place]:
    """List the editable citations of an entry in code. The rewriter is told of the others."""
    workspace = rewriter.workspace
    places = []
    for path in workspace.files_with(Role.CODE):
        for ref in workspace.refs(path):
            if ref.kind != ENTRY or ref.text != name:
                continue
            place = Place(path, ref.start, ref.end)
            if obstacle := rewriter.editable.obstacle(path, ref):
                rewriter.note_unrepaired(
                    place, f"`{name}` may mean the renumbered entry, but {obstacle}"
                )
            else:
                places.append(place)
    return places
