"""The report for people."""

from collections.abc import Iterator, Sequence

from mnemo.core.model.findings import Finding, Report
from mnemo.core.model.text import display_width
from mnemo.core.model.wording import join_with_and, plural
from mnemo.frontend.rendering.colour import styled
from mnemo.frontend.rendering.escape import log_line, printable, safe_mid_line

_COLOURS = {"reject": "red", "warn": "yellow", "info": "blue"}
_NOUNS = {"reject": "reject", "warn": "warning", "info": "info"}
_SOURCE_WIDTH = 110
# How much of a long line is shown before the marked span.
_LEAD_WIDTH = 40
# From this many findings with one cause, only the first is shown in full.
_GROUP_FROM = 4
_SHOWN_ON_REFUSAL = 3
_RELATED_SHOWN = 20


def render(report: Report) -> str:
    """Return the findings and the verdict, with colour codes that the caller may drop."""
    return render_findings(report.findings) + summary_line(report) + "\n"


def render_findings(findings: Sequence[Finding]) -> str:
    """Return the findings as text, under a heading for each commit that they belong to."""
    lines: list[str] = []
    commit = ""
    for first, *repeats in _grouped_by_cause(findings):
        if first.commit != commit:
            commit = first.commit
            lines += [styled(f"commit {commit[:12]}", fg="yellow", bold=True), ""]
        lines += _finding_lines(first)
        lines += _repeat_lines(repeats)
        lines.append("")
    return "".join(line + "\n" for line in lines)


def render_first(findings: Sequence[Finding]) -> str:
    """Return the first few findings as text, which is enough to show why a write was refused."""
    text = render_findings(findings[:_SHOWN_ON_REFUSAL])
    left_out = len(findings) - _SHOWN_ON_REFUSAL
    if left_out > 0:
        text += f"... and {left_out:,} more.\n"
    return text


def summary_line(report: Report) -> str:
    """Return the verdict in a line, such as `Rejected: 2 rejects in 5 files (1 waived).`"""
    counts = report.summary
    verdict = styled("Passed", fg="green") if report.passed else styled("Rejected", fg="red")
    tallies = [plural(counts[key], noun) for key, noun in _NOUNS.items() if counts[key]]
    if tallies:
        line = f"{verdict}: {join_with_and(tallies)} in {report.coverage}"
    else:
        line = f"{verdict}: checked {report.coverage}"
    not_shown = [f"{counts[key]:,} {key}" for key in ("inherited", "waived") if counts[key]]
    if not_shown:
        line += f" ({', '.join(not_shown)})"
    return line + "."


def _grouped_by_cause(findings: Sequence[Finding]) -> Iterator[list[Finding]]:
    """Yield the findings in order, in lists of which only the first is to be shown in full.

    Most lists hold one finding. `_GROUP_FROM` or more with the same commit, rule, message and
    related places form one list, which comes where the first of them was.
    """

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
    """Return `path:line:column`, safe to print at the start of a line."""
    return log_line(f"{printable(path)}:{line}:{column}")


def headline(finding: Finding) -> str:
    """Return a finding's first line: `a.md:3:1: reject[broken-link] MESSAGE`."""
    label = styled(f"{finding.severity}[{finding.rule}]", fg=_COLOURS[finding.severity], bold=True)
    place = styled(_place(finding.path, finding.line, finding.column) + ":", bold=True)
    return f"{place} {label} {safe_mid_line(finding.message)}"


def _finding_lines(finding: Finding) -> Iterator[str]:
    """Yield a finding's headline, its source with carets below, its related places and its hint."""
    colour = _COLOURS[finding.severity]
    yield headline(finding)
    margin = " " * (len(str(finding.line)) + 2)
    if finding.source_line and not finding.source_line.isspace():
        before, marked, after = excerpt(finding)
        number = styled(str(finding.line), fg="blue")
        bar = styled("|", fg="blue")
        yield f" {number} {bar} {safe_mid_line(before + marked + after)}"
        carets = styled("^" * max(1, display_width(marked)), fg=colour, bold=True)
        yield f"{margin}{bar} {' ' * display_width(before)}{carets}"
    equals = styled("=", fg="blue")
    for related in finding.related[:_RELATED_SHOWN]:
        place = _place(related.path, related.line, related.column)
        # That place is in the file as it was before the change.
        if related.before:
            place += " (before)"
        yield f"{margin}{equals} {place}: {safe_mid_line(related.message)}"
    if unshown := finding.related[_RELATED_SHOWN:]:
        yield f"{margin}{equals} and {len(unshown):,} more; `--format json` lists them all"
    if finding.hint:
        yield f"{margin}{equals} {styled('hint:', fg='cyan')} {safe_mid_line(finding.hint)}"


def _repeat_lines(repeats: Sequence[Finding]) -> Iterator[str]:
    """Yield only the places of findings that repeat the one just shown."""
    if repeats:
        yield f"   the same in {plural(len(repeats), 'other place')}:"
    for finding in repeats:
        yield f"     {_place(finding.path, finding.line, finding.column)}"


def excerpt(finding: Finding) -> tuple[str, str, str]:
    """Return the source line before, in and after a finding's span, cut to fit a terminal."""
    line = finding.source_line
    start = finding.column - 1
    end = finding.end_column - 1
    # Twice what can be shown; copying all of a huge line for each finding would be quadratic.
    window_start = max(0, start - 2 * _SOURCE_WIDTH)
    window_end = start + 2 * _SOURCE_WIDTH
    before = line[window_start:start]
    marked = line[start : min(end, window_end)]
    after = line[end:window_end].rstrip()
    if len(line) > _SOURCE_WIDTH:
        if len(before) > _LEAD_WIDTH:
            before = "…" + before[-(_LEAD_WIDTH - 1) :]
        room = _SOURCE_WIDTH - len(before)
        if len(marked) + len(after) > room:
            marked = marked[:room]
            after = after[: room - len(marked)] + "…"
    return printable(before), printable(marked), printable(after)
