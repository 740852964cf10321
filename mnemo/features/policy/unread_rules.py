"""References that a change leaves in writing, but where or in a form in which they are not read."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.foreign import is_foreign
from mnemo.core.model.refs import DECISION, MEMBER, Ref
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.text import is_binary
from mnemo.core.model.wording import REVIEW
from mnemo.core.refs.kind import resolve
from mnemo.core.rules import on_change
from mnemo.features.policy.namesakes import namesake_of
from mnemo.formats import doc_format

_RULE = "policy-weakened"


@on_change
def no_longer_read(change: Change) -> Iterator[Problem]:
    """Report the edited files that hide what was checked in them, as code or binary data does."""
    before, after = change.before, change.after
    for old_path in change.paths:
        roles = before.roles(old_path)
        # The store is data, in which nothing can be made to look like code.
        if not roles or Role.STORE in roles or not before.snapshot.is_file(old_path):
            continue
        path = change.new_path(old_path)
        if not after.snapshot.node(path):
            path = namesake_of(change, old_path) or path
        if not after.snapshot.node(path) and change.once(_unchecked_docs, ""):
            yield from _unread_references(change, old_path, path)
        if not after.snapshot.is_file(path) or not after.roles(path) or after.failure(path):
            continue
        # A page that is rendered from the store has no text of its own.
        if Role.PAGE in roles and Role.PAGE in after.roles(path):
            continue
        is_checked = after.roles(path) & DOC_ROLES or before.refs(old_path)
        if is_checked and _has_turned_binary(change, old_path, path):
            message = "this file is binary now, so nothing in it is checked"
            yield Problem(_RULE, Place(path), "binary", message, "save it as text")
        elif path == change.new_path(old_path):
            yield from _unread_references(change, old_path, path)


def _has_turned_binary(change: Change, old_path: str, path: str) -> bool:
    old_text, text = change.before.text(old_path), change.after.text(path)
    if not old_text or text.count(b"\n") * 2 > old_text.count(b"\n"):
        return False
    data = change.after.snapshot.read(path)
    # Text with a NUL near its start may pass for UTF-16, and then has lost its line ends.
    return is_binary(data) or text.count(b"\n") * 2 < data.count(b"\n")


def _unread_references(change: Change, old_path: str, path: str) -> Iterator[Problem]:
    """Report the references that the change breaks, if they are still written but no longer read.

    An example is a line that is indented or fenced as code, in the change that deletes its target.
    """
    before, after = change.before, change.after
    for ref in _vanished(change, old_path, path):
        # A comment's citation must also stay in force, so it counts even while it leads somewhere.
        is_citation = Role.CODE in after.roles(path) and ref.kind in (DECISION, MEMBER)
        dangles = resolve(after, path, ref).dangles
        if not (dangles or is_citation) or resolve(before, old_path, ref).dangles:
            continue
        from mnemo.features.policy.remains import remains_of

        if place := remains_of(change, old_path, ref, change.once(_unchecked_docs, "")):
            subject = before.kind_of(ref).subject(before, ref)
            message = f"`{subject}` is no longer read as a reference"
            hint = f"{REVIEW}, or write it as it was"
            if dangles:
                message += ", and leads nowhere now"
                hint = "update or remove it, or restore what the change removed"
            yield Problem(_RULE, place, subject, message, hint)


def _vanished(change: Change, old_path: str, path: str) -> Iterator[Ref]:
    """Yield one of each reference that was checked in a file, and that it has no more."""
    before, after = change.before, change.after
    seen = {(ref.kind, ref.text) for ref in after.refs(path)}
    for ref in before.refs(old_path):
        if (ref.kind, ref.text) not in seen:
            seen.add((ref.kind, ref.text))
            # A file that loses the check itself is reported for that.
            roles = after.roles(path) if after.snapshot.node(path) else before.roles(old_path)
            if before.kind_of(ref).role(before.roles(old_path)) in roles:
                yield ref


def _unchecked_docs(change: Change, _: str) -> list[str]:
    """List the docs that a change writes, and that no setting covers."""
    docs = []
    for path in change.paths:
        is_unchecked = doc_format(path) and not change.after.roles(path)
        if is_unchecked and change.after.snapshot.is_file(path) and not is_foreign(path):
            docs.append(path)
    return docs
