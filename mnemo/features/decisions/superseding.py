"""Writing that one decision supersedes another, as the repository's other records say it."""

import re
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft, messages_by_place
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.facts import ACTIVE, Status
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import DECISION, POINT, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_end
from mnemo.core.refs.graph import Edge, citing, code_places, outbound
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.naming import number_in
from mnemo.features.decisions.record_style import (
    DEFAULT_LEAD,
    SUCCESSOR_KEY,
    Style,
    plain_name,
    prevailing_style,
    styled_name,
)
from mnemo.features.decisions.scope import decision_key
from mnemo.features.decisions.status_text import (
    Fields,
    add_in_body,
    fill_in_successor,
    links_to_keep,
    set_in_body,
)
from mnemo.formats.markdown.frontmatter import parse_front_matter
from mnemo.formats.masking import body_start
from mnemo.prose.document import blocks_of
from mnemo.prose.references import decision_id
from mnemo.prose.status import decision_status
from mnemo.prose.status_words import is_understood, was_accepted
from mnemo.rewriting.rewriter import Rewriter

# What belongs to a citation, and so comes before a note on it. It also matches nothing.
_CITATION_TAIL = (
    # The rest of a link,
    rb"(?:\]\([^)\s]*\)"
    # an `'s` with either apostrophe,
    rb"|['\xe2\x80\x99]{1,3}s\b"
    # a section, as in `ADR-7 §2`,
    rb"|,? ?\xc2\xa7 ?[\w.]*\w"
    # or further numbers, as in `ADR 0040/0082`.
    rb"|(?:/|, )0[0-9]+)*"
)
# What joins a point to its decision, or to the point before it.
_BEFORE_POINT = rb"(?:[ ,/#&+.-]|and|\xe2\x80\x93)*"


class Superseded(NamedTuple):
    """What `supersede` did, and what it leaves to the user."""

    # The ids of the two decisions.
    old: str
    new: str
    # The file and line of each comment that cites the old one and not the new.
    citations: list[tuple[str, int]]
    # A message for each such comment that may not be edited.
    left: list[str]
    # A message that quotes each replaced status, if it had more than one word.
    replaced: list[str]


def supersede(draft: Draft, old_name: str, new_name: str, *, annotate: bool) -> Superseded:
    """Plan the edits to both records on the draft, and find the comments that cite the old one.

    With `annotate`, the successor is added to those comments.
    """
    workspace = draft.workspace
    decisions = DecisionSeries(workspace)
    old, new = _find_record(workspace, old_name), _find_record(workspace, new_name)
    old_id, new_id = decisions.show(old.name), decisions.show(new.name)
    _refuse_if_impossible(decisions, old, new)

    style = prevailing_style(workspace)
    former_statuses = {}
    if new.name not in decisions.succession(old.name):
        former_statuses[old_id] = _retire(draft, old.path, new, style)
    former_statuses[new_id] = _accept(draft, new.path)
    _name_predecessor(draft, new.path, old, style)
    _refuse_unless_read_back(draft, old, new)

    rewriter = Rewriter(draft)
    citations = _editable(rewriter, _citing_only_the_old(workspace, old, new), old_id)
    if annotate:
        _annotate(rewriter, citations, new_id)
    rewriter.flush()
    return Superseded(
        old=old_id,
        new=new_id,
        citations=code_places(workspace, citations),
        left=messages_by_place(rewriter.unrepaired),
        replaced=_lost_remarks(former_statuses),
    )


def _find_record(workspace: Workspace, written: str) -> Target:
    """Give the path and the number of the decision that a user named by id, number or path."""
    path = paths.join(workspace.inputs.root, paths.with_slashes(written)) or ""
    if Role.DECISION in workspace.roles(path):
        return Target(path, decision_key(workspace.scope, path))
    number = number_in(workspace, written.upper()) or decision_id(written)
    defining_files = workspace.files_defining(DECISIONS, number)
    if not defining_files:
        raise RefusedError(f"`{written}` is no decision")
    if len(defining_files) > 1:
        raise RefusedError(f"`{written}` names several decisions; give its path")
    return Target(defining_files[0].path, number)


def _refuse_if_impossible(decisions: DecisionSeries, old: Target, new: Target) -> None:
    """Raise `RefusedError` if the decision `new` cannot supersede `old`.

    It cannot if that makes a cycle, if another decision already supersedes `old`, or if `new` is
    itself retired. It is fine if `new` already supersedes `old`, so the command can be rerun.
    """
    old_id, new_id = decisions.show(old.name), decisions.show(new.name)
    # A target's `name` is the decision's number. Its succession is all that replaced it, in turn.
    is_cycle = old == new or old.name in decisions.succession(new.name)
    if is_cycle:
        raise RefusedError(f"{new_id} cannot supersede {old_id}, since that would be a circle")
    successors_of_old = decisions.succession(old.name)
    if successors_of_old and new.name not in successors_of_old:
        raise RefusedError(
            f"{old_id} is already superseded by {decisions.show(successors_of_old[0])}"
        )
    if _status(decisions.workspace, new.path).state != ACTIVE:
        raise RefusedError(f"{new_id} is itself no longer in force")


def _refuse_unless_read_back(draft: Draft, old: Target, new: Target) -> None:
    """Parse both edited records again, and refuse if the edits did not have their effect.

    `old` must now read as superseded by `new`, `new` as accepted, and no YAML may be newly broken.
    """
    planned = draft.planned_workspace()
    is_retired = new.name in DecisionSeries(planned).succession(old.name)
    new_status = _status(planned, new.path)
    is_accepted = new_status.state == ACTIVE and was_accepted(new_status)
    for path, is_as_meant in ((old.path, is_retired), (new.path, is_accepted)):
        is_broken = _has_bad_yaml(planned, path) and not _has_bad_yaml(draft.workspace, path)
        if is_broken or not is_as_meant:
            raise RefusedError(
                f"the status of {planned.show(path)} is in a form that mnemo cannot rewrite",
                hint="write its new status by hand, and run this command again",
            )


def _has_bad_yaml(workspace: Workspace, path: str) -> bool:
    front_matter = parse_front_matter(workspace.text(path))
    return front_matter is not None and front_matter.error is not None


def _status(workspace: Workspace, path: str) -> Status:
    return workspace.doc(path).status or Status()


def _has_status_in_front_matter(workspace: Workspace, path: str) -> bool:
    """Tell whether a decision's status is in its front matter, and not in its body or absent."""
    return 0 < _status(workspace, path).end <= body_start(workspace.text(path))


def _retire(draft: Draft, path: str, successor: Target, style: Style) -> str:
    """Mark the decision at `path` as superseded by `successor`, and give its old status.

    `style` is how the project's other decisions write that. In `Superseded by ADR-7`, its `lead` is
    `Superseded by ` and its `prefix` is `ADR-`.
    """
    workspace = draft.planned_workspace()
    styled = styled_name(workspace, path, successor, style)
    plain = plain_name(workspace, successor, style)
    is_default_style = style.prefix is None
    if not style.lead:
        # The project names successors only in a field such as `superseded_by`, set below.
        in_front_matter = "superseded"
    elif is_default_style:
        # There was no status to copy, so front matter gets the plain id, without a link.
        in_front_matter = f"superseded by {plain}"
    else:
        in_front_matter = style.lead + styled
    in_body = (style.lead or DEFAULT_LEAD) + styled
    former_status = _set_status(draft, path, in_front_matter, in_body)

    rewriter = Rewriter(draft)
    # A template's line `Superseded by: N/A` would now contradict the status.
    fill_in_successor(rewriter, path, styled)
    if _has_status_in_front_matter(workspace, path):
        _set_successor_field(Fields(rewriter, path), plain, style)
    rewriter.flush()
    return former_status


def _set_successor_field(fields: Fields, successor: str, style: Style) -> None:
    """Name the successor in a superseded decision's front matter, as in `superseded_by: ADR-7`.

    The key is the one that this decision has already, or else `style.key`, which was copied from
    another superseded decision of the project. If there is neither, nothing is written.
    """
    key = fields.key_like(SUCCESSOR_KEY) or style.key
    if not key:
        return
    is_list = fields.source(key).startswith("[")
    if is_list:
        fields.set(key, [successor])
    else:
        fields.set(key, successor)
    fields.save()


def _accept(draft: Draft, path: str) -> str:
    """Mark a record as accepted. Give the status that it had, or empty if it was accepted."""
    workspace = draft.planned_workspace()
    status = _status(workspace, path)
    if was_accepted(status):
        return ""
    text = workspace.text(path)
    status_line = text[status.start : line_end(text, status.start)]
    # `phrase` is in lower case, so it is found in the line only if the record writes it so.
    is_lower_case = status.phrase and status.phrase.encode() in status_line
    word = "accepted" if is_lower_case else "Accepted"
    if _has_status_in_front_matter(workspace, path):
        return _set_status(draft, path, in_front_matter=word, in_body="Accepted")
    return _set_status(draft, path, in_front_matter=word, in_body=word)


def _set_status(draft: Draft, path: str, in_front_matter: str, in_body: str) -> str:
    """Set a record's status in its front matter, its body or both. Give the old status.

    `in_front_matter` and `in_body` are the new status as it is to be written in each place.
    """
    rewriter = Rewriter(draft)
    workspace = rewriter.workspace
    text = rewriter.text(path)
    status = _status(workspace, path)
    former = ""
    if _has_status_in_front_matter(workspace, path):
        # In front matter, a status's span is that of its key.
        key = text[status.start : status.end].decode()
        former = _set_status_field(Fields(rewriter, path), key, in_front_matter)
        # The body may state the status a second time.
        options = workspace.scope.doc_options(path)
        status, _ = decision_status(blocks_of(text, options), None, options.syntax.decision_prefix)
    # Write in the body if front matter had no status, or if the body has one as well.
    if not former or is_understood(status):
        former = set_in_body(rewriter, path, status, in_body) or former
    rewriter.flush()
    return " ".join(former.split())


def _set_status_field(fields: Fields, key: str, new_status: str) -> str:
    """Set the status in front matter. Give its old value, without quotes or a comment."""
    value, _, _comment = fields.source(key).partition(" #")
    former = value.strip("\"'")
    # A clause such as `supersedes ADR-3` stays true, so it is kept.
    fields.set(key, new_status + links_to_keep(former))
    fields.save()
    return former


def _name_predecessor(draft: Draft, path: str, old: Target, style: Style) -> None:
    """Make the record at `path` say that it supersedes `old`, unless it does already."""
    rewriter = Rewriter(draft)
    workspace = rewriter.workspace
    status = _status(workspace, path)
    if any(predecessor.text == old.name for predecessor in status.supersedes):
        return
    if _has_status_in_front_matter(workspace, path):
        fields = Fields(rewriter, path)
        key = fields.key_like("[sS]upersedes") or "supersedes"
        fields.add(key, plain_name(workspace, old, style))
        fields.save()
    else:
        name = styled_name(workspace, path, old, style)
        add_in_body(rewriter, path, status, f"Supersedes {name}")
    rewriter.flush()


def _citing_only_the_old(workspace: Workspace, old: Target, new: Target) -> list[Edge]:
    """Give the first citation of `old` in each comment that does not cite `new` as well."""
    settled = {(edge.source, edge.ref.comment) for edge in citing(workspace, new, DECISION)}
    citations = []
    for edge in citing(workspace, old, DECISION):
        comment = (edge.source, edge.ref.comment)
        if Role.CODE in workspace.roles(edge.source) and comment not in settled:
            settled.add(comment)
            citations.append(edge)
    return citations


def _editable(rewriter: Rewriter, citations: list[Edge], cited_id: str) -> list[Edge]:
    """Give the citations that may be edited. Note each of the others for the user, with why."""
    editable = []
    for edge in citations:
        if obstacle := rewriter.editable.obstacle(edge.source, edge.ref):
            rewriter.note_unrepaired(Place(edge.source, edge.ref.start), f"`{cited_id}` {obstacle}")
        else:
            editable.append(edge)
    return editable


def _annotate(rewriter: Rewriter, citations: list[Edge], successor_id: str) -> None:
    """Add a note such as `(superseded by ADR-0009)` after each citation."""
    for path, ref, _ in citations:
        tail = re.compile(_CITATION_TAIL).match(rewriter.text(path), ref.end)
        assert tail is not None
        end = _end_of_points(rewriter.workspace, path, tail.end())
        rewriter.replace(path, end, end, f" (superseded by {successor_id})")


def _end_of_points(workspace: Workspace, path: str, offset: int) -> int:
    """Give the end of the points that are cited right after `offset`, as in `ADR-7 D1/D2`."""
    for _, point, resolution in outbound(workspace, path, POINT):
        gap = workspace.text(path)[offset : point.start]
        if resolution.found and point.start >= offset and re.fullmatch(_BEFORE_POINT, gap):
            offset = point.end
    return offset


def _lost_remarks(former_statuses: dict[str, str]) -> list[str]:
    """Give a message that quotes each replaced status, so the user can keep its remarks.

    `former_statuses` is keyed by decision id. A single word such as `Accepted` is not worth
    quoting.
    """
    lines = []
    for decision, status in former_statuses.items():
        if " " in status:
            lines.append(f"The status of {decision} was: {status}")
    return lines
