"""The one repair: resolve before the change, map the target through it, and respell."""

from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.model.refs import Reach, Ref, Resolution, Splice, Target
from mnemo.core.refs.kind import Cited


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
    """Work out what a change did to a reference, and how to write it now.

    Gives None if it needs nothing: it still leads where it did, it led nowhere before, or the
    change's author pointed it elsewhere. If it had several targets, `meaning` says which it meant.
    """
    kind = change.after.kind_of(ref)
    old = Cited(change.before, change.old_path(path), _as_it_was(change, path, ref))
    was = kind.resolve(*old)
    if was.file is None:
        return None

    target = meaning or was.targets[0]
    is_certain = meaning is not None or was.reach == Reach.FOUND
    home = _home_now(change, was, target, is_certain)
    meant = _target_now(change, ref, target, home, is_certain)

    now = kind.resolve(change.after, path, ref)
    # It was verified, and now only a site's build could tell.
    is_lost = was.reach == Reach.FOUND and now.reach == Reach.UNKNOWN
    if _leads_to(now, meant) and not is_lost:
        # Of several targets that it may have meant, one has another name now.
        if not is_certain and any(kind.renamed(change, to) != to.name for to in was.found):
            return Followed(was, now, None, is_unedited=True)
        return None

    is_unedited = change.ref_before(path, ref) is not None
    if not is_unedited and (kind.is_id or (now.found and not is_lost)):
        return None
    names_another_file = old.ref.qualifier != ref.qualifier and now.file not in (None, home)
    if names_another_file:
        return None
    if meant is None or not (change.is_planned or kind.is_sincere(old, target)):
        return Followed(was, now, None, is_unedited)

    cited = Cited(change.after, path, ref)
    # A spelling that cannot be verified will do only for a file that has moved, or if the old
    # one could not be verified either.
    must_verify = was.reach != Reach.UNKNOWN and home == target.path
    repair = _spelling_for(cited, target, meant, must_verify)
    if repair is None:
        return Followed(was, now, meant, is_unedited)
    splices = kind.splices(cited, repair, target, meant)
    if splices == []:
        return None
    return Followed(was, now, meant, is_unedited, repair, splices)


def _as_it_was(change: Change, path: str, ref: Ref) -> Ref:
    """Undo a repair of the link that an id stands in, or of the path before a line number."""
    if change.after.kind_of(ref).leans_on_neighbour(ref):
        return change.ref_before(path, ref) or ref
    return ref


def _home_now(change: Change, was: Resolution, target: Target, is_certain: bool) -> str | None:
    """Give the path of the target's file after the change, or None if there is no telling."""
    if not is_certain and any(option.path != target.path for option in was.targets):
        return None
    if change.after.find(target.path):
        return target.path
    return change.moved_to(target.path)


def _target_now(
    change: Change, ref: Ref, target: Target, home: str | None, is_certain: bool
) -> Target | None:
    """Give what the target has become. A name is followed only if it was surely the one meant."""
    kind = change.after.kind_of(ref)
    if is_certain and (split_off := kind.split_off(change, target)):
        return split_off
    if home is None:
        return None
    name = kind.renamed(change, target) if is_certain else target.name
    return Target(home, name)


def _leads_to(resolution: Resolution, target: Target | None) -> bool:
    return target in resolution.targets and resolution.file is not None


def _spelling_for(cited: Cited, was: Target, meant: Target, must_verify: bool) -> Ref | None:
    """Give the first other spelling of a reference that leads to `meant`."""
    workspace, path, ref = cited
    kind = workspace.kind_of(ref)
    for spelling in kind.respell(cited, was, meant):
        leads = kind.resolve(workspace, path, spelling)
        if must_verify and leads.reach == Reach.UNKNOWN:
            continue
        if spelling != ref and _leads_to(leads, meant):
            return spelling
    return None
