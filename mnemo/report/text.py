"""The report for people."""

from collections.abc import Iterator, Sequence

from mnemo.model.findings import Finding, Report
from mnemo.model.text import display_width
from mnemo.model.wording import plural
from mnemo.report.colour import styled
from mnemo.report.escape import log_line, printable

_COLOURS = {"reject": "red", "warn": "yellow", "info": "blue"}
_SOURCE_WIDTH = 110
# From this many findings with one cause, only the first is shown in full.
_GROUP_FROM = 4
_FIRST = 3


def render(report: Report) -> str:
    """The text has colour codes, which are dropped where they are not wanted."""
    return render_findings(report.findings) + summary_line(report) + "\n"


def render_findings(findings: Sequence[Finding]) -> str:
    lines: list[str] = []
    commit = ""
    for group in _groups(findings):
        if group[0].commit != commit:
            commit = group[0].commit
            lines += [styled(f"commit {commit[:12]}", fg="yellow", bold=True), ""]
        lines += [*_finding(group[0]), *_also(group[1:]), ""]
    return "".join(line + "\n" for line in lines)


def render_first(findings: Sequence[Finding]) -> str:
    """Enough to show why a write was refused."""
    rest = len(findings) - _FIRST
    more = f"... and {rest:,} more.\n" if rest > 0 else ""
    return render_findings(findings[:_FIRST]) + more


def summary_line(report: Report) -> str:
    counts = report.summary
    nouns = {"reject": "reject", "warn": "warning", "info": "remark"}
    found = [plural(counts[key], noun) for key, noun in nouns.items() if counts[key]]
    aside = [f"{counts[key]:,} {key}" for key in ("inherited", "waived") if counts[key]]
    verdict = styled("Passed", fg="green") if report.passed else styled("Rejected", fg="red")
    tally = f"{', '.join(found)} in" if found else "checked"
    return f"{verdict}: {tally} {report.coverage}" + (f" ({', '.join(aside)})." if aside else ".")


def _groups(findings: Sequence[Finding]) -> Iterator[list[Finding]]:
    def cause(finding: Finding) -> tuple[object, ...]:
        return finding.commit, finding.rule, finding.message, finding.related

    by_cause: dict[tuple[object, ...], list[Finding]] = {}
    for finding in findings:
        by_cause.setdefault(cause(finding), []).append(finding)
    for finding in findings:
        group = by_cause[cause(finding)]
        if len(group) < _GROUP_FROM:
            yield [finding]
        elif finding is group[0]:
            yield group


def _place(path: str, line: int, column: int) -> str:
    return log_line(f"{printable(path)}:{line}:{column}")


def _safe(text: str) -> str:
    return log_line(f"> {printable(text)}")[2:]


def _finding(finding: Finding) -> Iterator[str]:
    colour = _COLOURS[finding.severity]
    label = styled(f"{finding.severity}[{finding.rule}]", fg=colour, bold=True)
    place = styled(_place(finding.path, finding.line, finding.column) + ":", bold=True)
    yield f"{place} {label} {_safe(finding.message)}"
    margin = " " * (len(str(finding.line)) + 2)
    if finding.source_line and not finding.source_line.isspace():
        before, marked, after = excerpt(finding)
        bar = styled("|", fg="blue")
        yield f" {styled(str(finding.line), fg='blue')} {bar} {_safe(before + marked + after)}"
        carets = styled("^" * max(1, display_width(marked)), fg=colour, bold=True)
        yield f"{margin}{bar} {' ' * display_width(before)}{carets}"
    equals = styled("=", fg="blue")
    for related in finding.related:
        when = " (before)" if related.before else ""
        where = _place(related.path, related.line, related.column)
        yield f"{margin}{equals} {where}{when}: {_safe(related.message)}"
    if finding.hint:
        yield f"{margin}{equals} {styled('hint:', fg='cyan')} {_safe(finding.hint)}"


def _also(others: Sequence[Finding]) -> Iterator[str]:
    if others:
        yield f"   the same in {plural(len(others), 'other place')}:"
    for other in others:
        yield f"     {_place(other.path, other.line, other.column)}"


def excerpt(finding: Finding) -> tuple[str, str, str]:
    """The source line around its span, cut to fit a terminal."""
    line, start, end = finding.source_line, finding.column - 1, finding.end_column - 1
    # Twice what can be shown; copying all of a huge line for each finding would be quadratic.
    first, last = max(0, start - 2 * _SOURCE_WIDTH), start + 2 * _SOURCE_WIDTH
    before, marked, after = line[first:start], line[start : min(end, last)], line[end:last].rstrip()
    if len(line) > _SOURCE_WIDTH:
        before = before if len(before) <= 40 else "…" + before[-39:]
        room = _SOURCE_WIDTH - len(before)
        if len(marked) + len(after) > room:
            marked, after = marked[:room], after[: max(0, room - len(marked))] + "…"
    return printable(before), printable(marked), printable(after)
