"""The one repair: resolve before the change, map the target through it, and respell."""

from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.model.refs import Reach, Ref, Resolution, Splice, Target
from mnemo.core.refs.kind import Cited


class Followed(NamedTuple):
    """A reference that no longer leads where it did."""

    # How it resolves before the change, and after it.
    was: Resolution
    now: Resolution
    # What its target has become, or None if the file is gone or there is no telling.
    meant: Target | None
    is_unedited: bool
    # How it should be written, if that is certain, and the edits for it, if they are.
    repair: Ref | None = None
    splices: list[Splice] | None = None


def follow(change: Change, path: str, ref: Ref, meaning: Target | None = None) -> Followed | None:
    """Work out what a change did to a reference, and how to write it now.

    Gives None if it needs nothing: it still leads where it did, it led nowhere before, or the
    change's author pointed it elsewhere. If it had several targets, `meaning` says which it meant.
    """
    kind = change.after.kind_of(ref)
    old = Cited(change.before, change.old_path(path), kind.as_first_written(change, path, ref))
    was = kind.resolve(*old)
    if was.file is None:
        return None

    target = meaning or was.targets[0]
    is_certain = meaning is not None or was.reach == Reach.FOUND
    new_file = _file_after_change(change, was, target, is_certain)
    meant = _target_after_change(change, ref, target, new_file, is_certain)

    now = kind.resolve(change.after, path, ref)
    # It was verified, and now only a site's build could tell.
    is_now_unverifiable = was.reach == Reach.FOUND and now.reach == Reach.UNKNOWN
    if _leads_to(now, meant) and not is_now_unverifiable:
        # It was ambiguous, and one of its possible targets was renamed: no repair is certain.
        if not is_certain and any(kind.renamed(change, to) != to.name for to in was.found):
            return Followed(was, now, meant=None, is_unedited=True)
        return None

    cited = Cited(change.after, path, ref)
    if kind.is_excused(change, old, cited, target):
        return None
    is_unedited = change.ref_before(path, ref) is not None
    # The author wrote or edited it in this change. An id, or an address that works, is left alone.
    if not is_unedited and (kind.is_id or (now.found and not is_now_unverifiable)):
        return None
    # The author has changed the doc that it names, as in `a.md §2` to `b.md §2`.
    names_another_file = old.ref.qualifier != ref.qualifier and now.file not in (None, new_file)
    if names_another_file:
        return None
    # No repair is offered if the target is gone, or if the reference seems to have been wrong.
    if meant is None or not (change.is_planned or kind.means_its_target(old, target)):
        return Followed(was, now, meant=None, is_unedited=is_unedited)

    # A spelling that cannot be verified will do only for a file that has moved, or if the old
    # one could not be verified either.
    must_verify = was.reach != Reach.UNKNOWN and new_file == target.path
    repair = _spelling_for(cited, target, meant, must_verify)
    if repair is None:
        return Followed(was, now, meant, is_unedited)
    splices = kind.splices(cited, repair, target, meant)
    if splices == []:
        # Its own text needs no edit. None would mean that the edit cannot be worked out.
        return None
    return Followed(was, now, meant, is_unedited, repair, splices)


def _file_after_change(
    change: Change, was: Resolution, target: Target, is_certain: bool
) -> str | None:
    """Give the path of the target's file after the change, or None if it is gone or unknown.

    Unless `is_certain`, it is unknown if the old resolution `was` had candidates in several files.
    """
    if not is_certain and any(option.path != target.path for option in was.targets):
        return None
    if change.after.find(target.path):
        return target.path
    return change.moved_to(target.path)


def _target_after_change(
    change: Change, ref: Ref, target: Target, new_file: str | None, is_certain: bool
) -> Target | None:
    """Give the file and name that a reference's old `target` has after the change, or None.

    `new_file` is where its file is now, if known. A heading or id is followed through a rename, or
    into another file, only if it `is_certain` that the reference meant it.
    """
    kind = change.after.kind_of(ref)
    if is_certain and (split_off := kind.split_off(change, target)):
        return split_off
    if new_file is None:
        return None
    name = kind.renamed(change, target) if is_certain else target.name
    return Target(new_file, name)


def _leads_to(resolution: Resolution, target: Target | None) -> bool:
    """Tell whether a reference reaches an existing file, and has `target` among its targets."""
    return target in resolution.targets and resolution.file is not None


def _spelling_for(cited: Cited, was: Target, meant: Target, must_verify: bool) -> Ref | None:
    """Give the first new spelling of a reference that leads to `meant`, or None if none does.

    `was` is its old target. `must_verify` rejects a spelling that only a build could confirm.
    """
    workspace, path, ref = cited
    kind = workspace.kind_of(ref)
    for spelling in kind.respell(cited, was, meant):
        resolution = kind.resolve(workspace, path, spelling)
        if must_verify and resolution.reach == Reach.UNKNOWN:
            continue
        if spelling != ref and _leads_to(resolution, meant):
            return spelling
    return None
