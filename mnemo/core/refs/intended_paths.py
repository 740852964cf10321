"""Keeping the meaning of an address, even one that leads to nothing mnemo can see.

Its *intended path* is where its target would be: a page that the build makes, a file that git
ignores, or a place above the repository's top, as GitHub's `../../issues` is.
"""

from collections.abc import Callable

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.model.refs import Reach, Ref, Target
from mnemo.core.refs.kind import Cited


def keep_intended_path(
    change: Change, path: str, ref: Ref, path_after_move: Callable[[str], str]
) -> Ref | None:
    """Respell a link after a move so that it asks for the same path, even if no file is there.

    Return the new link, or None if it needs no edit. If it needs one and no spelling works, return
    `ref` unchanged, which the caller reports as unrepaired. `path` is the file that holds the link.
    """
    kind = change.after.kind_of(ref)
    before = Cited(change.before, change.old_path(path), ref)
    after = Cited(change.after, path, ref)
    old_target = kind.intended_path(before)
    # Leave alone what names no path, and what the author wrote or edited in this change.
    if old_target is None or change.ref_before(path, ref) is None:
        return None
    old_resolution = kind.resolve(*before)
    if old_resolution.file not in (None, old_target):
        # It resolved to a file other than the path that it asks for. It must go on naming that
        # file, even if a browser would still get there, and that repair is left to `follow`.
        return None
    new_target = path_after_move(old_target)
    if kind.intended_path(after) == new_target:
        return None
    is_mended = old_resolution.reach == Reach.NO_FILE and kind.resolve(*after).found
    if is_mended and not is_ignored(change.before, old_target):
        # It was broken, and the move has made it work. A link to an ignored file was not broken.
        return None

    for respelled in kind.respell(after, Target(old_target), Target(new_target)):
        if kind.intended_path(after._replace(ref=respelled)) == new_target:
            return respelled
    # Failure: no spelling reaches `new_target`.
    return ref
