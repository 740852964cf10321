"""A verdict as a report: lines, columns, source text and advice."""

from collections.abc import Iterable, Mapping
from functools import cache
from shlex import quote

from mnemo.core.engine.censor import censor_for
from mnemo.core.engine.question import Judged, Verdict
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Finding, Place, Related, Report
from mnemo.core.model.locator import Locator
from mnemo.core.model.roles import NOUNS, Role
from mnemo.core.model.secrets import redacted, redacted_line, with_keys_masked
from mnemo.core.model.text import Lines
from mnemo.core.model.wording import FIX_COMMAND, first_and_others, join_with_and, plural

# Near misses are slow to find, and nobody reads this many hints.
_MAX_ADVISED = 300


def present(verdict: Verdict, notices: Iterable[str] = (), *, advise: bool = True) -> Report:
    """Turn a verdict into a report, with its findings in the order of their files and lines.

    With `advise`, the findings get hints that take time to work out.
    """
    workspace = verdict.state.workspace
    builder = _FindingBuilder(verdict)
    listed = sorted(verdict.listed, key=lambda judged: judged.problem.place)
    if listed and advise:
        listed = _with_advice(listed, verdict.change)
    findings = sorted(map(builder.finding, listed), key=_reading_order)
    if findings:
        # Put stars for the words that the store redacts in quoted text. The store from before the
        # change is asked too, since either copy may lack a redaction.
        findings = censor_for(verdict.change.before, workspace).from_findings(findings)
    all_notices = (*notices, *notices_by_topic(verdict).values())
    return Report(
        findings=tuple(findings),
        inherited=verdict.inherited,
        waived=verdict.waived,
        notices=tuple(dict.fromkeys(all_notices)),
        coverage=_coverage(verdict.state.census),
        root=workspace.inputs.root,
    )


def _with_advice(listed: list[Judged], change: Change) -> list[Judged]:
    """Give the same problems, the first `_MAX_ADVISED` of them with better hints."""
    from mnemo.core.engine.advice import Advisor

    advisor = Advisor(change)
    advised = []
    for judged in listed[:_MAX_ADVISED]:
        advised.append(judged._replace(problem=advisor.advise(judged.problem)))
    return advised + listed[_MAX_ADVISED:]


def _reading_order(finding: Finding) -> tuple[str, int, int, str, str]:
    return finding.path, finding.line, finding.column, finding.rule, finding.subject


def notices_by_topic(verdict: Verdict) -> dict[str, str]:
    """Map each distinct notice's message to the one line that is printed for all its files.

    A line reads `a.md and 2 other files: MESSAGE; HINT`. The configuration's notices come first.
    """
    files_by_message: dict[str, list[str]] = {}
    for problem in sorted(verdict.notices, key=lambda problem: problem.place):
        file = verdict.change.after.show(problem.place.path)
        files_by_message.setdefault(problem.message, []).append(file)
    hints = {problem.message: problem.hint for problem in verdict.notices if problem.hint}

    lines = {notice: notice for notice in verdict.change.new_config.notices}
    for message, files in files_by_message.items():
        line = f"{first_and_others(list(dict.fromkeys(files)), 'file')}: {message}"
        if message in hints:
            line += f"; {hints[message]}"
        lines[message] = line
    return lines


def _coverage(census: Mapping[str, int]) -> str:
    """Say how much was checked, from the count of files in each role: `4 docs and the store`."""
    parts = [plural(census[role], noun) for role, noun in NOUNS.items() if census.get(role)]
    if census.get(Role.STORE):
        parts.append("the store")
    if not parts:
        return "0 docs"
    return join_with_and(parts)


def _shown_line(lines: Lines, number: int) -> str:
    line_above = lines.line(number - 1) if number > 1 else ""
    return redacted_line(lines.line(number), line_above)


class _FindingBuilder:
    """Turns problems, which have byte offsets, into findings, which have lines and columns."""

    def __init__(self, verdict: Verdict) -> None:
        """Prepare to turn the problems of `verdict` into findings, reading each file once."""
        self._after = verdict.change.after
        self._config = verdict.change.new_config
        self._fix_command = FIX_COMMAND
        if verdict.since:
            # The change is committed already, so `fix` must be told where it starts.
            self._fix_command += f" --base {quote(verdict.since)}"
        # Both are keyed by the identity of a workspace, and a path in it.
        self._lines: dict[tuple[int, str], Lines] = {}
        self._locators: dict[tuple[int, str], Locator] = {}
        # One long line may hold many findings.
        self._shown_line = cache(_shown_line)

    def finding(self, judged: Judged) -> Finding:
        """Give a problem as users see it: placed by line and column, with credentials masked."""
        problem, severity, change = judged
        lines, start, end = self._span(self._after, problem.place)
        line, column = lines.position(start)
        source_line = self._shown_line(lines, line)
        end_line, end_column = lines.position(end)
        if end_line != line or end <= start:
            # A span that is empty, or runs over several lines, is underlined to the line's end.
            end_column = len(source_line) + 1
        if start <= 0 and end <= 0:
            # A file's first line is not to blame for what is wrong with the file as a whole.
            source_line = ""
        return Finding(
            rule=problem.rule,
            severity=severity,
            path=self._after.show(problem.place.path),
            line=line,
            column=column,
            end_column=end_column,
            subject=redacted(problem.subject),
            message=redacted(problem.message),
            hint=redacted(problem.hint.replace(FIX_COMMAND, self._fix_command)),
            related=tuple(self._related(change, aside) for aside in problem.notes),
            source_line=source_line,
        )

    def _related(self, change: Change, aside: Aside) -> Related:
        """Give the line and column of a second place, which may be from before the change."""
        workspace = change.before if aside.before else self._after
        lines, start, _ = self._span(workspace, aside.place)
        line, column = lines.position(start)
        path = self._after.show(aside.place.path)
        return Related(path, line, column, redacted(aside.message), aside.before)

    def _span(self, workspace: Workspace, place: Place) -> tuple[Lines, int, int]:
        """Give the lines of a place's file, and the offsets at which the place starts and ends."""
        key = id(workspace), place.path
        if key not in self._lines:
            self._lines[key] = Lines(self._text(workspace, place.path))
        lines = self._lines[key]
        start, end = place.start, place.end
        if place.pointer and lines.utf8:
            start, end = self._span_in_json(key, lines, place.pointer)
        size = len(lines.utf8)
        return lines, min(start, size), min(end, size)

    def _text(self, workspace: Workspace, path: str) -> bytes:
        """Give the text to quote a file from. The configuration's is the one that was in force."""
        if workspace is self._after and path == self._config.path:
            return self._config.source
        # The other secrets are sought only in the lines that are shown, which is much faster.
        return with_keys_masked(workspace.text(path))

    def _span_in_json(
        self, key: tuple[int, str], lines: Lines, pointer: tuple[str, ...]
    ) -> tuple[int, int]:
        """Give the offsets of what a path of keys leads to in a JSON file, or else zeros."""
        if key not in self._locators:
            self._locators[key] = Locator(lines.utf8)
        try:
            return self._locators[key].span(pointer)
        except (ValueError, IndexError, RecursionError):
            # The entries were here before the file stopped being valid JSON.
            return 0, 0
