"""Keeping the meaning of an address, even one that leads to nothing mnemo can see.

Its *aim* is the path at which its target would be: a page that the build makes, a file that git
ignores, or a place above the repository's top, as GitHub's `../../issues` is.
"""

from collections.abc import Callable

from mnemo.index.change import Change
from mnemo.index.ignored import is_ignored
from mnemo.model.refs import Reach, Ref, Target
from mnemo.refs.kind import Cited, kind_named


def keep_aim(change: Change, path: str, ref: Ref, carry: Callable[[str], str]) -> Ref | None:
    """How to write it now that `carry` has taken each path to its new place.

    None if nothing needs doing, and the reference itself if no spelling is found.
    """
    kind = kind_named(ref.kind)
    old, new = Cited(change.before, change.old_path(path), ref), Cited(change.after, path, ref)
    aim = kind.aim(old)
    if aim is None or change.former(path, ref) is None:
        return None
    was, meant = kind.resolve(*old), carry(aim)
    # One that named its file must go on doing so, even if a browser would still get there.
    if was.file not in (None, aim) or kind.aim(new) == meant:
        return None
    is_mended = was.reach == Reach.NO_FILE and kind.resolve(*new).found
    if is_mended and not is_ignored(change.before, aim):
        # It was broken, and the move is what it was waiting for.
        return None
    options = kind.respell(new, Target(aim), Target(meant))
    return next((each for each in options if kind.aim(new._replace(ref=each)) == meant), ref)
