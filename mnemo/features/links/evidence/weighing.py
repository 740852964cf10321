"""The verdict on each dangling reference of a report, from the evidence that there is."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.engine.state import State, is_waived
from mnemo.core.index.change import Change
from mnemo.core.model.findings import Aside, Place, Problem, Severity, milder
from mnemo.core.model.refs import Reach, Ref, Resolution
from mnemo.core.model.similarity import near_miss
from mnemo.core.refs.kind import Caveat, Cited, Form, resolve
from mnemo.core.snapshot.tree import underlying_tree
from mnemo.features.links.anchors import is_of_unreleased_notes
from mnemo.features.links.dangling_rules import DANGLING_RULES, UNVERIFIED_REF, rule_broken_by
from mnemo.features.links.evidence.edits import edited_from
from mnemo.features.links.evidence.herds import (
    HERD_RULE,
    Herd,
    Member,
    arriving_herds,
    herd_problems,
)
from mnemo.features.links.evidence.labels import with_label_herd
from mnemo.features.links.evidence.peers import (
    ENOUGH_PEERS,
    Census,
    Peers,
    destination_of,
    is_resolved,
)
from mnemo.features.links.scope import site_of

# Where more peers than this share fail, and they are many, a reading is too shaky to block.
_SHAKY_SHARE = 0.25
# What so many committed files cite may well exist somewhere, so one more citation does not block.
_MIN_REPEATS = 3
_MANY_PROBLEMS = 30
_CHECK_IT = "check it where readers see it"


class _Case(NamedTuple):
    """A reference that was not found."""

    problem: Problem
    cited: Cited
    sought: Resolution
    form: Form
    caveat: Caveat | None


class _Weighed(NamedTuple):
    problem: Problem
    # The references that fail as it does, if any.
    herd: Herd | None = None
    # Nothing but the reading of its form speaks against it.
    may_join_new_herd: bool = False


def weigh(
    changes: Sequence[Change], earlier: State, problems: list[Problem], is_audit: bool
) -> list[Problem]:
    """Give the problems with each dangling reference at the severity that its evidence allows.

    `changes` has one change from each parent. `earlier` is the first parent, in which peers are
    counted. The references that fail alike become one problem.
    """
    change = changes[0]
    if len(problems) >= _MANY_PROBLEMS:
        # Many folders will be needed, and one call to git is faster than one for each.
        underlying_tree(earlier.workspace.snapshot).list_all()
    census = Census(earlier.workspace, earlier.all_problems())
    result = []
    herds: dict[tuple[Herd, bool], list[Member]] = defaultdict(list)
    in_new_files: dict[Form, list[Member]] = defaultdict(list)
    for problem in problems:
        case = _case_of(change, problem)
        if case is None:
            result.append(problem)
            continue
        weighed = _weigh_one(changes, census, case)
        member = Member(case.cited, case.sought, weighed.problem)
        if_unverified = change.new_config.severity(UNVERIFIED_REF, problem.place.path)
        if weighed.herd and if_unverified in ("info", "off"):
            # A waiver on one member must not hide the others.
            is_set_apart = is_waived(change.after, problem._replace(rule=HERD_RULE))
            herds[weighed.herd, is_set_apart].append(member)
        elif weighed.may_join_new_herd and _is_new_file(change, problem.place.path):
            in_new_files[case.form].append(member)
        else:
            result.append(weighed.problem)
    for (herd, _), members in herds.items():
        result += herd_problems(herd, members, is_audit)
    for form, members in in_new_files.items():
        result += arriving_herds(form, members)
    return with_label_herd(earlier, result, is_audit)


def _case_of(change: Change, problem: Problem) -> _Case | None:
    """Give what is known of a problem's reference, or None if it is not one to be weighed."""
    if problem.ref is None or problem.rule not in DANGLING_RULES:
        return None
    cited = Cited(change.after, problem.place.path, problem.ref)
    kind = change.after.kind_of(problem.ref)
    form = kind.form(cited)
    if form is None:
        return None
    sought = kind.resolve(*cited)
    if sought.reach not in (Reach.NO_FILE, Reach.NO_NAME, Reach.UNKNOWN):
        return None
    return _Case(problem, cited, sought, form, kind.caveat(cited, sought))


def _is_new_file(change: Change, path: str) -> bool:
    return path in change.touched and not change.before.snapshot.node(change.old_path(path))


def _weigh_one(changes: Sequence[Change], census: Census, case: _Case) -> _Weighed:
    """Weigh a reference by how it fared before the change, and else by its peers."""
    for change in changes:
        if change.paths and (by_its_past := _by_its_past(change, case)):
            return _Weighed(by_its_past)
    change = changes[0]
    weighed = _by_its_peers(change, census, case)
    original = edited_from(change, case.cited.path, case.cited.ref)
    if original is None:
        return weighed
    return _Weighed(_by_its_edit(change, case, original, weighed.problem))


def _by_its_past(change: Change, case: _Case) -> Problem | None:
    """Give the problem of a reference that resolved before the change, or None if it did not."""
    _, path, ref = case.cited
    first_written = change.after.kind_of(ref).as_first_written(change, path, ref)
    was = resolve(change.before, change.old_path(path), first_written)
    if _has_lost_only_its_site(change, case, was):
        problem = _at_severity(case, "warn")
        return _with_evidence(problem, "the change removes the site that it was written for")
    if not is_resolved(was):
        return None
    if was.targets and is_of_unreleased_notes(change.before, was.targets[0]) and case.sought.file:
        return _with_evidence(_at_severity(case, "warn"), "it is dead until that heading is back")
    # Another rule rejects an unedited link that has lost what it was verified to lead to.
    is_reported = was.reach == Reach.FOUND and change.ref_before(path, ref) is not None
    if case.sought.dangles or is_reported:
        return case.problem
    return _with_evidence(_at_severity(case, "warn"), "it resolved before this change")


def _has_lost_only_its_site(change: Change, case: _Case, was: Resolution) -> bool:
    """Tell whether a link fails only because its doc's generator is no longer one that is known."""
    path = case.cited.path
    if was.dangles or change.after.kind_of(case.cited.ref).is_id:
        return False
    site = site_of(change.before.scope, path)
    if not site or site_of(change.after.scope, path):
        return False
    # The user may have stated that the folder is no site.
    if change.old_config.source != change.new_config.source:
        return False
    return all(change.after.find(target.path) for target in was.found)


def _by_its_edit(change: Change, case: _Case, original: Ref, by_peers: Problem) -> Problem:
    """Give the problem of a reference that an edit made out of `original`, which resolved.

    It is a reject, unless the edit may mean something that mnemo cannot see. One that changes the
    form, as from `a.md` to `/a/`, may be meant for another renderer, so there the peers decide.
    """
    old = Cited(change.before, change.old_path(case.cited.path), original)
    if change.before.kind_of(original).form(old) == case.form:
        problem = _at_severity(case, case.caveat.if_proven if case.caveat else "reject")
    else:
        problem = by_peers
    if problem.rule == UNVERIFIED_REF:
        problem = _at_severity(case, "warn")
    place = Place(old.path, original.start, original.end)
    note = Aside(place, "it resolved before this edit", before=True)
    return problem._replace(notes=(*problem.notes, note))


def _by_its_peers(change: Change, census: Census, case: _Case) -> _Weighed:
    """Weigh a reference by how the committed ones of its form, or to its destination, fare."""
    destination = destination_of(change.after, case.problem)
    if case.sought.is_built:
        bound_for = Peers(where=destination, is_destination=True)
        return _Weighed(case.problem, Herd("links", bound_for, case.sought.cause))
    if destination and census.is_herd_bound_for(destination):
        return _in_herd(case, Herd("links", census.bound_for(destination)))
    peers = census.nearest(change.old_path(case.cited.path), case.cited.ref.kind, case.form)
    is_new = change.ref_before(case.cited.path, case.cited.ref) is None
    if peers.are_a_herd and not (is_new and case.form.is_portable):
        return _in_herd(case, Herd(case.form.noun, peers))

    if not is_new and peers.missing:
        # It is no peer of its own.
        peers = peers._replace(missing=peers.missing - 1)
    severity = _severity_among(peers, case)
    repeats = census.count_repeats(case.problem) if is_new else 0
    if repeats >= _MIN_REPEATS:
        problem = _at_severity(case, milder(severity, "warn") if case.sought.dangles else "info")
        return _Weighed(_with_evidence(problem, f"{repeats:,} committed files cite it too"))
    problem = _at_severity(case, severity)
    if severity != "info" and (peers.are_enough or _has_never_worked(peers, case)):
        evidence = f"{peers.resolved:,} of {peers.total:,} {case.form.noun}"
        place = peers.place(change.after, case.cited.path)
        problem = _with_evidence(problem, f"{evidence} {place} resolve")
    return _Weighed(problem, may_join_new_herd=True)


def _severity_among(peers: Peers, case: _Case) -> Severity:
    """Give the verdict on a reference that does not join a herd."""
    severity: Severity = "reject"
    if case.caveat:
        severity = case.caveat.if_proven if peers.prove_the_reading else case.caveat.otherwise
    if severity == "info" and peers.are_enough and _is_near_miss(case):
        # Most of its peers resolve, and it nearly does.
        severity = "warn"
    is_shaky = peers.missing >= ENOUGH_PEERS and peers.missing > _SHAKY_SHARE * peers.total
    if is_shaky or peers.are_a_herd or _has_never_worked(peers, case):
        return milder(severity, "warn")
    return severity


def _is_near_miss(case: _Case) -> bool:
    kind = case.cited.workspace.kind_of(case.cited.ref)
    return kind.suggest(case.cited, case.sought, near_miss) is not None


def _has_never_worked(peers: Peers, case: _Case) -> bool:
    return case.form.is_unusual and peers.missing > 1 and not peers.resolved


def _with_evidence(problem: Problem, evidence: str) -> Problem:
    return problem._replace(message=f"{problem.message} ({evidence})")


def _at_severity(case: _Case, severity: Severity) -> Problem:
    """Give a reference's problem as a reject, as a warning that says its doubt, or as a remark."""
    problem = case.problem
    if severity == "reject":
        return problem
    if case.caveat and case.sought.dangles:
        problem = problem._replace(message=f"{problem.message}, but {case.caveat.cause}")
    if case.caveat and case.caveat.hint:
        problem = problem._replace(hint=case.caveat.hint)
    if severity == "info":
        return problem._replace(rule=UNVERIFIED_REF, hint=_CHECK_IT)
    return problem._replace(rule=rule_broken_by(case.cited, case.sought), at_most="warn")


def _in_herd(case: _Case, herd: Herd) -> _Weighed:
    """Give the remark on a reference whose peers fail too."""
    peers, problem = herd.peers, case.problem
    place = peers.place(case.cited.workspace, case.cited.path)
    others = f"{peers.missing:,} of {peers.total:,} {herd.noun} {place}"
    message = f"`{problem.subject}` was not found, but {others} fail too, so it may be misread"
    hint = f"{_CHECK_IT}; `mnemo validate-workspace` gives their likely cause"
    remark = problem._replace(rule=UNVERIFIED_REF, message=message, hint=hint, within=None)
    return _Weighed(remark, herd)
