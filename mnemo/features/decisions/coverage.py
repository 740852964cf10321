"""The decisions and the ids of series that the report lists, each with the code that cites it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Citable
from mnemo.core.model.facts import Member, Status
from mnemo.core.model.refs import DECISION, MEMBER, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.secrets import without_secrets
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.members import members_of
from mnemo.features.decisions.naming import decision_name
from mnemo.features.decisions.querying import title_of
from mnemo.features.decisions.scope import decision_key, decision_number
from mnemo.features.decisions.series import configured_series
from mnemo.features.decisions.standing import IdStatus
from mnemo.prose.document import blocks_of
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
        for row in _member_rows(workspace, path):
            yield row._replace(cited_by=citers[Target(path, member_key(row.name))])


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


def _defined_in(workspace: Workspace, path: str) -> list[Member]:
    """Return the ids that a file defines, less those that it only repeats."""
    members: dict[str, Member] = {}
    for member in workspace.once_per_file(members_of, path):
        key = member_key(member.id)
        meant = configured_series(workspace, key).files_meant(key, path)
        if any(file.path == path for file in meant):
            members.setdefault(key, member)
    return list(members.values())


def _member_rows(workspace: Workspace, path: str) -> Iterator[Citable]:
    """Yield a row for each id that a file defines, titled by its heading, item or table row."""
    members = _defined_in(workspace, path)
    if not members:
        return
    text, _ = without_secrets(workspace.text(path))
    blocks = blocks_of(text, workspace.scope.doc_options(path))
    for member in members:
        if member.form == FILE:
            title = title_of(workspace, path)
        else:
            block = blocks[bisect_right(blocks, member.start, key=lambda block: block.start) - 1]
            # The text of a table row ends in a cell separator.
            title = " ".join(block.text.split()).removesuffix(" |")
        status = member.status or Status()
        yield Citable(path, member.id, title, status.phrase, status.successors)
