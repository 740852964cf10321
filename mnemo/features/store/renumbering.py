"""Giving a ledger entry another id, because another branch has taken its own."""

from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.edit.textfile import rewritten
from mnemo.core.edit.transaction import Draft, messages_by_place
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
from mnemo.features.store.publishable import half_hash
from mnemo.features.store.redacting.rows import retarget_rows
from mnemo.features.store.scope import store_files
from mnemo.features.store.storefile import dump_store, parse_store, refresh_page
from mnemo.prose.references import entry_id, entry_pattern
from mnemo.rewriting.rewriter import Rewriter

# Git's numbers for the base, ours and theirs of a file in conflict.
_STAGES = ("1", "2", "3")


class Renumbered(NamedTuple):
    # Old id to new id.
    moves: dict[str, str]
    # How many citations were rewritten, and a message for each that could not be.
    citations: int
    unrepaired: list[str]


def renumber_entries(draft: Draft, pairs: Sequence[tuple[str, str]]) -> Renumbered:
    """Give changelog entries new ids after two branches took the same one. `pairs` is (old, new).

    The entry that the default branch has, or else HEAD, keeps the id. The other is renumbered, in
    the store or a doc, and so are the citations that came with it.
    """
    workspace = draft.workspace
    rewriter = Rewriter(draft)
    prefix = workspace.inputs.of(Ledgers).entry_prefix
    moves = {_full_id(old, prefix): _full_id(new, prefix) for old, new in pairs}
    stores = _read_store_versions(draft)
    entry_tables = [store.get(ENTRIES, {}) for store in stores]
    citations = 0
    store_changed = False
    for old, new in moves.items():
        keeper = _workspace_keeping_id(draft, old)
        if _is_taken(new, workspace, keeper, entry_tables) or list(moves.values()).count(new) > 1:
            raise RefusedError(f"`{new}` is taken", hint="use the next free number")
        in_store = _renumber_records(draft, keeper, entry_tables, old, new)
        in_docs = _renumber_places(rewriter, keeper, _entry_ids_in_docs(workspace, old), old, new)
        if in_store + in_docs != 1:
            hint = "only an entry that the default branch lacks can move; the others are frozen"
            raise RefusedError(f"there is not one new entry `{old}` to renumber", hint=hint)
        if in_store:
            store_changed = True
        citations += _renumber_places(rewriter, keeper, _citations(rewriter, old), old, new)
    rewriter.flush()
    if store_changed:
        _write_store(draft, stores)
    # Without an amendment, a committed entry would count as deleted from its old id.
    approve_renumbering(draft, moves)
    return Renumbered(moves, citations, messages_by_place(rewriter.unrepaired))


def _full_id(written: str, prefix: str) -> str:
    """Return an entry's id from what a user wrote: both `7` and `Round 7` give `Round 7`."""
    with_prefix = prefix + written if written[:1].isdigit() else written
    name = entry_id(with_prefix, prefix)
    if not entry_pattern(prefix).fullmatch(name):
        raise RefusedError(f"`{written}` is no entry id", hint=f"write `{prefix}` and a number")
    return name


def _read_store_versions(draft: Draft) -> list[Json]:
    """Return `[store]` or, if git has the store in a merge conflict, `[base, ours, theirs]`."""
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


def _workspace_keeping_id(draft: Draft, name: str) -> Workspace:
    """Return the workspace of the commit whose entry keeps the id `name` when two have taken it.

    The candidates are the default branch and then, during a merge or if there is no such branch,
    HEAD and what is being merged. The first that has the id wins, or else the first of all.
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
        configured = with_config(gate.loader, gate.repo.snapshot(commit), draft.base.config)
        workspaces.append(gate.workspace(configured))
    for workspace in workspaces:
        if workspace.is_defined(ENTRY_IDS, name):
            return workspace
    return workspaces[0]


def _is_taken(name: str, workspace: Workspace, keeper: Workspace, tables: list[Json]) -> bool:
    """Tell whether the entry id `name` is in use, so that no entry can be renumbered to it.

    It is sought in the working tree, in `keeper` (the commit whose entry keeps the old id), and in
    `tables`, which has the changelog entries of each version of the store in a merge.
    """
    if workspace.is_defined(ENTRY_IDS, name) or keeper.is_defined(ENTRY_IDS, name):
        return True
    prefix = workspace.inputs.of(Ledgers).entry_prefix
    return any(_keys_with_id(table, name, prefix) for table in tables)


def _keys_with_id(table: Json, name: str, prefix: str) -> list[str]:
    """List the keys of the entries whose id is `name`: `Round 7 — a title` for `Round 7`."""
    return [key for key in table if entry_id(key, prefix) == name]


def _renumber_records(
    draft: Draft, keeper: Workspace, tables: list[Json], old: str, new: str
) -> int:
    """Re-key the store's entries from the id `old` to `new`, and return how many were changed.

    `tables` has the entries of each version of the store, and is changed in place. An entry whose
    frozen text is the same in `keeper`, usually the default branch, keeps its id, even if it has
    been redacted since. Override rows follow.
    """
    workspace = draft.workspace
    path = store_files(workspace.scope).store
    kept_entries = _parse_or_empty(keeper.text(path), path).get(ENTRIES, {})
    count = 0
    for table in tables:
        for key in _keys_with_id(table, old, workspace.inputs.of(Ledgers).entry_prefix):
            if key not in kept_entries or half_hash(table[key]) != half_hash(kept_entries[key]):
                new_key = new + key.removeprefix(old)
                table[new_key] = table.pop(key)
                retarget_rows(draft, key, new_key, table[new_key], kept_entries.get(key, {}))
                count += 1
    return count


def _renumber_places(
    rewriter: Rewriter, keeper: Workspace, places: list[Place], old: str, new: str
) -> int:
    """Replace the number of the entry id `old` by that of `new` at `places`, and count the edits.

    `keeper` is the commit, usually the default branch, whose own entry keeps the id `old`. A line
    that is in that commit too refers to that entry, and is left alone.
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


def _entry_ids_in_docs(workspace: Workspace, name: str) -> list[Place]:
    """List the places where a doc begins a changelog entry with the id `name`, such as `Round 7`.

    The caller rewrites the number there. The JSON store is skipped, since its entries are
    renumbered by changing their keys.
    """
    places = []
    for path, _ in workspace.files_defining(ENTRY_IDS, name):
        if path == store_files(workspace.scope).store:
            continue
        for entry in workspace.doc(path).entries:
            if entry.text == name:
                places.append(Place(path, entry.start, entry.end))
    return places


def _citations(rewriter: Rewriter, name: str) -> list[Place]:
    """List the places where source code cites the entry `name` and may be rewritten.

    A citation that may not be edited, as in a migration, is noted on `rewriter` as unrepaired.
    """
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
