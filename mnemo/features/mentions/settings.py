"""The settings of mentions."""

from mnemo.core.config import values
from mnemo.core.config.settings import Expected, IfMissing, PathSetting, Settings
from mnemo.core.model.roles import Role


class MentionPaths(Settings):
    tables = ("mentions",)

    # None means the docs, the agents' instructions and the source code.
    paths = PathSetting[tuple[str, ...] | None](
        "mentions.paths",
        values.path_list,
        None,
        if_missing=IfMissing.NOTICE,
        expects=Expected(Role.MENTIONS, "living doc"),
    )
    # The files that describe the past, and are left alone.
    history = PathSetting[tuple[str, ...]]("mentions.history", values.path_list, ())
