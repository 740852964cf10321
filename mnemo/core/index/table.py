"""The index's storage: a map of small maps, cheap to fork and read from the cache piecemeal.

Keys are spread over shards that are named by their content. A recorded state is only a list of
such names, so states share what they have in common and no write disturbs a reader.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from mnemo.core.index.cache import Cache, digest
from mnemo.core.index.codec import encode

_SHARDS = 1024
Row = dict[str, Any]


class LostShardError(Exception):
    """Part of a recorded state is gone from the cache, so it must be computed again."""


def _shard_of(key: str) -> str:
    """Return which of the index's separately cached pieces holds `key`.

    The number is given as text, because it is stored as a key in JSON.
    """
    return str(zlib.crc32(key.encode(errors="surrogatepass")) % _SHARDS)


class Index:
    """Maps each key to a row of members and their values: recorded shards, and edits to them."""

    def __init__(self, cache: Cache, shards: Mapping[str, str] | None = None) -> None:
        """Start an index of which files define each name, and which have looked it up.

        It is empty, or is read on demand from the cache, where it is split into numbered shards.
        `shards` maps each shard's number to the name under which the cache stores it.
        """
        self._cache = cache
        self._shards = shards or {}
        # By number, the shards that have been read from the cache.
        self._loaded: dict[str, dict[str, Row]] = {}
        # By key, the rows that have been written since, which hide those of the shards.
        self._changed: dict[str, Row] = {}
        # The keys whose rows are safe to alter in place. Any other row may be shared with a copy of
        # this index that `fork` made, and is copied before it is written to.
        self._owned: set[str] = set()

    def fork(self) -> "Index":
        """Return a copy-on-write copy of this index, to update for another snapshot."""
        fork = Index(self._cache, self._shards)
        fork._loaded, fork._changed = self._loaded, dict(self._changed)
        # Every row is shared now, so this index too must copy one before writing to it.
        self._owned = set()
        return fork

    def get(self, key: str) -> Mapping[str, Any]:
        """Return the map stored under `key`, such as each defining file's data, or an empty one.

        An edit in memory takes precedence over the cached piece of the index that holds the key.
        """
        row = self._changed.get(key)
        if row is None and self._shards:
            row = self._load_shard(_shard_of(key)).get(key)
        return row or {}

    def put(self, key: str, member: str, value: object) -> None:
        self._writable_row(key)[member] = value

    def remove(self, key: str, member: str) -> None:
        self._writable_row(key).pop(member, None)

    def clear(self, key: str) -> None:
        """Empty the map under `key`. The empty map hides any that the cache has for it."""
        self._changed[key] = {}
        self._owned.add(key)

    def serialise(self) -> tuple[dict[str, str], dict[str, bytes]]:
        """Encode the index for the cache, as pieces (shards) named by their content's hash.

        Return every shard's name by its number, and the content of the edited ones by their name.
        """
        changed_by_shard: defaultdict[str, dict[str, Row]] = defaultdict(dict)
        for key, row in self._changed.items():
            changed_by_shard[_shard_of(key)][key] = row
        names = dict(self._shards)
        contents = {}
        for number, changed in changed_by_shard.items():
            rows = self._load_shard(number) | changed
            data = encode({key: row for key, row in rows.items() if row})
            names[number] = digest(data)
            contents[names[number]] = data
        return names, contents

    def _writable_row(self, key: str) -> Row:
        """Return the map under `key` for editing, copied first if another index may share it."""
        if key not in self._owned:
            self._changed[key] = dict(self.get(key))
            self._owned.add(key)
        return self._changed[key]

    def _load_shard(self, number: str) -> dict[str, Row]:
        """Return the keys and values in one piece (shard) of the index, as the cache has it.

        The index is stored in pieces so that a run reads only those that it needs, once each. Raise
        `LostShardError` if the cache has lost this one, so that the index is rebuilt.
        """
        if number not in self._shards:
            # No stored key falls in this shard.
            return {}
        if number not in self._loaded:
            content_hash = self._shards[number]
            data = self._cache.shard(content_hash)
            if data is None:
                raise LostShardError
            self._loaded[number] = json.loads(data)
        return self._loaded[number]
