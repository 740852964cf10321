"""The members of a `[[series]]`: the files, headings, items and rows that define its ids."""

from collections.abc import Iterator
from zlib import crc32

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import Member, Status
from mnemo.core.model.refs import Target
from mnemo.core.model.roles import Role
from mnemo.features.decisions.scope import prefixes_defined_in
from mnemo.features.decisions.standing import IdStatus
from mnemo.prose.members import FILE, ITEM, id_in_name, member_key, split_id

# What may define an id, in order of precedence. A table or a list only repeats an id that a
# file or a heading defines.
FORMS = (FILE, "heading", ITEM, "row")

MEMBERS = NameKind("member", IdStatus)


def members_of(workspace: Workspace, path: str) -> list[Member]:
    """Give each definition of a series id, such as `REQ-7`, in a file.

    They are in order of precedence: the file's own name, headings, list items, and table rows.
    """
    if Role.SERIES not in workspace.roles(path):
        return []
    members = sorted(workspace.doc(path).members, key=lambda member: FORMS.index(member.form))
    if file_id := id_in_name(paths.name(path), prefixes_defined_in(workspace.scope, path)):
        members.insert(0, _file_as_member(workspace, path, file_id))
    return members


def _file_as_member(workspace: Workspace, path: str, file_id: str) -> Member:
    """Give the definition of `file_id` by a file that is named for it, as `REQ-7-login.md`."""
    status = workspace.doc(path).status
    if status:
        # A doc's status has its successors as bare numbers.
        prefix, _ = split_id(file_id)
        successors = tuple(f"{prefix}-{number}" for number in status.successors)
        status = status._replace(successors=successors)
    size = len(workspace.text(path))
    return Member(file_id, FILE, start=0, end=0, until=size, group=0, status=status)


def member_at(workspace: Workspace, target: Target) -> Member | None:
    """Give the heading, item, row or file that defines the id in `target`, or None."""
    for member in workspace.once_per_file(members_of, target.path):
        if member_key(member.id) == target.name:
            return member
    return None


def text_after_id(workspace: Workspace, path: str, member: Member) -> bytes:
    """Give the text that follows a series id where it is defined: `Log in` for `REQ-7 Log in`."""
    return workspace.text(path)[member.end : member.until]


def member_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Give the index each id such as `REQ-7` that a file defines, with its status and successors.

    If the file has an id twice, its name wins over a heading, and that over a list item or a table
    row, since those only repeat the id.
    """
    # `members_of` gives the winner first, but the index keeps the last definition of an id.
    for member in reversed(members_of(workspace, path)):
        status = member.status or Status()
        id_status = IdStatus(
            state=status.state,
            phrase=status.phrase,
            successors=status.successors,
            # Whether it is a heading, a row and so on, to rank several files that have the id.
            form=member.form,
            # If the id is given to other text, this changes, and its citers are rechecked.
            digest=crc32(text_after_id(workspace, path, member)),
        )
        if member.form == FILE and not workspace.text(path).strip():
            id_status = id_status._replace(is_stub=True, is_blank=True)
        yield MEMBERS, member_key(member.id), id_status
