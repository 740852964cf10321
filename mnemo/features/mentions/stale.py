"""Docs, agent instructions and comments that a change to the code has made untrue."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import Target
from mnemo.core.refs.kind import Drift
from mnemo.features.mentions.drift import Mention, Obstacle
from mnemo.features.mentions.kinds import KINDS
from mnemo.features.mentions.manifests import is_manifest, scripts_in
from mnemo.features.mentions.problems import stale_problem, unverified_problem


def stale_mentions(change: Change) -> Iterator[Problem]:
    """Report each file, command or name that the change removed while text still names it.

    All the stale mentions, or drifts, of one thing make one problem.
    """
    groups: dict[tuple[str, object, bool, str], tuple[Mention, Target, list[Drift]]] = {}
    unverified: defaultdict[tuple[str, Obstacle], list[Drift]] = defaultdict(list)
    # Words may be read as two kinds, as `kiln.fire` is. The first to find them stale reports them.
    places = set()
    for kind in KINDS:
        for drift in kind.drifted_or_waived(change):
            if (drift.path, drift.ref.end) in places:
                continue
            places.add((drift.path, drift.ref.end))
            if obstacle := kind.obstacle(change, drift):
                unverified[drift.was.path, obstacle].append(drift)
                continue
            gone, rule = kind.what_is_gone(change, drift), kind.rule_for(change.after, drift)
            is_waived = kind.is_waived(change.after, drift.path, drift.ref, rule)
            # A definition and the module that passed it on lose one and the same name.
            subject = gone.name if gone.name and rule == "stale-symbol" else gone
            severity = change.new_config.severity(rule, drift.path)
            key = rule, subject, is_waived, severity
            groups.setdefault(key, (kind, gone, []))[2].append(drift)
    for (rule, _, is_waived, _), (kind, gone, drifts) in groups.items():
        problem = stale_problem(
            change.after, kind, gone, kind.fate(change, gone, drifts[0]), drifts
        )
        yield problem._replace(rule=rule, waived=is_waived)
    for (path, obstacle), drifts in unverified.items():
        yield unverified_problem(change.after, change.new_path(path), obstacle, drifts)


def malformed_manifests(change: Change) -> Iterator[Problem]:
    """Report a manifest that the change leaves unparsable, since its scripts are then guessed."""
    for path in change.paths:
        if not is_manifest(change.after, path) or not scripts_in(change.after, path).is_malformed:
            continue
        # A new file that does not parse is most often a template, as cookiecutter's are.
        earlier = scripts_in(change.before, change.old_path(path))
        if earlier.scripts and not earlier.is_malformed:
            message = "this file no longer parses, so the commands that docs name go unchecked"
            hint = "repair its syntax"
            yield Problem("unreadable", Place(path), "scripts", message, hint, at_most="warn")
