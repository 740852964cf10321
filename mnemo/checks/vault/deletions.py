"""Notes that vanish where they should have been archived, and raw sources that change."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from mnemo.extract.formats import doc_format
from mnemo.index.change import Change
from mnemo.index.registry import on_change
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Place, Problem
from mnemo.model.text import nfc
from mnemo.model.wording import quoted


@on_change
def protected_deletion(change: Change) -> Iterator[Problem]:
    """Judged by the earlier configuration, so that a change cannot approve itself."""
    before = change.before
    if before.scope.layout is None:
        return
    approved = {part for row in change.new_config.amendments for part in row.items}
    parts = {path: _fingerprint(before, path) for path in _vanished(change)}
    gone = [path for path, part in parts.items() if part not in approved]
    limit = before.scope.vault.settings.max_deletions
    for path in gone:
        shown = nfc(before.show(path))
        if kind := _protected_as(before, path):
            message, name = (
                f"this {kind} is {'emptied' if change.after.roles(path) else 'deleted'}",
                shown,
            )
            advice = "restore it, and archive or supersede it instead"
        elif len(gone) > limit:
            message, name = (
                f"{len(gone):,} notes are deleted at once; the limit is {limit}",
                "FOLDER",
            )
            advice = "restore them"
        else:
            continue
        hint = f"{advice}; or, to delete on purpose, run `mnemo amend {quoted(name)} --reason TEXT`"
        yield Problem("protected-deletion", Place(path), shown, message, hint, parts=(parts[path],))


@on_change
def raw_changed(change: Change) -> Iterator[Problem]:
    """A source may move among the raw folders, but its content stays."""
    before, after = change.before, change.after
    layout = before.scope.layout
    if layout is None or not layout.settings.freeze_raw:
        return
    approved = {part for row in change.new_config.amendments for part in row.items}
    for path in change.paths:
        if not (layout.is_raw(path) and before.snapshot.is_file(path)) or layout.is_forbidden(path):
            continue
        now, shown = change.new_path(path), nfc(before.show(path))
        was = _content(before, path)
        kept = _content(after, now) if after.snapshot.is_file(now) else None
        name = shown.encode(errors="surrogatepass")
        part = hashlib.sha256(b"\0".join((name, was, kept or b""))).hexdigest()[:16]
        is_frozen = after.scope.layout is None or after.scope.vault.is_raw(now)
        if (kept != was or not is_frozen) and part not in approved and paths.name(path)[0] != ".":
            what = "deleted" if kept is None else "edited" if kept != was else "moved out"
            hint = (
                "restore it, and add a new source instead; or, to change it on purpose, run "
                f"`mnemo amend {quoted(shown)} --reason TEXT`"
            )
            message = f"this raw source is {what}"
            place = Place(path if kept is None else now)
            yield Problem("raw-changed", place, shown, message, hint, parts=(part,))


def _content(workspace: Workspace, path: str) -> bytes:
    """Other line ends make no other text."""
    return workspace.text(path) or workspace.snapshot.read(path)


def _vanished(change: Change) -> Iterator[str]:
    before, after = change.before, change.after
    layout = before.scope.vault
    missing = [
        path
        for path in change.paths
        if Role.NOTE in before.roles(path)
        and (not after.snapshot.is_file(path) or _is_emptied(change, path))
        and not layout.is_forbidden(path)
        and not (layout.settings.freeze_raw and layout.is_raw(path))
    ]
    if not missing:
        return
    # Obsidian deletes a note by moving it to `.trash`.
    added = {
        path
        for path in change.paths
        if after.snapshot.is_file(path)
        and not before.snapshot.is_file(path)
        and doc_format(path)
        and ".trash" not in path.split("/")
    }
    unexplained = [path for path in missing if change.new_path(path) not in added]
    # Archiving may rewrite more of a short note than a rename allows.
    others = added - {change.new_path(path) for path in missing}
    names = Counter(map(paths.name, others))
    ids = {after.front(path).text("id") for path in others if unexplained} - {""}
    for path in unexplained:
        names[paths.name(path)] -= 1
        own_id = before.front(path).text("id")
        keeps_name = names[paths.name(path)] >= 0 and not layout.is_raw(path)
        if not (own_id in ids if own_id else keeps_name):
            yield path


def _is_emptied(change: Change, path: str) -> bool:
    is_blank = not change.after.text(path).strip() and not change.after.failure(path)
    return is_blank and bool(change.before.text(path).strip())


def _protected_as(workspace: Workspace, path: str) -> str:
    layout, front = workspace.scope.vault, workspace.front(path)
    if layout.is_raw(path):
        return "raw capture" if layout.settings.protect_raw else ""
    if layout.is_template(path) or front.text("status") == "draft":
        return ""
    return "canonical note" if any(kind.protected for kind in layout.types_of(path, front)) else ""


def _fingerprint(workspace: Workspace, path: str) -> str:
    """An approval covers this text at this path, and no later note of the same name."""
    name = nfc(workspace.show(path)).encode(errors="surrogatepass")
    return hashlib.sha256(name + b"\0" + workspace.text(path)).hexdigest()[:16]
