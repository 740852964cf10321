"""`mnemo baseline`."""

import shlex

import click

from mnemo.core.edit.textfile import rewritten
from mnemo.core.edit.transaction import Draft
from mnemo.core.engine import baseline
from mnemo.core.engine.baseline import Row
from mnemo.core.engine.question import Verdict
from mnemo.core.model import paths
from mnemo.core.model.wording import plural
from mnemo.frontend.output import notify
from mnemo.frontend.writing import open_draft, say_escaped

commands = click.Group()


@commands.command("baseline")
@click.option("--prune", is_flag=True, help="Only drop the faults that have been repaired.")
def write_baseline(prune: bool) -> None:
    """Record today's findings, so that audits fail only for newer ones.

    It excuses no fault that a commit brings.
    """
    with open_draft() as draft:
        path = draft.base.config.inputs.baseline_path
        rows = _standing_rows(draft)
        if prune:
            earlier = baseline.rows_in(draft.workspace)
            is_known = baseline.compare(rows, earlier).is_known
            rows = [row for row, is_old in zip(rows, is_known, strict=True) if is_old]
        content = None
        if rows:
            content = rewritten(draft.read(path), baseline.as_text(rows), path)
        draft.write(path, content)
        draft.apply()
    notify(draft.gate.notices)
    shown = paths.from_folder(draft.location(path))
    findings = plural(len(rows), "finding")
    if not rows:
        say_escaped("There is nothing to record.")
    elif draft.writes:
        say_escaped(f"Recorded {findings} in {shown}. Audits now pass them.")
    else:
        say_escaped(f"{shown} is up to date, with {findings}.")
    if draft.writes:
        if not rows:
            say_escaped(f"Removed {shown}.")
        say_escaped(f"Next: git add {shlex.quote(shown)}")


def _standing_rows(draft: Draft) -> list[Row]:
    """Audit the working tree, whatever its baseline says, and return a row for each problem."""
    gate = draft.gate
    if gate.repository and gate.repository.is_shallow:
        gate.notices.append("this clone is shallow, so an audit of a full one may find more")

    def rows_of(verdict: Verdict) -> list[Row]:
        config = verdict.change.new_config
        workspace = verdict.state.workspace
        rows = []
        for problem in verdict.standing:
            if config.severity_for(problem) != "off":
                rows += baseline.rows_of(workspace, problem)
        return rows

    return gate.with_verdict(gate.uncommitted()._replace(heeds_baseline=False), rows_of)
