"""The build log: appending to it, and folding its oldest entries away unchanged."""

from collections.abc import Mapping

from mnemo.core.model import paths
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.upkeep.naming import first_day_in
from mnemo.features.vault.upkeep.notefile import NoteFile, NoteSection
from mnemo.features.vault.upkeep.plan import Plan

# The start of the comment that stays in the log, where entries were folded away.
_FOLD_MARK = "<!-- folded:"


def append_entry(plan: Plan, action: str, subject: str, facts: Mapping[str, object]) -> None:
    """Add an entry to the end of the build log: a dated heading, and a bullet for each fact."""
    path = plan.layout.path(wiki.LOG)
    log = plan.open(path) or NoteFile.new(path, {}, "# Build Log")
    title = f"[{plan.now}] {action} | {subject}"
    bullets = [f"- {name}: {value}" for name, value in facts.items()]
    log.insert(len(log.lines), [f"## {title}", *bullets])
    # It refuses if the log ends inside a code block, which would swallow the entry.
    log.ensure_section(title)
    plan.save(path, log)


def fold_log(plan: Plan) -> None:
    """Keep the build log short, by moving its oldest entries to archive pages a batch at a time."""
    path = plan.layout.path(wiki.LOG)
    while log := plan.open(path):
        entries = [part for part in log.sections() if wiki.is_log_entry(part.level, part.title)]
        if len(entries) < wiki.FOLD_AT:
            return
        oldest = sorted(entries, key=lambda entry: _entry_date(plan, entry))[: wiki.FOLD_SIZE]
        in_page_order = sorted(oldest, key=lambda entry: entry.heading)
        _fold(plan, path, log, in_page_order)


def _entry_date(plan: Plan, entry: NoteSection) -> str:
    """Return the date in an entry's heading, or today's if it has none."""
    return first_day_in(entry.title) or plan.today


def _fold(plan: Plan, path: str, log: NoteFile, entries: list[NoteSection]) -> None:
    """Shorten the build log by moving these entries to a page in `_meta/folds/`, and log that."""
    dates = [_entry_date(plan, entry) for entry in entries]
    first, last = min(dates), max(dates)
    span = f"{first} to {last}"
    size = len(entries)
    # `k4` stands for a batch of 2**4 entries. Several batches may cover the same dates, so the name
    # may need a number.
    page = plan.free_path(plan.layout.path(f"_meta/folds/fold-k4-from-{first}-to-{last}-n{size}"))

    moved = _cut_entries(
        log, entries, f"{_FOLD_MARK} {plan.link(page)} ({size} entries, {span}) -->"
    )
    plan.save(path, log)

    fields = {"type": "meta", "title": paths.stem(page), "created": plan.today}
    opening = f"These {size} entries of the build log, from {span}, are as they were written."
    plan.save(page, NoteFile.new(page, fields, "# Log fold", opening, *moved))

    facts = {"Entries folded": f"{size} ({span})", "Fold page": plan.link(page)}
    append_entry(plan, "fold", paths.stem(page), facts)
    plan.remarks.append(f"Folded {size} log entries into {plan.show(page)}.")


def _cut_entries(log: NoteFile, entries: list[NoteSection], mark: str) -> list[str]:
    """Cut entries out of the build log, leave `mark` where the first was, and return their texts.

    `mark` is a comment that links to where they go. Such comments from earlier cuts stay in the
    log.
    """
    lines = log.lines
    texts: list[str] = []
    # From the bottom up, so that the line numbers of the others stay true.
    for entry in reversed(entries):
        staying = []
        leaving = []
        if entry == entries[0]:
            staying += [mark, ""]
        for line in lines[entry.heading : entry.end]:
            if line.startswith(_FOLD_MARK):
                staying += [line, ""]
            else:
                leaving.append(line)
        log.splice(entry.heading, entry.end, staying)
        texts.insert(0, "\n".join(leaving).rstrip())
    return texts
