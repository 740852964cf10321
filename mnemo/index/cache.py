"""The SQLite cache under the git directory.

Every value carries a checksum and every failure reads as a miss, so a cache that is corrupt,
locked or read-only costs time and nothing else.
"""

import contextlib
import hashlib
import os
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from mnemo.model.version import __version__

FILE_NAME = "cache-1.sqlite"
MAX_BYTES = 256_000_000
_KEPT_STATES = 8
_LOCK_WAIT_SECONDS = 0.2
_BATCH = 500
_SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value BLOB);
CREATE TABLE IF NOT EXISTS shards (key TEXT PRIMARY KEY, value BLOB);
CREATE TABLE IF NOT EXISTS states (key TEXT PRIMARY KEY, scope TEXT, shards TEXT, value BLOB);
"""
_PARSER_PACKAGES = ("pyromark", "pyyaml", "tree_sitter")


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


@cache
def code_version() -> str:
    """Changes with any edit to mnemo or upgrade of a parser, so no version is bumped by hand."""
    stamps: list[object] = [sys.version]
    package = os.path.dirname(os.path.dirname(__file__))
    try:
        # An installed package lists its files' hashes, which are the same on every machine.
        with open(f"{package}_check-{__version__}.dist-info/RECORD", encoding="utf-8") as record:
            stamps += (line for line in record if line.startswith("mnemo/") and "=" in line)
    except OSError:
        pass
    pending = [] if stamps[1:] else [package]
    while pending:
        for entry in os.scandir(pending.pop()):
            if entry.name.endswith((".py", ".toml")):
                stamps.append((entry.path, entry.stat().st_size, entry.stat().st_mtime_ns))
            elif entry.name != "__pycache__" and entry.is_dir():
                pending.append(entry.path)
    for folder in sys.path:
        with contextlib.suppress(OSError):
            names = (name for name in os.listdir(folder) if name.endswith(".dist-info"))
            stamps += (name for name in names if name.lower().startswith(_PARSER_PACKAGES))
    return digest(repr(sorted(map(repr, stamps))).encode())


class Cache:
    """Reads are immediate. Writes wait for `commit`, which makes them one transaction."""

    def __init__(self, folder: str | None) -> None:
        self._path = folder and os.path.join(folder, FILE_NAME)
        self._connection: sqlite3.Connection | None = None
        self._damaged = False
        self._pending: dict[str, dict[str, bytes]] = {"facts": {}, "shards": {}}
        self._states: list[tuple[str, str, str, bytes]] = []

    @property
    def enabled(self) -> bool:
        return self._path is not None

    def facts(self, keys: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            marks = ",".join("?" * len(batch))
            yield from self._read(f"SELECT key, value FROM facts WHERE key IN ({marks})", batch)

    def shard(self, key: str) -> bytes | None:
        rows = self._read("SELECT key, value FROM shards WHERE key = ?", [key])
        return dict(rows).get(key)

    def nearest_state(self, scope: str, tree: str) -> bytes | None:
        """The state recorded for this tree, or else the latest one for this scope."""
        query = "SELECT key, value FROM states WHERE scope = ? ORDER BY key = ? DESC, rowid DESC"
        rows = self._read(f"{query} LIMIT 1", [scope, f"{scope}:{tree}"])
        return next((value for key, value in rows if key.startswith(f"{scope}:")), None)

    def add_fact(self, key: str, value: bytes) -> None:
        if self.enabled:
            self._pending["facts"][key] = value

    def add_state(
        self, scope: str, tree: str, value: bytes, shards: Iterable[str], new: Mapping[str, bytes]
    ) -> None:
        key = f"{scope}:{tree}"
        self._pending["shards"].update(new)
        self._states.append((key, scope, " ".join(shards), _sealed(key, value)))

    def commit(self) -> None:
        if self._path and (self._states or self._pending["facts"]):
            for _ in range(2):
                if self._damaged:
                    self._start_afresh(self._path)
                with self._guard():
                    self._write(self._connect(self._path))
                if not self._damaged:
                    break
        self._pending, self._states = {"facts": {}, "shards": {}}, []

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _read(self, query: str, arguments: Sequence[str]) -> list[tuple[str, bytes]]:
        if self._path and not self._damaged:
            with self._guard():
                rows = self._connect(self._path).execute(query, arguments).fetchall()
                return [(key, value[4:]) for key, value in rows if _is_intact(key, value)]
        return []

    def _write(self, connection: sqlite3.Connection) -> None:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for table, rows in self._pending.items():
                sealed = ((key, _sealed(key, value)) for key, value in rows.items())
                connection.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", sealed)
            if self._states:
                connection.executemany(
                    "INSERT OR REPLACE INTO states VALUES (?, ?, ?, ?)", self._states
                )
                _drop_old_states(connection)
            _bound_size(connection)

    def _connect(self, path: str) -> sqlite3.Connection:
        if self._connection is None:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            self._connection = sqlite3.connect(path, _LOCK_WAIT_SECONDS, isolation_level=None)
            self._connection.executescript("PRAGMA synchronous = OFF;" + _SCHEMA)
        return self._connection

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError, MemoryError) as error:
            self.close()
            busy = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL)
            barred = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
            code = (getattr(error, "sqlite_errorcode", None) or 0) & 0xFF
            if isinstance(error, OSError) or code in busy + barred:
                self._path = None
            else:
                self._damaged = True

    def _start_afresh(self, path: str) -> None:
        self._damaged = False
        for leftover in (path, f"{path}-journal"):
            with contextlib.suppress(OSError):
                os.remove(leftover)


def _sealed(key: str, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key.encode())).to_bytes(4) + value


def _is_intact(key: object, value: object) -> bool:
    return type(key) is str and type(value) is bytes and _sealed(key, value[4:]) == value


def _drop_old_states(connection: sqlite3.Connection) -> None:
    states = connection.execute("SELECT rowid, shards FROM states ORDER BY rowid DESC").fetchall()
    kept, old = states[:_KEPT_STATES], states[_KEPT_STATES:]
    if old:
        unused = {key for _, keys in old for key in str(keys).split()}
        unused.difference_update(*(str(keys).split() for _, keys in kept))
        connection.executemany("DELETE FROM shards WHERE key = ?", ((key,) for key in unused))
        connection.execute("DELETE FROM states WHERE rowid < ?", [kept[-1][0]])


def _bound_size(connection: sqlite3.Connection) -> None:
    def used_bytes() -> int:
        names = ("page_count", "freelist_count", "page_size")
        pages, free, size = (connection.execute(f"PRAGMA {n}").fetchone()[0] for n in names)
        return int((pages - free) * size)

    if used_bytes() > MAX_BYTES:
        middle = "SELECT (min(rowid) + max(rowid)) / 2 FROM facts"
        connection.execute(f"DELETE FROM facts WHERE rowid <= ({middle})")
    if used_bytes() > MAX_BYTES:
        for table in ("states", "shards", "facts"):
            connection.execute(f"DELETE FROM {table}")
