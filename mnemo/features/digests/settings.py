"""The settings of session digests."""

from mnemo.core.config import values
from mnemo.core.config.settings import IfMissing, PathSetting, Settings


class Digests(Settings):
    tables = ("digests",)

    paths = PathSetting[tuple[str, ...]](
        "digests.paths",
        values.path_list,
        (),
        is_required=True,
        if_missing=IfMissing.NOTICE,
        follows_symlinks=True,
    )
