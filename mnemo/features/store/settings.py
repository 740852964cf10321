"""Where the store and its rendered page are."""

from mnemo.core.config import values
from mnemo.core.config.rust_mnemosyne import DEFAULT_PAGE, DEFAULT_STORE
from mnemo.core.config.settings import IfMissing, PathSetting, Settings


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
