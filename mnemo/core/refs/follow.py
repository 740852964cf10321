"""The one repair: resolve before the change, map the target through it, and respell."""

from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.model.refs import LINES, LINKED, Reach, Ref, Resolution, Splice, Target
from mnemo.core.refs.kind import Cited, kind_named


class Followed(NamedTuple):
    """A reference that no longer leads where it did."""

    was: Resolution
    now: Resolution
    # What its target has become, or None if the file is gone or there is no telling.
    meant: Target | None
    is_unedited: bool
    # How it should be written, if that is certain, and the edits for it, if they are.
    repair: Ref | None = None
    splices: list[Splice] | None = None


def follow(change: Change, path: str, ref: Ref, meaning: Target | None = None) -> Followed | None:
    """`meaning` settles which of several targets it had."""
    kind, before, after = kind_named(ref.kind), change.before, change.after
    # The link that an id stands in, or the path before a line, may have been repaired already.
    earlier = ((ref.tie == LINKED or ref.kind == LINES) and change.former(path, ref)) or ref
    old = Cited(before, change.old_path(path), earlier)
    was = kind.resolve(*old)
    if was.file is None:
        return None
    target, is_certain = meaning or was.targets[0], bool(meaning) or was.reach == Reach.FOUND
    home = target.path if after.find(target.path) else change.moved_to(target.path)
    if not is_certain and any(each.path != target.path for each in was.targets):
        home = None
    name = kind.renamed(change, target) if is_certain else target.name
    meant, now = None if home is None else Target(home, name), kind.resolve(after, path, ref)
    if is_certain:
        meant = kind.split_off(change, target) or meant
    is_lost = (was.reach, now.reach) == (Reach.FOUND, Reach.UNKNOWN)
    if meant in now.targets and now.file is not None and not is_lost:
        is_shaken = not is_certain and any(kind.renamed(change, to) != to.name for to in was.found)
        return Followed(was, now, None, True) if is_shaken else None
    is_unedited = change.former(path, ref) is not None
    if not is_unedited and (kind.is_id or (now.found and not is_lost)):
        return None
    if earlier.qualifier != ref.qualifier and now.file not in (None, home):
        return None
    if meant is None or not (change.is_planned or kind.is_sincere(old, target)):
        return Followed(was, now, None, is_unedited)
    cited = Cited(after, path, ref)
    for new in kind.respell(cited, target, meant):
        leads = kind.resolve(after, path, new)
        is_sure = leads.reach != Reach.UNKNOWN or was.reach == Reach.UNKNOWN or home != target.path
        if new != ref and meant in leads.targets and leads.file is not None and is_sure:
            splices = kind.splices(cited, new, target, meant)
            return None if splices == [] else Followed(was, now, meant, is_unedited, new, splices)
    return Followed(was, now, meant, is_unedited)
