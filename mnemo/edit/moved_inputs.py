"""Making the configuration follow the files and folders that it names."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import tomlkit

from mnemo.config.patterns import is_glob
from mnemo.edit.textfile import rewritten, text_of
from mnemo.edit.transaction import Draft
from mnemo.index.change import Change
from mnemo.model import paths
from mnemo.model.text import nfc

# The settings that hold paths from the workspace's root, by table.
_PATH_KEYS = {
    "workspace": ("docs", "default_doc", "exclude"),
    "atomic": ("sidecar_path", "output_path"),
    "code_refs": ("paths",),
    "plugins.set_equality_validator": ("paths",),
    "decisions": ("paths",),
    "digests": ("paths",),
    "ledger": ("releases",),
    "links": ("paths",),
    "mentions": ("paths", "history"),
    "series": ("paths",),
    "orphan_ledger": ("doc",),
    "sites": ("pages", "static"),
    "vault": ("root",),
}


def follow_moves(draft: Draft, change: Change) -> int:
    """Gives the number of paths rewritten."""
    found = draft.base.snapshot.resolve(draft.base.config.path)
    if found is None or not draft.base.config.inputs.configured:
        return 0
    path, count = found.path, 0
    document = tomlkit.parse(text_of(draft.read(path), path).decode())
    for holder, key in _written_paths(document):
        if now := _moved(change, holder[key]):
            is_literal = holder[key].as_string().startswith("'") and "'" not in now
            holder[key] = tomlkit.string(now, literal=is_literal)
            count += 1
    if count:
        draft.write(path, rewritten(draft.read(path), tomlkit.dumps(document), path))
    return count


def _written_paths(document: Any) -> Iterator[tuple[Any, str | int]]:
    for name, keys in _PATH_KEYS.items():
        found = document
        for part in name.split("."):
            found = found.get(part, {})
        for table in found if isinstance(found, list) else [found]:
            for key in (key for key in keys if key in table):
                if isinstance(table[key], list):
                    yield from ((table[key], index) for index in range(len(table[key])))
                elif isinstance(table[key], str):
                    yield table, key


def _moved(change: Change, written: str) -> str | None:
    """Of a pattern, the folder before its first wildcard may have moved."""
    parts, root = nfc(written).replace("\\", "/").split("/"), change.after.inputs.root
    fixed = list(takewhile(lambda part: part and not is_glob(part), parts))
    old = paths.join(root, "/".join(fixed))
    new = old and change.moved_to(old)
    files = list(change.before.snapshot.walk(old)) if old and not new else []
    if len(files) == 1 and not any(parts[len(fixed) :]) and not change.after.find(str(old)):
        # A folder's only file has left it, and the setting goes on covering that.
        file = change.moved_to(files[0])
        return paths.relative(file, root) if file else None
    return "/".join([paths.relative(new, root), *parts[len(fixed) :]]) if new else None
