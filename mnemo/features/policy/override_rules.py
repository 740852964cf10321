"""Changes that put a file under a milder severity, through an `[[overrides]]` row."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.config.severities import Override, Overrides
from mnemo.core.index.change import Change
from mnemo.core.model.findings import Problem, stricter
from mnemo.core.model.wording import REVIEW, first_and_others
from mnemo.core.rules import on_change


@on_change
def lowered_for_files(change: Change) -> Iterator[Problem]:
    """Report the files for which a rule is milder than it was, since a row changed or they moved.

    What `[rules]` lowers everywhere is reported by itself.
    """
    old, new = change.old_config, change.new_config
    rows = (*old.policy(Overrides).rows, *new.policy(Overrides).rows)
    if not rows or not old.inputs.configured or not new.inputs.configured:
        return
    rule_ids = sorted({rule_id for row in rows for rule_id, _ in row.rules})
    lowered = defaultdict(list)
    for old_path, path in _places_to_compare(change, rows):
        for rule_id in rule_ids:
            was, now = old.severity(rule_id, old_path), new.severity(rule_id, path)
            is_as_elsewhere = (was, now) == (old.severity(rule_id), new.severity(rule_id))
            if stricter(was, now) != now and not is_as_elsewhere:
                lowered[rule_id, was, now].append(change.after.show(path))
    for (rule_id, was, now), files in lowered.items():
        where = first_and_others(files, "file")
        message = f"the severity of {rule_id} is lowered from {was} to {now} for {where}"
        place = new.place("overrides", rule_id)
        yield Problem("policy-weakened", place, f"overrides {rule_id}", message, REVIEW)


def _places_to_compare(change: Change, rows: tuple[Override, ...]) -> Iterator[tuple[str, str]]:
    """Yield the old and the new path of each file whose severities the change may have altered.

    A new pattern that matches no file yet stands for the files that it will match.
    """
    old_rows = change.old_config.policy(Overrides).rows
    new_rows = change.new_config.policy(Overrides).rows
    if old_rows == new_rows:
        yield from change.renames.moves.items()
        return
    files = [path for path in change.after.snapshot.walk() if change.after.scope.roles(path)]
    for path in files:
        old_path = change.old_path(path)
        if any(row.covers(path) or row.covers(old_path) for row in rows):
            yield old_path, path
    for row in new_rows:
        for pattern in row.paths:
            alone = row.replace(paths=(pattern,))
            if not any(map(alone.covers, files)):
                yield pattern, pattern
