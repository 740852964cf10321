"""A verdict as a report: lines, columns, source text and advice."""

from collections.abc import Iterable, Mapping
from shlex import quote

from mnemo.core.engine.censor import censor_for
from mnemo.core.engine.question import Judged, Verdict
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Aside, Finding, Place, Related, Report
from mnemo.core.model.locator import Locator
from mnemo.core.model.roles import NOUNS, Role
from mnemo.core.model.secrets import redacted
from mnemo.core.model.text import Lines
from mnemo.core.model.wording import FIX_COMMAND, plural

# Near misses are slow to find, and nobody reads this many hints.
_MAX_ADVISED = 300


def present(verdict: Verdict, notices: Iterable[str] = (), *, advise: bool = True) -> Report:
    workspace, positions = verdict.state.workspace, _Positions(verdict)
    listed = sorted(verdict.listed, key=lambda judged: judged.problem.place)
    if listed and advise:
        from mnemo.core.engine.advice import Advisor

        advisor = Advisor(verdict.change)
        listed[:_MAX_ADVISED] = (
            j._replace(problem=advisor.advise(j.problem)) for j in listed[:_MAX_ADVISED]
        )
    findings = sorted(
        map(positions.finding, listed),
        key=lambda found: (found.path, found.line, found.column, found.rule, found.subject),
    )
    if findings:
        findings = censor_for(verdict.change.before, workspace).from_findings(findings)
    remarks = (*notices, *notices_by_topic(verdict).values())
    return Report(
        tuple(findings),
        verdict.inherited,
        verdict.waived,
        tuple(dict.fromkeys(remarks)),
        _coverage(verdict.state.census),
        workspace.inputs.root,
    )


def notices_by_topic(verdict: Verdict) -> dict[str, str]:
    """One line for all the files of which the same is said."""
    files: dict[str, list[str]] = {}
    for problem in sorted(verdict.notices, key=lambda problem: problem.place):
        files.setdefault(problem.message, []).append(verdict.change.after.show(problem.place.path))
    hints = {each.message: f"; {each.hint}" for each in verdict.notices if each.hint}
    found = {notice: notice for notice in verdict.change.new_config.notices}
    for message, named in files.items():
        first, *others = dict.fromkeys(named)
        more = f" and {plural(len(others), 'other file')}" if others else ""
        found[message] = f"{first}{more}: {message}{hints.get(message, '')}"
    return found


def _coverage(census: Mapping[str, int]) -> str:
    parts = [plural(census[role], noun) for role, noun in NOUNS.items() if census.get(role)]
    *others, last = parts + ["the store"] * bool(census.get(Role.STORE)) or ["0 docs"]
    return f"{', '.join(others)} and {last}" if others else last


class _Positions:
    def __init__(self, verdict: Verdict) -> None:
        self._after, self._config = verdict.change.after, verdict.change.new_config
        base = f" --base {quote(verdict.since)}" if verdict.since else ""
        self._fix_command = FIX_COMMAND + base
        self._lines: dict[tuple[int, str], Lines] = {}
        self._locators: dict[tuple[int, str], Locator] = {}

    def finding(self, judged: Judged) -> Finding:
        problem, severity, change = judged
        lines, start, end = self._span(self._after, problem.place)
        line, column = lines.position(start)
        source = redacted(lines.line(line))
        end_line, end_column = lines.position(end)
        # A file's first line is not to blame for what is wrong with the file as a whole.
        has_span = end > 0 or start > 0
        return Finding(
            problem.rule,
            severity,
            self._after.show(problem.place.path),
            line,
            column,
            end_column if end_line == line and end > start else len(source) + 1,
            redacted(problem.subject),
            redacted(problem.message),
            redacted(problem.hint.replace(FIX_COMMAND, self._fix_command)),
            tuple(self._related(change, note) for note in problem.notes),
            source if has_span else "",
        )

    def _related(self, change: Change, note: Aside) -> Related:
        lines, start, _ = self._span(change.before if note.before else self._after, note.place)
        path = self._after.show(note.place.path)
        return Related(path, *lines.position(start), redacted(note.message), note.before)

    def _span(self, workspace: Workspace, place: Place) -> tuple[Lines, int, int]:
        key = id(workspace), place.path
        if key not in self._lines:
            is_config = workspace is self._after and place.path == self._config.path
            text = self._config.source if is_config else workspace.masked_text(place.path)
            self._lines[key] = Lines(text)
        lines, span = self._lines[key], (place.start, place.end)
        if place.pointer and lines.utf8:
            span = self._locate(key, lines, place.pointer)
        return lines, min(span[0], len(lines.utf8)), min(span[1], len(lines.utf8))

    def _locate(
        self, key: tuple[int, str], lines: Lines, pointer: tuple[str, ...]
    ) -> tuple[int, int]:
        if key not in self._locators:
            self._locators[key] = Locator(lines.utf8)
        try:
            return self._locators[key].span(pointer)
        except (ValueError, IndexError, RecursionError):
            # The entries were here before the file stopped being valid JSON.
            return 0, 0
