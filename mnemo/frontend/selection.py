"""Choosing some of a report's findings, by rule and by place."""

from collections.abc import Collection

from mnemo.core.model import paths
from mnemo.core.model.findings import Finding, Report
from mnemo.core.model.wording import plural


def selected(report: Report, rules: Collection[str], places: Collection[str]) -> Report:
    """Return the report with only the findings of these rules that concern these places.

    `places` are files and folders, from the repository's top. An empty choice leaves nothing out.
    """
    kept = []
    rejects_left_out = 0
    for finding in report.findings:
        is_of_rule = not rules or finding.rule in rules
        if is_of_rule and (not places or _concerns(report, finding, places)):
            kept.append(finding)
        elif finding.severity == "reject":
            rejects_left_out += 1
    notices = report.notices
    if rejects_left_out:
        notices += (f"this choice leaves out {plural(rejects_left_out, 'reject')}",)
    return report._replace(findings=tuple(kept), notices=notices)


def _concerns(report: Report, finding: Finding, places: Collection[str]) -> bool:
    """Tell whether a finding is in one of the places, or has its cause there."""
    for shown in (finding.path, *(related.path for related in finding.related)):
        path = report.repository_path(shown)
        if any(paths.is_within(path, place) for place in places):
            return True
    return False
