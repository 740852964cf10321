"""Docs, agent instructions and comments that a change to the code has made untrue."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Place, Problem
from mnemo.core.rules import on_change
from mnemo.features.mentions.kinds import KINDS
from mnemo.features.mentions.problems import stale_problem
from mnemo.features.mentions.scripts import is_manifest, scripts_in


@on_change
def stale_mentions(change: Change) -> Iterator[Problem]:
    """Report each file, command or symbol that the change removed while text still names it.

    All the stale mentions, or drifts, of one thing make one problem.
    """
    for kind in KINDS:
        drifts_of = defaultdict(list)
        for drift in kind.drifted_or_waived(change):
            is_waived = kind.is_waived(change.after, drift.path, drift.ref)
            drifts_of[kind.what_is_gone(change, drift), is_waived].append(drift)
        for (gone, is_waived), drifts in drifts_of.items():
            fate = kind.fate(change, gone, drifts[0])
            yield stale_problem(change.after, kind, gone, fate, drifts)._replace(waived=is_waived)


@on_change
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
