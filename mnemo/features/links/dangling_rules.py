"""References of any kind that dangle, and link labels that have no definition."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import NOTICE, Place, Problem
from mnemo.core.model.refs import AS_TEXT, LOOSE, Reach, Resolution
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import section_at
from mnemo.core.refs.kind import Cited, Fault
from mnemo.core.rules import each_file, unverified
from mnemo.features.links.locating import includers
from mnemo.features.links.scope import site_of

# A changelog's fragment uses the labels of the changelog that it will join.
_FRAGMENT = r"(?i)(?:\A|/)\.?(?:change(?:log)?s?(?:\.d)?|changesets?|news(?:fragments|\.d))/"


@each_file(Role.READ)
def dangling(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Those that are not reported are resolved too, which is how their targets know of them."""
    roles = workspace.roles(path)
    if Role.STORE in roles:
        return
    for ref in workspace.refs(path):
        kind = workspace.kind_of(ref)
        sought = kind.resolve(workspace, path, ref)
        is_quiet = (
            not (sought.dangles or sought.reach == Reach.UNKNOWN)
            or ref.in_status
            or ref.notation == LOOSE
        )
        if is_quiet or (role := kind.role(roles)) not in roles:
            continue
        cited = Cited(workspace, path, ref)
        if sought.reach == Reach.UNREADABLE:
            place, subject = Place(path, ref.start, ref.end), kind.subject(workspace, ref)
            yield unverified(workspace, place, subject, sought.searched[0])._replace(role=role)
        elif sought.reach == Reach.UNKNOWN:
            yield _unverified_ref(cited, sought)._replace(role=role)
        elif fault := kind.fault(cited, sought):
            yield dangling_problem(cited, sought, fault)._replace(role=role)


def _unverified_ref(cited: Cited, sought: Resolution) -> Problem:
    workspace, path, ref = cited
    cause = sought.cause or "the site that shows this doc is not known"
    message, hint = f"`{ref.text}` was not found, but {cause}", "check it in the built site"
    # By this it is known for the same remark after a move has respelled it.
    target = sought.file or workspace.kind_of(ref).aim(cited) or ""
    place = Place(path, ref.start, ref.end)
    return Problem("unverified-ref", place, ref.text, message, hint, target=target)


@each_file(Role.NAVIGATION)
def unread_settings(workspace: Workspace, path: str) -> Iterator[Problem]:
    site = site_of(workspace.scope, path)
    if site and site.unknown and path == site.files[0]:
        message = (
            f"cannot read {' or '.join(site.unread)} without running it, so the defaults are used "
            "and new links go unverified"
        )
        yield Problem(
            NOTICE, Place(path), "settings", message, "a [[sites]] row can state the site"
        )


def dangling_problem(cited: Cited, sought: Resolution, fault: Fault) -> Problem:
    workspace, path, ref = cited
    kind, target, within = workspace.kind_of(ref), "", ref.text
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
    doc = workspace.doc(path)
    if not doc.undefined_labels or re.search(_FRAGMENT, path):
        return
    pages = [path, *includers(workspace, path)]
    sites = filter(None, (site_of(workspace.scope, page) for page in pages))
    # A plug-in or a template may define labels, and so may the other files of the page.
    is_joined = pages[1:] or doc.generated or any(ref.inclusion == AS_TEXT for ref in doc.refs)
    if is_joined or any(site.option("labels") == "any" for site in sites):
        return
    for label, start, end in doc.undefined_labels:
        yield Problem(
            "undefined-label",
            Place(path, start, end),
            label,
            f"the label `{label}` has no definition, so this shows as plain text",
            f"add a line `[{label}]: DESTINATION`, or escape the first bracket",
        )
