"""What `mnemo query` shows of a decision, and of a member of a series."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Query, View
from mnemo.core.model.facts import Status
from mnemo.core.model.refs import DECISION, MEMBER, Ref, Target
from mnemo.core.query import Relation, citation_views, doc_ref_views, file_view
from mnemo.core.refs.graph import citing
from mnemo.core.refs.kind import resolve
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.members import member_at
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.naming import decision_name, number_in
from mnemo.features.decisions.settings import SeriesSettings
from mnemo.prose.status_words import PARTLY_SUPERSEDED

# What surrounds a member's words in `- **REQ-1**: words` and in `| REQ-1 | words |`.
_MEMBER_MARKUP = "*:| \n"


def find_decision(query: Query) -> View | None:
    """Describe the decision that a name such as `ADR 7` means, with its references both ways."""
    workspace = query.workspace
    number = number_in(workspace, query.name)
    defining_files = workspace.files_defining(DECISIONS, number)
    if not defining_files:
        return None
    path, decision = defining_files[0]
    name = decision_name(workspace, number)
    decisions = DecisionSeries(workspace)
    successors = decisions.succession(number)
    if decision.phrase == PARTLY_SUPERSEDED:
        successors = decisions.successors(number, path, decision)
    file = file_view(workspace, path)
    citers = citing(workspace, Target(path, number), DECISION)
    citers_elsewhere = [edge for edge in citers if edge.source != path]
    # The file's view has the citations too, but without the sections that they stand in.
    links = [ref for ref in file["inbound_refs"] if ref["ref_kind"] != Relation.ID]
    return {
        "decision": {
            "id": name,
            "parent_doc": workspace.show(path),
            "title": title_of(workspace, path),
            "decision_status": decision.state,
            **_remark_on_status(decision.phrase),
            "successors": [decisions.show(successor) for successor in successors],
        },
        "outbound_refs": [ref for ref in file["outbound_refs"] if ref["to_target"] != name],
        "inbound_refs": doc_ref_views(workspace, citers_elsewhere) + links,
        "citations": citation_views(workspace, citers),
    }


def _remark_on_status(phrase: str) -> View:
    """Give the field that explains why an id that is in force has successors, if it has."""
    if phrase == PARTLY_SUPERSEDED:
        return {"status": phrase}
    return {}


def title_of(workspace: Workspace, path: str) -> str:
    """Return the words of a decision's first heading, or "" if it has none."""
    headings = workspace.headings(path)
    if not headings:
        return ""
    return headings[0].title


def find_member(query: Query) -> View | None:
    """Describe a series id such as `REQ-12` and what cites it, or give None if it is unknown."""
    workspace = query.workspace
    if not workspace.inputs.of(SeriesSettings).rows:
        return None
    # Resolve the name as if it were a citation in no particular file.
    targets = resolve(workspace, "", Ref(MEMBER, query.name, 0, 0)).found
    if not targets:
        return None
    target = targets[0]
    member = member_at(workspace, target)
    assert member is not None
    status = member.status or Status()
    body = workspace.masked_text(target.path)[member.end : member.until].decode()
    citers = citing(workspace, target, MEMBER)
    return {
        "member": {
            "id": member.id,
            "parent_doc": workspace.show(target.path),
            "decision_status": status.state,
            **_remark_on_status(status.phrase),
            "successors": list(status.successors),
            "body": body.strip(_MEMBER_MARKUP),
        },
        "outbound_refs": [],
        "inbound_refs": doc_ref_views(workspace, citers),
        "citations": citation_views(workspace, citers),
    }
