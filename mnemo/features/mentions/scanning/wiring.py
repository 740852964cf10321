"""The paths in the files that tools run: workflows, manifests and agents' settings."""

import re
from collections.abc import Iterator

from mnemo.core.model.refs import IN_SETTINGS, PATH, Ref
from mnemo.features.mentions.scanning.text import blanked, in_prose, paths_in

# A variable for the project's own folder: `$CLAUDE_PROJECT_DIR/` or `${{ github.workspace }}/`.
_OWN_FOLDER = rb"""(?i)\$[{ ]*[\w.]*(?:project_dir|root|workspace\w*)[ }]*\\?["']?/"""
_COMMENT = rb"(?m)(?:^|(?<=\s))#.*"
# `uses: owner/action@v4`, an image or an address: it is another project's.
_FOREIGN = rb"\S*(?:://|@v?[0-9])\S*|\b(?:image|repository|repo)\W+\S+|\buses: +[^.\s]\S*"


def in_wiring(utf8: bytes) -> Iterator[Ref]:
    """Yield the paths that a file of settings gives, and all that its comments mention."""
    for comment in re.finditer(_COMMENT, utf8):
        yield from in_prose(comment[0], comment.start())
    values = re.sub(_COMMENT, blanked, utf8)
    for pattern in (_FOREIGN, _OWN_FOLDER):
        values = re.sub(pattern, blanked, values)
    for ref in paths_in(values, 0, IN_SETTINGS):
        if ref.kind == PATH:
            yield ref
