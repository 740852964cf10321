"""Files that are edited so much as they move that their lines no longer pair them."""

import re
from collections import defaultdict

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.similarity import MOVED_FILE, count_in_common
from mnemo.core.snapshot.tree import FILE, node_size

# A longer file keeps enough of its lines to be paired by them.
_MAX_BYTES = 20_000
# A name that more new files share, such as `index`, does not tell which is which.
_MAX_NAMESAKES = 3


def namesake_of(change: Change, deleted: str) -> str | None:
    """Give the new file that has a deleted one's name and most of its words, if there is one."""
    for new in change.once(_arrivals_by_name, "").get(_bare_name(deleted), ()):
        old_words = _words(change.before, deleted)
        kept = count_in_common(old_words, _words(change.after, new))
        if old_words and kept >= len(old_words) * MOVED_FILE:
            return new
    return None


def _words(workspace: Workspace, path: str) -> list[bytes]:
    """List the words of a short file, even if it has become binary. A long one gives none."""
    snapshot, node = workspace.snapshot, workspace.snapshot.node(path)
    if node is None or node.kind != FILE or node_size(node, snapshot.objects) > _MAX_BYTES:
        return []
    return re.findall(rb"[\w\x80-\xff]+", snapshot.read(path))


def _arrivals_by_name(change: Change, _: str) -> dict[str, list[str]]:
    """Group the files that a change adds, and that are no known move, by their bare names."""
    arrivals = defaultdict(list)
    for path in change.paths:
        if change.after.snapshot.is_file(path) and not change.before.find(change.old_path(path)):
            arrivals[_bare_name(path)].append(path)
    return {name: files for name, files in arrivals.items() if len(files) <= _MAX_NAMESAKES}


def _bare_name(path: str) -> str:
    """Give `guide` for `docs/guide.md`, `guide.md.txt` and `guide-old.md`."""
    return re.split(r"[.-]", paths.name(path))[0]
