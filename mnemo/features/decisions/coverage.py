"""The decisions and the ids of series that the report lists, each with the code that cites it."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Citable
from mnemo.core.model.facts import Member, Status
from mnemo.core.model.refs import DECISION, MEMBER, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.members import members_of
from mnemo.features.decisions.naming import decision_name
from mnemo.features.decisions.querying import title_of
from mnemo.features.decisions.scope import decision_key, decision_number
from mnemo.features.decisions.series import configured_series
from mnemo.features.decisions.standing import IdStatus
from mnemo.formats.markdown.blocks import HEADING
from mnemo.prose.members import FILE, member_key
from mnemo.prose.references import decision_id


def citable_ids(workspace: Workspace) -> Iterator[Citable]:
    """Yield a row of the report for each decision, and for each id of a `[[series]]`."""
    citers = _citing_files(workspace, DECISION)
    for path in workspace.files_with(Role.DECISION):
        target = Target(path, decision_key(workspace.scope, path))
        yield _decision_row(workspace, path)._replace(cited_by=citers[target])
    citers = _citing_files(workspace, MEMBER)
    for path in workspace.files_with(Role.SERIES):
        for key, member in _defined_in(workspace, path).items():
            yield _member_row(workspace, path, member)._replace(cited_by=citers[Target(path, key)])


def _citing_files(workspace: Workspace, kind: str) -> defaultdict[Target, list[str]]:
    """Return, for each id of this kind, the source files that cite it."""
    citers = defaultdict(list)
    for path in workspace.files_with(Role.CODE):
        for edge in outbound(workspace, path, kind):
            for target in edge.to.found:
                citers[target].append(nfc(workspace.show(path)))
    return citers


def _decision_row(workspace: Workspace, path: str) -> Citable:
    name = decision_name(workspace, decision_id(decision_number(workspace.scope, path)))
    status = workspace.doc(path).status
    phrase = status.phrase if status else ""
    successor_names = []
    if status:
        own_number = decision_key(workspace.scope, path)
        for number in DecisionSeries(workspace).successors(own_number, path, IdStatus.of(status)):
            successor_names.append(decision_name(workspace, number))
    return Citable(path, name, title_of(workspace, path), phrase or "no status", successor_names)


def _defined_in(workspace: Workspace, path: str) -> dict[str, Member]:
    """Return by their keys the ids that a file defines, less those that it only repeats."""
    members: dict[str, Member] = {}
    for member in workspace.once_per_file(members_of, path):
        key = member_key(member.id)
        meant = configured_series(workspace, key).files_meant(key, path)
        if any(file.path == path for file in meant):
            members.setdefault(key, member)
    return members


def _member_row(workspace: Workspace, path: str, member: Member) -> Citable:
    status = member.status or Status()
    title = _member_title(workspace, path, member)
    return Citable(path, member.id, title, status.phrase, status.successors)


def _member_title(workspace: Workspace, path: str, member: Member) -> str:
    """Return the title of an id's file, or else the rest of its heading, item or row."""
    if member.form == FILE:
        return title_of(workspace, path)
    text = workspace.masked_text(path)[member.end : member.until].decode()
    if member.form == HEADING:
        text, _, _ = text.partition("\n")
    # The id may close its emphasis or its cell.
    return " ".join(text.replace("**", "").split()).lstrip("*_`]").strip("| ")
