"""References of any kind that dangle, and link labels that have no definition."""

from collections.abc import Iterator

from mnemo.index.registry import each_file, unverified
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Place, Problem
from mnemo.model.refs import IN_STATUS, Reach, Resolution
from mnemo.refs.graph import section_at
from mnemo.refs.kind import Cited, Fault, kind_named


@each_file(Role.READ)
def dangling(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Those that are not reported are resolved too, which is how their targets know of them."""
    roles = workspace.roles(path)
    if Role.STORE in roles:
        return
    for ref in workspace.refs(path):
        kind = kind_named(ref.kind)
        sought = kind.resolve(workspace, path, ref)
        if not sought.dangles or ref.tie == IN_STATUS or (role := kind.role(roles)) not in roles:
            continue
        cited = Cited(workspace, path, ref)
        if sought.reach == Reach.UNREADABLE:
            place, subject = Place(path, ref.start, ref.end), kind.subject(workspace, ref)
            yield unverified(workspace, place, subject, sought.searched[0])._replace(role=role)
        elif fault := kind.fault(cited, sought):
            yield dangling_problem(cited, sought, fault)._replace(role=role)


def dangling_problem(cited: Cited, sought: Resolution, fault: Fault) -> Problem:
    workspace, path, ref = cited
    kind, target, within = kind_named(ref.kind), "", ref.text
    if kind.is_id:
        # Only one that names its doc asks for a file.
        target = sought.targets[0].path if sought.targets else ""
        rule = "citation-missing" if Role.CODE in workspace.roles(path) else "orphan-ref"
    else:
        rule = "broken-link" if sought.reach == Reach.NO_FILE else "broken-anchor"
        target, within = sought.targets[0]
    return Problem(
        rule,
        Place(path, ref.start, ref.end),
        kind.subject(workspace, ref),
        fault.message,
        fault.hint,
        kind=ref.kind,
        origin=section_at(workspace, path, ref.start),
        target=target,
        within=within,
        ref=ref,
    )


@each_file(Role.LINKS)
def undefined_label(workspace: Workspace, path: str) -> Iterator[Problem]:
    for label, start, end in workspace.doc(path).undefined_labels:
        yield Problem(
            "undefined-label",
            Place(path, start, end),
            label,
            f"the label `{label}` has no definition, so this shows as plain text",
            f"add a line `[{label}]: DESTINATION`, or escape the first bracket",
        )
