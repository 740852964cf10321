"""The report in few lines: one for each finding, or one for each rule."""

from collections import Counter

from mnemo.core.model.findings import SEVERITIES, Report
from mnemo.frontend.rendering.data import VERSION, dumps
from mnemo.frontend.rendering.text import headline, summary_line


def render(report: Report) -> str:
    """Return a line for each finding, and the verdict."""
    lines = []
    for finding in report.findings:
        line = headline(finding)
        if finding.commit:
            line += f" (in commit {finding.commit[:12]})"
        lines.append(line)
    return "\n".join([*lines, summary_line(report)]) + "\n"


def statistics(report: Report) -> str:
    """Return a line such as `12  broken-link  reject` for each rule, and the verdict."""
    counts = _counts(report)
    lines = []
    if counts:
        count_width = len(str(max(count for _, _, count in counts)))
        rule_width = max(len(rule) for rule, _, _ in counts)
        for rule, severity, count in counts:
            lines.append(f"{count:{count_width}}  {rule:{rule_width}}  {severity}")
    return "\n".join([*lines, summary_line(report)]) + "\n"


def statistics_as_json(report: Report) -> str:
    rows = []
    for rule, severity, count in _counts(report):
        rows.append({"rule": rule, "severity": severity, "count": count})
    data = {"statistics": rows, "summary": report.summary, "notices": report.notices}
    return dumps({"version": VERSION} | data)


def _counts(report: Report) -> list[tuple[str, str, int]]:
    """Count the findings by rule and severity: the gravest first, and then the commonest."""
    counts = Counter((finding.rule, finding.severity) for finding in report.findings)
    rows = [(rule, severity, count) for (rule, severity), count in counts.items()]
    rows.sort(key=lambda row: (SEVERITIES.index(row[1]), -row[2], row[0]))
    return list(rows)
