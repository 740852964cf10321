"""The build log: appending to it, and folding its oldest entries away unchanged."""

import re
from collections.abc import Mapping
from itertools import count

from mnemo.model import paths
from mnemo.presets.mason import wiki
from mnemo.presets.upkeep.naming import DAY
from mnemo.presets.upkeep.notefile import NoteFile, NoteSection
from mnemo.presets.upkeep.plan import Plan

_FOLD_MARK = "<!-- folded:"


def append_entry(plan: Plan, action: str, subject: str, facts: Mapping[str, object]) -> None:
    path = plan.layout.path(wiki.LOG)
    log = plan.open(path) or NoteFile.new(path, {}, "# Build Log")
    title = f"[{plan.now}] {action} | {subject}"
    log.insert(
        len(log.lines), [f"## {title}", *(f"- {name}: {value}" for name, value in facts.items())]
    )
    # It refuses if the log ends inside a code block, which would swallow the entry.
    log.require(title)
    plan.save(path, log)


def fold_log(plan: Plan) -> None:
    path = plan.layout.path(wiki.LOG)
    while log := plan.open(path):
        entries = [each for each in log.sections() if wiki.is_log_entry(each.level, each.title)]
        if len(entries) < wiki.FOLD_AT:
            return
        oldest = sorted(entries, key=lambda entry: _date(plan, entry))[: wiki.FOLD_SIZE]
        _fold(plan, path, log, sorted(oldest, key=lambda entry: entry.heading))


def _date(plan: Plan, entry: NoteSection) -> str:
    found = re.search(DAY, entry.title)
    return found[0] if found else plan.today


def _fold(plan: Plan, path: str, log: NoteFile, entries: list[NoteSection]) -> None:
    dates = sorted(_date(plan, entry) for entry in entries)
    span, size = f"{dates[0]} to {dates[-1]}", len(entries)
    name = f"fold-k4-from-{dates[0]}-to-{dates[-1]}-n{size}"
    # A backlog compiled in one day gives several folds of one span.
    options = (plan.layout.path(f"_meta/folds/{name}{f'-{n}' * (n > 1)}.md") for n in count(1))
    page = next(each for each in options if plan.text(each) is None)
    lines, moved = log.lines, list[str]()
    for entry in reversed(entries):
        own = lines[entry.heading : entry.end]
        kept = [each for line in own if line.startswith(_FOLD_MARK) for each in (line, "")]
        moved.insert(0, "\n".join(line for line in own if not line.startswith(_FOLD_MARK)).rstrip())
        mark = [f"{_FOLD_MARK} {plan.link(page)} ({size} entries, {span}) -->", ""]
        log.splice(entry.heading, entry.end, mark * (entry == entries[0]) + kept)
    plan.save(path, log)
    fields = {"type": "meta", "title": paths.stem(page), "created": plan.today}
    opening = f"These {size} entries of the build log, from {span}, are as they were written."
    plan.save(page, NoteFile.new(page, fields, "# Log fold", opening, *moved))
    append_entry(
        plan,
        "fold",
        paths.stem(page),
        {"Entries folded": f"{size} ({span})", "Fold page": plan.link(page)},
    )
    plan.remarks.append(f"Folded {size} log entries into {plan.show(page)}.")
