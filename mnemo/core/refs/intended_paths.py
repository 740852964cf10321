"""Keeping the meaning of an address, even one that leads to nothing mnemo can see.

Its *aim* is the path at which its target would be: a page that the build makes, a file that git
ignores, or a place above the repository's top, as GitHub's `../../issues` is.
"""

from collections.abc import Callable

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.model.refs import Reach, Ref, Target
from mnemo.core.refs.kind import Cited


def keep_intended_path(
    change: Change, path: str, ref: Ref, carry: Callable[[str], str]
) -> Ref | None:
    """Return a reference respelled so that, after a move, it asks for the same place as before.

    `carry` gives each path's new place. Return None if nothing needs doing, and the reference
    itself if no spelling is found.
    """
    kind = change.after.kind_of(ref)
    before = Cited(change.before, change.old_path(path), ref)
    after = Cited(change.after, path, ref)
    old_aim = kind.intended_path(before)
    if old_aim is None or change.ref_before(path, ref) is None:
        return None
    old_resolution = kind.resolve(*before)
    if old_resolution.file not in (None, old_aim):
        # One that named its file must go on doing so, even if a browser would still get there.
        return None
    new_aim = carry(old_aim)
    if kind.intended_path(after) == new_aim:
        return None
    is_mended = old_resolution.reach == Reach.NO_FILE and kind.resolve(*after).found
    if is_mended and not is_ignored(change.before, old_aim):
        # It was broken, and the move is what it was waiting for.
        return None

    for respelled in kind.respell(after, Target(old_aim), Target(new_aim)):
        if kind.intended_path(after._replace(ref=respelled)) == new_aim:
            return respelled
    return ref
