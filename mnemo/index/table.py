"""The index's storage: a map of small maps, cheap to fork and read from the cache piecemeal.

Keys are spread over shards that are named by their content. A recorded state is only a list of
such names, so states share what they have in common and no write disturbs a reader.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from mnemo.index.cache import Cache, digest
from mnemo.index.codec import encode

_SHARDS = 1024
Row = dict[str, Any]


class LostShardError(Exception):
    """Part of a recorded state is gone from the cache, so it must be computed again."""


def _shard_of(key: str) -> str:
    return str(zlib.crc32(key.encode(errors="surrogatepass")) % _SHARDS)


class Index:
    def __init__(self, cache: Cache, shards: Mapping[str, str] | None = None) -> None:
        self._cache = cache
        self._shards = shards or {}
        self._loaded: dict[str, dict[str, Row]] = {}
        self._changed: dict[str, Row] = {}
        # The rows that this fork may alter in place.
        self._owned: set[str] = set()

    def fork(self) -> "Index":
        fork = Index(self._cache, self._shards)
        fork._loaded, fork._changed = self._loaded, dict(self._changed)
        self._owned = set()
        return fork

    def get(self, key: str) -> Mapping[str, Any]:
        row = self._changed.get(key)
        if row is None and self._shards:
            row = self._load(_shard_of(key)).get(key)
        return row or {}

    def put(self, key: str, member: str, value: object) -> None:
        self._own(key)[member] = value

    def remove(self, key: str, member: str) -> None:
        self._own(key).pop(member, None)

    def clear(self, key: str) -> None:
        self._changed[key] = {}
        self._owned.add(key)

    def serialise(self) -> tuple[dict[str, str], dict[str, bytes]]:
        """The name of every shard, and the content of those that are new."""
        grouped: defaultdict[str, dict[str, Row]] = defaultdict(dict)
        for key, row in self._changed.items():
            grouped[_shard_of(key)][key] = row
        names, new = dict(self._shards), {}
        for number, rows in grouped.items():
            data = encode({key: row for key, row in (self._load(number) | rows).items() if row})
            names[number] = digest(data)
            new[names[number]] = data
        return names, new

    def _own(self, key: str) -> Row:
        if key not in self._owned:
            self._changed[key] = dict(self.get(key))
            self._owned.add(key)
        return self._changed[key]

    def _load(self, number: str) -> dict[str, Row]:
        if number not in self._shards:
            return {}
        if number not in self._loaded:
            data = self._cache.shard(self._shards[number])
            if data is None:
                raise LostShardError
            self._loaded[number] = json.loads(data)
        return self._loaded[number]
