"""Where the store and its rendered page are, and which entries may be shown reworded."""

from mnemo.core.config import values
from mnemo.core.config.loosening import never
from mnemo.core.config.rust_mnemosyne import DEFAULT_PAGE, DEFAULT_STORE
from mnemo.core.config.settings import IfMissing, PathSetting, Setting, Settings
from mnemo.core.config.table import Table

OVERRIDE_TABLE = "publishable_override_ledger"


class StoreFiles(Settings):
    tables = ("atomic",)

    store = PathSetting(
        "atomic.sidecar_path",
        values.path,
        DEFAULT_STORE,
        if_missing=IfMissing.NOTICE,
        follows_symlinks=True,
    )
    page = PathSetting("atomic.output_path", values.path, DEFAULT_PAGE, follows_symlinks=True)


def _read_overrides(table: Table, key: str) -> tuple[tuple[str, str], ...]:
    """Read each override row as an entry's key, and the hash of the copies that it allows."""
    allowed = []
    for row in table.rows(key):
        # These are only for people to read.
        row.accept(["kind", "fields", "applied_in", "content_hash_before"])
        row.required_text("reason")
        allowed.append((row.required_text("target_id"), row.required_text("content_hash_after")))
    return tuple(allowed)


class PublishableOverrides(Settings):
    tables = (OVERRIDE_TABLE,)
    decides_problems = False

    # Each rewording that a row newly allows is reported, as a fault under a new waiver is.
    rows = Setting[tuple[tuple[str, str], ...]](OVERRIDE_TABLE, _read_overrides, (), loosened=never)
