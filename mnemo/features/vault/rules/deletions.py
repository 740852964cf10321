"""Notes that vanish where they should have been archived, and raw sources that change."""

from collections import Counter
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import quoted
from mnemo.core.rules import on_change
from mnemo.features.ledger.settings import Amendments
from mnemo.features.vault.scope import layout_of, vault_of
from mnemo.formats import doc_format

_FINGERPRINT_DIGITS = 16


@on_change
def protected_deletion(change: Change) -> Iterator[Problem]:
    """Report each protected note that is deleted or emptied, and every such note if too many are.

    The earlier configuration says what is protected, so that a change cannot approve itself. A
    deletion that `mnemo amend` has approved does not count.
    """
    before = change.before
    if layout_of(before.scope) is None:
        return
    approved = _approved_fingerprints(change)
    unapproved = {}
    for path in _vanished_notes(change):
        fingerprint = _fingerprint(nfc(before.show(path)), before.text(path))
        if fingerprint not in approved:
            unapproved[path] = fingerprint

    limit = vault_of(before.scope).settings.max_deletions
    for path, fingerprint in unapproved.items():
        shown = nfc(before.show(path))
        if kind := _protected_as(before, path):
            # A file that still has roles after the change still exists.
            fate = "emptied" if change.after.roles(path) else "deleted"
            message = f"this {kind} is {fate}"
            advice = "restore it, and archive or supersede it instead"
            to_amend = shown
        elif len(unapproved) > limit:
            message = f"{len(unapproved):,} notes are deleted at once; the limit is {limit}"
            advice = "restore them"
            to_amend = "FOLDER"
        else:
            continue
        command = f"mnemo amend {quoted(to_amend)} --reason TEXT"
        hint = f"{advice}; or, to delete on purpose, run `{command}`"
        yield Problem("protected-deletion", Place(path), shown, message, hint, parts=(fingerprint,))


@on_change
def raw_changed(change: Change) -> Iterator[Problem]:
    """Report each raw source that is deleted, edited, or moved out of the raw folders.

    It applies only with `vault.freeze_raw`. Dotfiles, and files that must not be committed at all,
    may change freely.
    """
    before = change.before
    layout = layout_of(before.scope)
    if layout is None or not layout.settings.freeze_raw:
        return
    approved = _approved_fingerprints(change)
    for path in change.paths:
        is_raw_source = layout.is_raw(path) and before.snapshot.is_file(path)
        if is_raw_source and not layout.is_forbidden(path) and not paths.name(path).startswith("."):
            yield from _raw_source_problem(change, path, approved)


def _raw_source_problem(change: Change, path: str, approved: set[str]) -> Iterator[Problem]:
    """Yield a problem if the change edits or deletes this raw source, or makes it no longer raw.

    It may move among the raw folders. `approved` has the fingerprints that `mnemo amend` excused.
    """
    before, after = change.before, change.after
    new_path = change.new_path(path)
    old_content = _content(before, path)
    if after.snapshot.is_file(new_path):
        new_content = _content(after, new_path)
        place = Place(new_path)
        if new_content != old_content:
            fate = "edited"
        elif layout_of(after.scope) is not None and not vault_of(after.scope).is_raw(new_path):
            fate = "moved out"
        else:
            return
    else:
        new_content = b""
        place = Place(path)
        fate = "deleted"

    shown = nfc(before.show(path))
    fingerprint = _fingerprint(shown, old_content, new_content)
    if fingerprint not in approved:
        message = f"this raw source is {fate}"
        hint = (
            "restore it, and add a new source instead; or, to change it on purpose, run "
            f"`mnemo amend {quoted(shown)} --reason TEXT`"
        )
        yield Problem("raw-changed", place, shown, message, hint, parts=(fingerprint,))


def _approved_fingerprints(change: Change) -> set[str]:
    """Return the fingerprints of all that `mnemo amend` has approved in the new configuration."""
    approved: set[str] = set()
    for amendment in change.new_config.policy(Amendments).rows:
        approved.update(amendment.items)
    return approved


def _fingerprint(shown_path: str, *contents: bytes) -> str:
    """Hash a path with its contents, so that an approval covers no later file of the same name."""
    name = shown_path.encode(errors="surrogatepass")
    import hashlib

    return hashlib.sha256(b"\0".join((name, *contents))).hexdigest()[:_FINGERPRINT_DIGITS]


def _content(workspace: Workspace, path: str) -> bytes:
    """Return a file's text, in which line ends are normalised, or its bytes if it has no text."""
    return workspace.text(path) or workspace.snapshot.read(path)


def _vanished_notes(change: Change) -> Iterator[str]:
    """Yield each note that the change deletes or empties, and that turns up nowhere else.

    A rename is detected by similar content, and a short note that is edited as it is archived may
    no longer be similar enough. So an added file also counts as the note if it has its `id`, or,
    where the note had no id, its file name.
    """
    before, after = change.before, change.after
    missing = [path for path in change.paths if _is_missing_note(change, path)]
    if not missing:
        return
    added = {path for path in change.paths if _is_added_doc(change, path)}
    not_renamed = [path for path in missing if change.new_path(path) not in added]
    if not not_renamed:
        return

    other_added = added - {change.new_path(path) for path in missing}
    new_ids = {after.front_matter(path).text("id") for path in other_added}
    unmatched_names = Counter(map(paths.name, other_added))
    for path in not_renamed:
        # Each added file stands in for one missing note of its name.
        has_same_name = unmatched_names[paths.name(path)] > 0
        unmatched_names[paths.name(path)] -= 1
        if note_id := before.front_matter(path).text("id"):
            survives = note_id in new_ids
        else:
            # Raw captures share names such as `001.md`, so only a detected rename counts for one.
            survives = has_same_name and not vault_of(before.scope).is_raw(path)
        if not survives:
            yield path


def _is_missing_note(change: Change, path: str) -> bool:
    """Tell whether the change removes the note from `path`, or empties it.

    A frozen raw source does not count, as `raw-changed` reports it. Nor does a forbidden file,
    which ought to be removed.
    """
    if Role.NOTE not in change.before.roles(path):
        return False
    if change.after.snapshot.is_file(path) and not _is_emptied(change, path):
        return False
    layout = vault_of(change.before.scope)
    is_frozen = layout.settings.freeze_raw and layout.is_raw(path)
    return not is_frozen and not layout.is_forbidden(path)


def _is_added_doc(change: Change, path: str) -> bool:
    """Tell whether the change adds a document at this path, outside the trash."""
    if not change.after.snapshot.is_file(path) or change.before.snapshot.is_file(path):
        return False
    # Obsidian deletes a note by moving it to `.trash`.
    return bool(doc_format(path)) and ".trash" not in path.split("/")


def _is_emptied(change: Change, path: str) -> bool:
    """Tell whether a file had text, and is now blank. An unreadable file is not blank."""
    if change.after.text(path).strip() or change.after.failure(path):
        return False
    return bool(change.before.text(path).strip())


def _protected_as(workspace: Workspace, path: str) -> str:
    """Return "raw capture" or "canonical note" if the note may not be deleted, and otherwise "".

    The first needs `vault.protect_raw`, and the second a note type that is `protected`.
    """
    layout = vault_of(workspace.scope)
    front = workspace.front_matter(path)
    if layout.is_raw(path):
        if layout.settings.protect_raw:
            return "raw capture"
        return ""
    if layout.is_template(path) or front.text("status") == "draft":
        return ""
    if any(note_type.protected for note_type in layout.types_of(path, front)):
        return "canonical note"
    return ""
