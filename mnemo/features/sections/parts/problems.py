"""Wording the finding for a stale citation of a part."""

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import LINK, LINKED
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import FIX_COMMAND
from mnemo.core.refs.kind import Cited, Drift, resolve
from mnemo.features.sections.parts.excuses import RULE
from mnemo.features.sections.parts.moves import fates_in
from mnemo.features.sections.parts.reading import part_named
from mnemo.prose.parts import Part

_MAX_SHOWN = 50


def stale_problem(change: Change, drift: Drift) -> Problem | None:
    """Return the problem for a stale citation, or None if another rule reports the same fault."""
    if _is_reported_otherwise(change, drift):
        return None
    workspace, path, ref = change.after, drift.path, drift.ref
    kind = workspace.kind_of(ref)
    subject = kind.subject(workspace, ref)
    old_part = part_named(change.before, *drift.was)
    assert old_part is not None
    message = f"`{subject}` meant {_shown(old_part)}"
    if change.new_path(drift.was.path) != path:
        message += f" in {workspace.show(drift.was.path)}"
    message += _what_became_of(change, drift, old_part)
    note = drift.now and kind.defined_at(workspace, drift.now)
    notes = (note,) if note else ()
    for landed in resolve(workspace, path, ref).found:
        if part := part_named(workspace, *landed):
            message += f"; it now leads to {_shown(part)}"

    hint = "update the text, or restore what it cites"
    if drift.repair and drift.splices:
        repair = kind.written(Cited(workspace, path, ref), drift.repair)
        hint = f"write `{repair}`; `{FIX_COMMAND}` does it"
    place = Place(path, ref.start, ref.end)
    return Problem(RULE, place, subject, message, hint, notes, kind=ref.kind, ref=ref)


def _what_became_of(change: Change, drift: Drift, old_part: Part) -> str:
    """Return the clause that says where a cited part is now."""
    workspace = change.after
    new_part = drift.now and part_named(workspace, *drift.now)
    if drift.now and new_part:
        if drift.now.path == drift.was.path:
            return f", which is now {_shown(new_part)}"
        new_name = "" if _shown(new_part) == _shown(old_part) else f"{_shown(new_part)} "
        return f", which is now {new_name}in {workspace.show(drift.now.path)}"
    if fate := fates_in(change, drift.was.path).get(drift.was.name):
        return f", which seems to be {_shown(fate.part)} now"
    return ", which is gone"


def _is_reported_otherwise(change: Change, drift: Drift) -> bool:
    """Tell whether the citation is the words of a broken link, or its doc's name is stale."""
    workspace, path, ref = change.after, drift.path, drift.ref
    if not workspace.find(drift.was.path):
        return ref.naming == LINKED or Role.MENTIONS in workspace.roles(path)
    for link in workspace.refs(path):
        if link.kind == LINK and link.start <= ref.start < link.end:
            return resolve(workspace, path, link).dangles
    return False


def _shown(part: Part) -> str:
    """Return a part as messages show it, such as `Step 3: Light`."""
    title = part.title
    if len(title) > _MAX_SHOWN:
        title = f"{title[:_MAX_SHOWN].rstrip()}…"
    if part.label:
        return f'"{part.label.capitalize()} {part.number}: {title}'.rstrip(": ") + '"'
    if part.number:
        return f'"{part.number}. {title}"'
    return f'"{title}"'
