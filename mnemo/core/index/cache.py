"""The SQLite cache under the git directory.

Every value carries a checksum and every failure reads as a miss, so a cache that is corrupt,
locked or read-only costs time and nothing else.
"""

import contextlib
import os
import sqlite3
import sys
import zlib

# `hashlib` gives this same function, and loads all of OpenSSL on each commit to offer others.
from _blake2 import blake2b
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from mnemo.core.model.version import PACKAGE_FOLDER, __version__

FILE_NAME = "cache-1.sqlite"
MAX_BYTES = 256_000_000
_KEPT_STATES = 8
_LOCK_WAIT_SECONDS = 0.2
_KEYS_PER_QUERY = 500
_SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value BLOB);
CREATE TABLE IF NOT EXISTS shards (key TEXT PRIMARY KEY, value BLOB);
CREATE TABLE IF NOT EXISTS states (key TEXT PRIMARY KEY, scope TEXT, shards TEXT, value BLOB);
"""
_CHECKSUM_BYTES = 4
# After these errors the file is sound, but this run cannot use it.
_UNAVAILABLE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)
# The low byte of an extended result code of SQLite's is the primary one.
_PRIMARY_CODE_MASK = 0xFF
_PARSER_PACKAGES = ("pyromark", "pyyaml", "tree_sitter")


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()


@cache
def code_version() -> str:
    """Return a hash that changes with any edit to mnemo or upgrade of a parser.

    It is part of the cache's keys, so no version is bumped by hand.
    """
    own_files = _installed_hashes(PACKAGE_FOLDER) or _source_stamps(PACKAGE_FOLDER)
    stamps = [sys.version, *own_files, *_parser_versions()]
    return digest(os.fsencode("\n".join(sorted(stamps))))


def _installed_hashes(package: str) -> list[str]:
    """Return the hashes that an installed mnemo lists for its files, the same on every machine."""
    try:
        with open(f"{package}_check-{__version__}.dist-info/RECORD", encoding="utf-8") as record:
            return [line for line in record if line.startswith("mnemo/") and "=" in line]
    except OSError:
        return []


def _source_stamps(package: str) -> list[str]:
    """Return the path, size and time of change of each source file below `package`.

    In a clone of mnemo, these show cheaply that its code was edited and the cache is stale.
    """
    stamps = []
    folders = [package]
    while folders:
        for entry in os.scandir(folders.pop()):
            if entry.name.endswith((".py", ".toml")):
                stat = entry.stat()
                stamps.append(f"{entry.path} {stat.st_size} {stat.st_mtime_ns}")
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)
    return stamps


def _parser_versions() -> list[str]:
    """Return a name such as `pyromark-0.10.3.dist-info` for each installed parser."""
    versions = []
    for folder in sys.path:
        with contextlib.suppress(OSError):
            for name in os.listdir(folder):
                if name.endswith(".dist-info") and name.lower().startswith(_PARSER_PACKAGES):
                    versions.append(name)
    return versions


class Cache:
    """Holds the facts of blobs, and recorded states with the shards of their indexes.

    Reads are immediate. Writes wait for `commit`, which makes them one transaction.
    """

    def __init__(self, folder: str | None) -> None:
        """Use the SQLite file in `folder`, which is opened on first use. None turns caching off."""
        self._path = folder and os.path.join(folder, FILE_NAME)
        self._connection: sqlite3.Connection | None = None
        self._damaged = False
        # The writes that wait for `commit`: by SQL table, each key with its value.
        self._pending: dict[str, dict[str, bytes]] = {"facts": {}, "shards": {}}
        # The same for `states`: key, scope, the names of its shards, and its checksummed value.
        self._pending_states: list[tuple[str, str, str, bytes]] = []

    @property
    def enabled(self) -> bool:
        return self._path is not None

    def facts(self, keys: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the key and value of each of `keys` that the cache has."""
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            batch = keys[start : start + _KEYS_PER_QUERY]
            placeholders = ",".join("?" * len(batch))
            yield from self._read(
                f"SELECT key, value FROM facts WHERE key IN ({placeholders})", batch
            )

    def shard(self, key: str) -> bytes | None:
        """Return one stored piece of an index, or None if it is missing or damaged."""
        rows = self._read("SELECT key, value FROM shards WHERE key = ?", [key])
        return dict(rows).get(key)

    def nearest_state(self, scope: str, tree: str) -> bytes | None:
        """Return the stored check results for the git tree `tree`, or else the latest ones.

        Only those under the configuration key `scope` count. Return None if there are none.
        """
        # The row is chosen apart, since sorting whole rows would read each large value.
        row = "SELECT rowid FROM states WHERE scope = ? ORDER BY key = ? DESC, rowid DESC LIMIT 1"
        query = f"SELECT key, value FROM states WHERE rowid = ({row})"
        for key, value in self._read(query, [scope, f"{scope}:{tree}"]):
            # The checksum covers the key, but not the `scope` column.
            if key.startswith(f"{scope}:"):
                return value
        return None

    def add_fact(self, key: str, value: bytes) -> None:
        """Queue what was extracted from one file, to be written by `commit`."""
        if self.enabled:
            self._pending["facts"][key] = value

    def add_state(
        self, scope: str, tree: str, value: bytes, shards: Iterable[str], new: Mapping[str, bytes]
    ) -> None:
        """Queue a git tree's encoded check results, under the configuration key `scope`.

        `shards` names all the pieces of the tree's index, and `new` has the content of those that
        are not stored yet. `commit` writes them.
        """
        key = f"{scope}:{tree}"
        self._pending["shards"].update(new)
        self._pending_states.append((key, scope, " ".join(shards), _with_checksum(key, value)))

    def commit(self) -> None:
        """Write all that is queued. A damaged file is replaced, and the write tried once more."""
        if self._path and (self._pending_states or self._pending["facts"]):
            for _ in range(2):
                if self._damaged:
                    self._delete_damaged_file(self._path)
                with self._absorbing_errors():
                    self._write_pending(self._connect(self._path))
                if not self._damaged:
                    break
        self._pending, self._pending_states = {"facts": {}, "shards": {}}, []

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _read(self, query: str, arguments: Sequence[str]) -> list[tuple[str, bytes]]:
        """Return the intact rows of a query for keys and values, or none if the query fails."""
        if not self._path or self._damaged:
            return []
        intact = []
        with self._absorbing_errors():
            for key, value in self._connect(self._path).execute(query, arguments).fetchall():
                if _is_intact(key, value):
                    intact.append((key, value[_CHECKSUM_BYTES:]))
        return intact

    def _write_pending(self, connection: sqlite3.Connection) -> None:
        """Write all queued entries to the SQLite cache in one transaction, and then prune it.

        Those are facts about files, pieces of indexes (shards), and the check results of whole
        trees (states). Each value has a checksum, so that a damaged one reads as a miss.
        """
        with connection:
            # Take the write lock at once, so that a busy cache fails before any work is done.
            connection.execute("BEGIN IMMEDIATE")
            for table, rows in self._pending.items():
                checked = ((key, _with_checksum(key, value)) for key, value in rows.items())
                connection.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", checked)
            if self._pending_states:
                connection.executemany(
                    "INSERT OR REPLACE INTO states VALUES (?, ?, ?, ?)", self._pending_states
                )
                # Only the newest few states are kept, with the shards that they use.
                _drop_old_states(connection)
            _enforce_size_limit(connection)

    def _connect(self, path: str) -> sqlite3.Connection:
        """Return the connection, creating the cache's file and tables on first use."""
        if self._connection is None:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            self._connection = sqlite3.connect(
                path, timeout=_LOCK_WAIT_SECONDS, isolation_level=None
            )
            # Syncing is not worth its time: a damaged cache is detected and rebuilt.
            self._connection.executescript("PRAGMA synchronous = OFF;" + _SCHEMA)
        return self._connection

    @contextlib.contextmanager
    def _absorbing_errors(self) -> Iterator[None]:
        """Swallow any failure of the cache, since a check must work without one.

        If the file is only unavailable, as when it is locked or read-only, turn the cache off for
        this run. Otherwise mark the file as damaged, so that `commit` replaces it.
        """
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError, MemoryError) as error:
            self.close()
            code = getattr(error, "sqlite_errorcode", None) or 0
            if isinstance(error, OSError) or (code & _PRIMARY_CODE_MASK) in _UNAVAILABLE:
                self._path = None
            else:
                self._damaged = True

    def _delete_damaged_file(self, path: str) -> None:
        """Delete a corrupt cache file and its SQLite journal, so that a write starts afresh."""
        self._damaged = False
        for leftover in (path, f"{path}-journal"):
            with contextlib.suppress(OSError):
                os.remove(leftover)


def _with_checksum(key: str, value: bytes) -> bytes:
    """Return `value` behind a checksum of itself and its key."""
    return zlib.crc32(value, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_BYTES) + value


def _is_intact(key: object, value: object) -> bool:
    """Return whether a row has the right types and checksum. A damaged file can hold anything."""
    if type(key) is not str or type(value) is not bytes:
        return False
    return _with_checksum(key, value[_CHECKSUM_BYTES:]) == value


def _drop_old_states(connection: sqlite3.Connection) -> None:
    """Delete the check results of all but the newest trees, and the index shards only they used."""
    states = connection.execute("SELECT rowid, shards FROM states ORDER BY rowid DESC").fetchall()
    kept, old = states[:_KEPT_STATES], states[_KEPT_STATES:]
    if not old:
        return
    unused: set[str] = set()
    for _, shards in old:
        unused.update(str(shards).split())
    for _, shards in kept:
        unused.difference_update(str(shards).split())
    connection.executemany("DELETE FROM shards WHERE key = ?", [(key,) for key in unused])
    oldest_kept, _ = kept[-1]
    connection.execute("DELETE FROM states WHERE rowid < ?", [oldest_kept])


def _enforce_size_limit(connection: sqlite3.Connection) -> None:
    """Keep the cache under `MAX_BYTES`: drop the older half of the facts, and then everything."""
    if _used_bytes(connection) > MAX_BYTES:
        middle = "SELECT (min(rowid) + max(rowid)) / 2 FROM facts"
        connection.execute(f"DELETE FROM facts WHERE rowid <= ({middle})")
    if _used_bytes(connection) > MAX_BYTES:
        for table in ("states", "shards", "facts"):
            connection.execute(f"DELETE FROM {table}")


def _used_bytes(connection: sqlite3.Connection) -> int:
    """Return the size of the SQLite database, less the pages that deletions have freed."""
    (pages,) = connection.execute("PRAGMA page_count").fetchone()
    (free_pages,) = connection.execute("PRAGMA freelist_count").fetchone()
    (page_size,) = connection.execute("PRAGMA page_size").fetchone()
    return int((pages - free_pages) * page_size)
