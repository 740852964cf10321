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
    """Return the number of the shard that holds `key`, as text since JSON's keys are."""
    return str(zlib.crc32(key.encode(errors="surrogatepass")) % _SHARDS)


class Index:
    """Maps each key to a row of members and their values: recorded shards, and edits to them."""

    def __init__(self, cache: Cache, shards: Mapping[str, str] | None = None) -> None:
        self._cache = cache
        self._shards = shards or {}
        self._loaded: dict[str, dict[str, Row]] = {}
        self._changed: dict[str, Row] = {}
        # The rows that this fork may alter in place.
        self._owned: set[str] = set()

    def fork(self) -> "Index":
        """Return a copy that shares its rows with this index until either of them writes to one."""
        fork = Index(self._cache, self._shards)
        fork._loaded, fork._changed = self._loaded, dict(self._changed)
        self._owned = set()
        return fork

    def get(self, key: str) -> Mapping[str, Any]:
        """Return the row of `key`, which is empty if there is none."""
        row = self._changed.get(key)
        if row is None and self._shards:
            row = self._load_shard(_shard_of(key)).get(key)
        return row or {}

    def put(self, key: str, member: str, value: object) -> None:
        self._writable_row(key)[member] = value

    def remove(self, key: str, member: str) -> None:
        self._writable_row(key).pop(member, None)

    def clear(self, key: str) -> None:
        self._changed[key] = {}
        self._owned.add(key)

    def serialise(self) -> tuple[dict[str, str], dict[str, bytes]]:
        """Return each shard's name by its number, and each changed shard's content by its name."""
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
        """Return the row of `key`, copied first if another fork may share it."""
        if key not in self._owned:
            self._changed[key] = dict(self.get(key))
            self._owned.add(key)
        return self._changed[key]

    def _load_shard(self, number: str) -> dict[str, Row]:
        """Return the recorded rows of one shard, which is read from the cache only once."""
        if number not in self._shards:
            return {}
        if number not in self._loaded:
            data = self._cache.shard(self._shards[number])
            if data is None:
                raise LostShardError
            self._loaded[number] = json.loads(data)
        return self._loaded[number]
