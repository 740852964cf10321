"""References of any kind that dangle, and link labels that have no definition."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import NOTICE, Place, Problem
from mnemo.core.model.refs import AS_TEXT, LOOSE, Reach, Resolution, Target
from mnemo.core.model.roles import Role
from mnemo.core.refs.graph import section_at
from mnemo.core.refs.kind import Cited, Fault
from mnemo.core.rules import each_file, unverified
from mnemo.features.links.locating import including_pages
from mnemo.features.links.scope import site_of

UNVERIFIED_REF = "unverified-ref"
DANGLING_RULES = ("broken-link", "broken-anchor", "orphan-ref", "citation-missing", UNVERIFIED_REF)
# A folder of changelog fragments, such as `changelog.d/`, `.changeset/` or `newsfragments/`.
_FRAGMENTS_DIR = r"(?i)(?:\A|/)\.?(?:change(?:log)?s?(?:\.d)?|changesets?|news(?:fragments|\.d))/"


@each_file(Role.READ)
def dangling(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each reference in a file that leads nowhere, or that cannot be verified."""
    roles = workspace.roles(path)
    if Role.STORE in roles:
        # The ids in its records have a rule of their own.
        return
    for ref in workspace.refs(path):
        kind = workspace.kind_of(ref)
        # Resolve even one that is never reported: that records this file as using its target.
        resolution = kind.resolve(workspace, path, ref)
        if not resolution.dangles and resolution.reach != Reach.UNKNOWN:
            continue
        # A record's status has a rule of its own, and a `LOOSE` value need not be an address.
        if ref.in_status or ref.notation == LOOSE:
            continue
        # Each kind is only reported in files that are configured for it, such as checked docs.
        role = kind.role(roles)
        if role not in roles:
            continue
        if problem := _unresolved_problem(Cited(workspace, path, ref), resolution):
            yield problem._replace(role=role)


def _unresolved_problem(cited: Cited, sought: Resolution) -> Problem | None:
    """Return the problem for a reference whose lookup, `sought`, did not find its target.

    It is unverified if a file was unreadable or only a site's build can tell, and otherwise broken.
    Return None if that kind of reference may dangle, as an import may.
    """
    workspace, path, ref = cited
    kind = workspace.kind_of(ref)
    if sought.reach == Reach.UNREADABLE:
        place = Place(path, ref.start, ref.end)
        return unverified(workspace, place, kind.subject(workspace, ref), sought.searched[0])
    if sought.reach == Reach.UNKNOWN:
        return _unverified_ref(cited, sought)
    if fault := kind.fault(cited, sought):
        return dangling_problem(cited, sought, fault)
    return None


def _unverified_ref(cited: Cited, sought: Resolution) -> Problem:
    """Return the remark on a reference that was not found, but may work in the built site."""
    workspace, path, ref = cited
    cause = sought.cause or "the site that shows this doc is not known"
    # The target identifies the problem, so it does not count as new when a move rewrites the link.
    target = sought.file or workspace.kind_of(ref).intended_path(cited)
    return Problem(
        UNVERIFIED_REF,
        Place(path, ref.start, ref.end),
        ref.text,
        f"`{ref.text}` was not found, but {cause}",
        "check it in the built site",
        kind=ref.kind,
        target=target or "",
        within="",
        ref=ref,
    )


@each_file(Role.NAVIGATION)
def unread_settings(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Give a notice, at a site's main settings file, if some of its settings are computed."""
    site = site_of(workspace.scope, path)
    # `unknown` says what the computed settings hide, and `unreadable_settings` names them.
    if site and site.unknown and path == site.files[0]:
        settings = " or ".join(site.unreadable_settings)
        message = (
            f"cannot read {settings} without running it, so the defaults are used "
            "and new links go unverified"
        )
        hint = "a [[sites]] row can state the site"
        yield Problem(NOTICE, Place(path), "settings", message, hint)


def dangling_problem(cited: Cited, sought: Resolution, fault: Fault) -> Problem:
    """Return the problem for a reference that leads nowhere, with the message and hint of `fault`.

    `sought` is its failed lookup. The problem records the file and the name that were sought, and
    the section that holds the reference, by which waivers and earlier problems are matched.
    """
    workspace, path, ref = cited
    kind = workspace.kind_of(ref)
    if not kind.is_id:
        target = sought.targets[0]
    elif sought.targets:
        target = Target(sought.targets[0].path, ref.text)
    else:
        # An id that does not name its doc asks for no file.
        target = Target("", ref.text)
    return Problem(
        rule_broken_by(cited, sought),
        Place(path, ref.start, ref.end),
        kind.subject(workspace, ref),
        fault.message,
        fault.hint,
        kind=ref.kind,
        origin=section_at(workspace, path, ref.start),
        target=target.path,
        within=target.name,
        ref=ref,
        at_most="warn" if fault.only_warns else "reject",
    )


def rule_broken_by(cited: Cited, sought: Resolution) -> str:
    """Return the id of the rule under which a dangling reference is reported."""
    workspace, path, ref = cited
    # An id, such as `§3` or `ADR-7`, has other rules than an address has.
    if workspace.kind_of(ref).is_id:
        if Role.CODE in workspace.roles(path):
            return "citation-missing"
        return "orphan-ref"
    # Only a name is sought in files.
    if sought.reach == Reach.NO_NAME or sought.searched or ref.text.startswith("#"):
        return "broken-anchor"
    return "broken-link"


@each_file(Role.LINKS)
def undefined_label(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each `[text][label]` in a doc whose label is defined nowhere."""
    labels = workspace.doc(path).undefined_labels
    if not labels or may_get_labels_elsewhere(workspace, path):
        return
    for label, start, end in labels:
        yield Problem(
            "undefined-label",
            Place(path, start, end),
            label,
            f"the label `{label}` has no definition, so this shows as plain text",
            f"add a line `[{label}]: DESTINATION`, or escape the first bracket",
        )


def may_get_labels_elsewhere(workspace: Workspace, path: str) -> bool:
    """Return whether something outside a doc may define the labels of its links."""
    # A changelog's fragment uses the labels of the changelog that it will join.
    if re.search(_FRAGMENTS_DIR, path):
        return True
    # A page that is put together from several files has the labels of them all.
    doc = workspace.doc(path)
    if including_pages(workspace, path) or doc.generated:
        return True
    # It includes another file's text.
    if any(ref.inclusion == AS_TEXT for ref in doc.refs):
        return True
    site = site_of(workspace.scope, path)
    return site is not None and site.may_define_labels
