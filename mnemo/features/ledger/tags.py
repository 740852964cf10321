"""Which releases git's tags show to have gone out."""

import re
from datetime import timedelta

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import Located
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.snapshot.dates import last_day_of_change
from mnemo.core.snapshot.tree import underlying_tree


def is_tagged(change: Change, release: Located) -> bool:
    """Tell whether a tag that was there before a change names a release.

    In a repository of many packages, a tag such as `glaze@1.1.0` counts only for the one it names.
    """
    version = release.entry.id
    package = release.entry.key or paths.name(paths.parent(release.path))
    has_peers = len(change.before.files_with(Role.RELEASES)) > 1
    for tag in change.once(_earlier_tags, ""):
        prefix = tag.removesuffix(version)
        if prefix == tag or re.search(r"[0-9.]\Z", prefix):
            continue
        words = re.sub(r"(?i)release|version|v\Z|[\W_]", "", prefix)
        names_the_package = re.sub(r"[\W_]", "", package).casefold() in words.casefold()
        if not has_peers or not words or names_the_package:
            return True
    return False


def _earlier_tags(change: Change, _: str) -> set[str]:
    """Give the tags in the history of a change, and those of earlier days on other branches."""
    tree = underlying_tree(change.before.snapshot)
    if not (tree.objects and tree.commit):
        return set()
    git = tree.objects.git
    tags = set(git.run("tag", "--merged", tree.commit).split())
    day = last_day_of_change(change.before.snapshot, change.after.snapshot) - timedelta(days=1)
    for line in git.run("tag", "--format=%(creatordate:short) %(refname:strip=2)").splitlines():
        created, _, tag = line.partition(" ")
        if created < day.isoformat():
            tags.add(tag)
    return tags
