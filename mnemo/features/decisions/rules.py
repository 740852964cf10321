"""Decisions that supersede others, and citations of those that are not in force."""

import re
import shlex
from collections.abc import Iterator

from mnemo.core.duplicates import duplicate_group
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE, SUPERSEDED
from mnemo.core.model.findings import NOTICE, Aside, Place, Problem
from mnemo.core.model.refs import DECISION
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, each_name, on_change
from mnemo.features.decisions.names import DECISIONS, Decision
from mnemo.features.decisions.naming import decision_name, is_date
from mnemo.features.decisions.scope import decision_number
from mnemo.features.decisions.settings import Decisions
from mnemo.features.decisions.succession import retired, succession, successors
from mnemo.features.links.locating import locate
from mnemo.prose.living import is_agent_file
from mnemo.prose.references import decision_id
from mnemo.prose.status_words import NOT_IN_FORCE, is_readable, was_accepted

_SAYS_SO = rb"(?i)reject|deprecat|declin|abandon|obsolet|super[sc]ed|replac|retir|former|withdr"
# Within this many bytes, a successor counts as named beside it.
_NEAR = 300


@each_file(Role.DECISION)
def unread_status(workspace: Workspace, path: str) -> Iterator[Problem]:
    status, decisions = workspace.doc(path).status, workspace.inputs.get(Decisions)
    is_frozen = bool(decisions and decisions.freeze)
    is_template = not decision_id(decision_number(workspace.scope, path)).strip("0")
    if status and not is_readable(status) and (status.phrase or is_frozen) and not is_template:
        cause = (
            f"the status `{status.phrase}` is unknown" if status.phrase else "no status is given"
        )
        message = f"{cause}, so it counts as in force{' and is not frozen' * is_frozen}"
        hint = "open the status with a word such as Proposed, Accepted or Superseded"
        yield Problem(NOTICE, Place(path, status.start, status.end), "status", message, hint)


@each_file(Role.DECISION)
def decision_successor(workspace: Workspace, path: str) -> Iterator[Problem]:
    status = workspace.doc(path).status
    if status is None or status.state != SUPERSEDED:
        return
    # A successor may also be another doc, or live outside the repository.
    if any("://" in link or not locate(workspace, path, link).dangles for link in status.links):
        return
    if not successors(workspace, path, Decision.of(status)):
        prefix = workspace.scope.code_syntax.decision_prefix
        name = f"{prefix}-{decision_number(workspace.scope, path)}"
        named = status.links or [f"{prefix}-{number}" for number in status.successors]
        yield Problem(
            "supersede-missing-ref",
            Place(path, status.start, status.end),
            name,
            f"{name} is superseded, but "
            + (f"`{named[0]}` is not another decision" if named else "names no successor"),
            f"write `Superseded by {prefix}-NUMBER`, or `Retired` if nothing replaces it",
        )


@each_file(Role.DECISION)
def supersede_one_sided(workspace: Workspace, path: str) -> Iterator[Problem]:
    status, own = workspace.doc(path).status, decision_id(decision_number(workspace.scope, path))
    if status is None or not was_accepted(status):
        return
    for number, start, _ in status.supersedes:
        holders = workspace.holders(DECISIONS, number)
        older = workspace.doc(holders[0].path) if len(holders) == 1 and number != own else None
        if older is None or older.status is None or older.status.state != ACTIVE:
            continue
        # A record that points forward in any way has been told.
        is_told = any(ref.kind == DECISION and ref.text == own for ref in older.refs)
        if older.status.phrase not in NOT_IN_FORCE and was_accepted(older.status) and not is_told:
            old, new = decision_name(workspace, number), decision_name(workspace, own)
            yield Problem(
                "supersede-one-sided",
                Place(path, start, start + 1),
                old,
                f"{new} supersedes {old}, which still reads as {older.status.phrase}",
                f"run `mnemo supersede {shlex.join((old, new))}`, or say which part it supersedes",
                (
                    Aside(
                        Place(holders[0].path, older.status.start, older.status.end), "its status"
                    ),
                ),
            )


@each_file(Role.CITES_DECISIONS)
def inactive_in_instructions(workspace: Workspace, path: str) -> Iterator[Problem]:
    return _inactive_citations(workspace, path) if is_agent_file(path) else iter(())


@on_change
def newly_cited_in_code(change: Change) -> Iterator[Problem]:
    for path in change.paths if change.after.inputs.get(Decisions) else ():
        if Role.CODE in change.after.roles(path):
            for problem in _inactive_citations(change.after, path):
                known = change.before.refs(change.old_path(path))
                if not any((r.kind, r.text) == (DECISION, problem.origin) for r in known):
                    yield problem


def _inactive_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    """In code, what is superseded has a stricter rule."""
    cited, is_code = (
        [r for r in workspace.refs(path) if r.kind == DECISION],
        Role.CODE in workspace.roles(path),
    )
    for ref in cited:
        holders = workspace.holders(DECISIONS, ref.text)
        states = {each.phrase if each.state != SUPERSEDED else each.state for _, each in holders}
        is_retired = bool(retired(workspace, ref.text))
        if not holders or (is_code if is_retired else not states <= NOT_IN_FORCE):
            continue
        from mnemo.prose.tense import sentence_around

        later = succession(workspace, ref.text)
        is_said = re.search(_SAYS_SO, sentence_around(workspace.text(path), ref.start, ref.end))
        if not is_said and not any(
            r.text in later and abs(r.start - ref.start) < _NEAR for r in cited
        ):
            name = decision_name(workspace, ref.text)
            by = f" by {decision_name(workspace, later[0])}" if later else ""
            yield Problem(
                "citation-inactive",
                Place(path, ref.start, ref.end),
                name,
                f"{name} is {min(states)}{by}, and this does not say so",
                "cite a decision that is in force, or say what became of this one",
                (Aside(Place(holders[0].path), "the decision"),),
                origin=ref.text,
            )


_LANGUAGE = re.compile(r"\.[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?=\.md\Z)")


@each_name(DECISIONS, Role.DECISION)
def duplicate_decision(workspace: Workspace, number: str) -> Iterator[Problem]:
    if is_date(number):
        return
    claimants = [path for path, _ in workspace.holders(DECISIONS, number)]
    # `0002-gas.ko.md` is a translation of `0002-gas.md`.
    holders = list({_LANGUAGE.sub("", path): path for path in claimants}.values())
    name = decision_name(workspace, number)
    for problem in duplicate_group(
        "duplicate-id", list(map(Place, holders)), name, f"more than one decision is {name}", ""
    ):
        command = (
            f"mnemo renumber-decision {shlex.quote(workspace.show(problem.place.path))} NUMBER"
        )
        yield problem._replace(hint=f"move it to a free number: `{command}`")
