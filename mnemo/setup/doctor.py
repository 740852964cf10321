"""Whether the gate is really on, and what it leaves unguarded."""

import shlex
from collections.abc import Iterator

from mnemo.core.config.severities import Overrides
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import notices_by_topic
from mnemo.core.engine.question import Verdict
from mnemo.core.model.findings import GUARDS_NOTHING
from mnemo.core.setup import setups_of
from mnemo.core.setup.lines import Gap, first_and_count
from mnemo.setup import coverage
from mnemo.setup.diagnosis import Diagnosis, Status, Topic
from mnemo.setup.hooks.diagnosing import diagnose_agents, diagnose_hooks
from mnemo.setup.init.update import planned_additions


def diagnose(draft: Draft) -> Iterator[Diagnosis]:
    """Yield each line of `mnemo doctor`: hooks, configuration, what is guarded and what is not."""
    gate = draft.gate
    yield from diagnose_hooks(draft)
    yield from diagnose_agents(draft)
    yield from _diagnose_configuration(draft)
    for phrase in coverage.protected(draft.workspace, draft.base.config):
        yield Diagnosis(Status.OK, Topic.GUARDED, phrase)
    audit = gate.uncommitted()._replace(heeds_baseline=False)
    gaps = gate.with_verdict(audit, _gaps_in_verdict)
    for gap in gaps + coverage.gaps(draft.workspace):
        status = Status.FAIL if gap.is_failure else Status.WARN
        yield Diagnosis(status, Topic.UNGUARDED, gap.what, gap.remedy)


def _diagnose_configuration(draft: Draft) -> Iterator[Diagnosis]:
    """Say if the configuration is absent or untracked, lacks tables, or turns rules off."""
    gate = draft.gate
    config = draft.base.config
    if not config.inputs.configured:
        yield _diagnose_no_configuration(gate)
        return

    if gate.repository and not gate.repo.git.records("ls-files", "-z", "--", config.path):
        name = draft.base.scope.show(config.path)
        message = f"the hook cannot see {name}, since git does not track it"
        remedy = f"run `git add {shlex.quote(name)}`"
        yield Diagnosis(Status.FAIL, Topic.CONFIGURATION, message, remedy)

    if additions := planned_additions(draft).phrases():
        message = f"this repository could also use {', '.join(additions)}"
        yield Diagnosis(Status.WARN, Topic.CONFIGURATION, message, "run `mnemo init --update`")

    rules_off = [rule for rule, severity in config.rules.items() if severity == "off"]
    if rules_off:
        message = f"turned off: {', '.join(rules_off)}"
        remedy = "remove the lines under [rules] to turn them on"
        yield Diagnosis(Status.WARN, Topic.CONFIGURATION, message, remedy)
    for row in config.policy(Overrides).rows:
        if rules_off := [rule for rule, severity in row.rules if severity == "off"]:
            places = ", ".join(map(draft.base.scope.show, row.paths))
            message = f"turned off in {places}: {', '.join(rules_off)}"
            remedy = "remove the [[overrides]] row to turn them on"
            yield Diagnosis(Status.WARN, Topic.CONFIGURATION, message, remedy)


def _diagnose_no_configuration(gate: Gate) -> Diagnosis:
    """Say that this folder has no configuration. That is a failure if a folder below has one."""
    if workspaces := gate.workspaces_below():
        message = f"the workspace in {workspaces[0]} is not checked from here"
        remedy = f"run `mnemo doctor --workspace {shlex.quote(workspaces[0])}`"
        return Diagnosis(Status.FAIL, Topic.CONFIGURATION, message, remedy)
    message = "there is none, so only links are checked"
    return Diagnosis(Status.WARN, Topic.CONFIGURATION, message, "run `mnemo init`")


def _gaps_in_verdict(verdict: Verdict) -> list[Gap]:
    """List, for `mnemo doctor`, what a full check shows to be unguarded, in printing order."""
    gaps = [*_missing_inputs(verdict), *_gaps_from_notices(verdict), *_unreadable_files(verdict)]
    for setup in setups_of(verdict.state.workspace.scope.feature_table):
        gaps += setup.diagnose(verdict)
    return sorted(gaps, key=lambda gap: gap.rank)


def _missing_inputs(verdict: Verdict) -> Iterator[Gap]:
    """Yield a failure for each path that the configuration names and the tree lacks."""
    for judged in verdict.listed:
        problem = judged.problem
        if problem.rule == "missing-input":
            yield Gap(problem.message, problem.hint, rank=10, is_failure=True)


def _gaps_from_notices(verdict: Verdict) -> Iterator[Gap]:
    """Turn each notice that a check would print into a line of `mnemo doctor`, with its remedy."""
    notice_by_message = {notice.message: notice for notice in verdict.notices}
    for message, line in notices_by_topic(verdict).items():
        if notice := notice_by_message.get(message):
            remedy = notice.hint
            is_failure = notice.kind == GUARDS_NOTHING
        else:
            # This notice comes from the configuration's parser, about settings that mnemo ignores.
            remedy = "remove these settings, or use the tool that has them"
            is_failure = False
        # The line may end in the remedy, which `doctor` prints separately.
        yield Gap(line.removesuffix(f"; {remedy}"), remedy, rank=20, is_failure=is_failure)


def _unreadable_files(verdict: Verdict) -> Iterator[Gap]:
    """Yield one warning for `mnemo doctor` about all the files that cannot be read, if any."""
    files = set()
    for judged in verdict.listed:
        problem = judged.problem
        # One with a `kind` is about a reference into an unreadable file, not that file itself.
        if problem.rule == "unreadable" and not problem.kind:
            files.add(problem.place.path)
    if files:
        message = f"{first_and_count(verdict.state.workspace, sorted(files))} cannot be read"
        yield Gap(message, "`mnemo validate-workspace` gives the cause", rank=40)
