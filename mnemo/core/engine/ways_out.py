"""A better hint for a refused commit whose repair is only waiting for `git add`."""

import shlex

from mnemo.core.engine.question import Verdict
from mnemo.core.model.findings import Finding, Report

_MAX_FILES_NAMED = 3


def with_unstaged_repairs(on_disk: Verdict, unstaged: list[str], report: Report) -> Report:
    """Return a refused commit's report, with a hint to `git add` where that would fix a reject.

    `on_disk` is the result of checking the working tree, and `unstaged` the files that differ from
    git's index. A reject that is absent from `on_disk` has been repaired, but not staged.
    """
    show = on_disk.state.workspace.show
    remaining = set()
    for problem, _, _ in on_disk.listed:
        remaining.add((problem.rule, show(problem.place.path), problem.subject))
    unstaged_files = [show(path) for path in unstaged]

    findings = []
    for finding in report.findings:
        is_repaired = (finding.rule, finding.path, finding.subject) not in remaining
        if finding.severity == "reject" and is_repaired:
            finding = finding._replace(hint=_staging_hint(finding, unstaged_files))
        findings.append(finding)
    return report._replace(findings=tuple(findings))


def _staging_hint(finding: Finding, unstaged_files: list[str]) -> str:
    """Word a hint to stage the finding's own file or, if that has no edits, all edited files."""
    files = [finding.path] if finding.path in unstaged_files else unstaged_files
    command = "`git add` the repair"
    if len(files) <= _MAX_FILES_NAMED:
        command = f"`git add {shlex.join(files)}`"
    return f"this is repaired in the working tree, but not staged: {command}"
