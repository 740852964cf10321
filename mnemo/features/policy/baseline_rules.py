"""Growth of the baseline, the list of old faults that audits pass."""

from collections import Counter
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.model.errors import ConfigError
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.wording import REVIEW, first_and_others, plural
from mnemo.core.rules import on_change


@on_change
def baseline_grown(change: Change) -> Iterator[Problem]:
    """Report the faults that a change adds to the baseline. A row may follow its file's move."""
    path = change.after.inputs.baseline_path
    if path not in change.touched:
        return
    from mnemo.core.engine import baseline

    try:
        rows = baseline.rows_in(change.after)
    except ConfigError as error:
        yield Problem("unreadable", Place(path), "baseline", error.cause, error.hint)
        return
    if not change.old_config.inputs.configured:
        # The first configuration loosens nothing, whatever it carries.
        return
    try:
        earlier = baseline.rows_in(change.before)
    except ConfigError:
        # Its repair must be possible to commit.
        earlier = []
    is_known = baseline.compare(rows, earlier).is_known
    added = [row for row, is_old in zip(rows, is_known, strict=True) if not is_old]
    if not added:
        return
    by_rule = Counter(row.rule for row in added).most_common()
    rules = ", ".join(f"{count:,} {rule}" for rule, count in by_rule)
    files = first_and_others(list(dict.fromkeys(row.path for row in added)), "file")
    message = f"the baseline hides {plural(len(added), 'more fault')} ({rules}) in {files}"
    parts = tuple(map(repr, added))
    yield Problem("policy-weakened", Place(path), "baseline", message, REVIEW, parts=parts)
