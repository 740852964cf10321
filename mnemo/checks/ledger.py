"""History rules: what is recorded stays recorded."""

from collections.abc import Iterable, Iterator

from mnemo.checks import releases
from mnemo.checks.frozen import Comparison, Pair, comparable, unmatched
from mnemo.checks.likeness import Alike
from mnemo.config.schema import Amendment
from mnemo.extract.scanners.ledger import (
    CODE_ITEM,
    FROZEN_DECISION,
    LIST,
    NUMBERED,
    RECORD,
    RELEASE,
)
from mnemo.extract.scanners.references import natural_order
from mnemo.extract.scanners.status_words import was_accepted
from mnemo.index import names
from mnemo.index.change import Change
from mnemo.index.frozen import Located
from mnemo.index.registry import UNVERIFIED, on_change
from mnemo.index.scope import Role
from mnemo.model.findings import Aside, Place, Problem
from mnemo.model.secrets import redacted
from mnemo.model.wording import plural, quoted, shorten

# How alike a new item must be to be shown beside a lost one.
_RELATED = 0.35
_MAX_SHOWN = 5
_REVIEW = "make sure that a reviewer agrees"
# Stands in an amendment for the loss of the entry itself, or of a list's marker.
_EXISTENCE = "entry"


@on_change
def history(change: Change) -> Iterator[Problem]:
    comparison = Comparison(change)
    blocked = set()
    was_pending, is_pending = releases.pending_in(change.before), releases.pending_in(change.after)
    for pair in comparison.pairs:
        old, new = pair
        withdrawn = new is not None and is_pending(new) and not was_pending(old)
        yield from _released_from_guard(change, pair, withdrawn)
        if new is not None and new.entry.items == old.entry.items:
            continue
        if was_pending(old) or (new is None and releases.was_spare(comparison, old)):
            continue
        path = change.new_path(old.path)
        if new is None and change.after.under(change.before.scope).failure(path):
            blocked.add(path)
        elif new is None and releases.was_draft(comparison, old):
            yield _headed_anew(change, old)
        elif final := releases.folded_into(comparison, pair):
            yield from _folded(comparison, pair, final)
        elif new is None and (same := releases.recut_as(comparison, old)):
            yield _renumbered(old, same)
        elif old.entry.kind == LIST:
            yield from _frozen_list(change, pair) if not comparison.added else ()
        elif old.entry.kind == RELEASE and new is not None:
            yield from _release(comparison, old, new)
        else:
            yield from _frozen_entry(change, pair, _required(comparison, pair))
    for path in sorted(blocked):
        message = "this file held frozen entries and cannot be read now"
        hint = "repair it, or restore it with `git restore --source=HEAD`"
        yield Problem(
            "frozen-ledger", Place(path), "entries", message, hint, kind=UNVERIFIED, target=path
        )
    for old, other in comparison.displaced:
        message = f"`{old.entry.id}` has moved to another file, and other text has taken its place"
        yield Problem("policy-weakened", other.place(), old.entry.id, message, _REVIEW)
    yield from _ledger_order(change, comparison.added)


def _released_from_guard(change: Change, pair: Pair, withdrawn: bool) -> Iterator[Problem]:
    """Text that is intact now, but that the next change could rewrite."""
    (old, new), after = pair, change.after
    if new is None:
        return
    # A file that the configuration drops is reported as that.
    is_dropped = change.before.scope.key != after.scope.key and new.path == old.path
    if old.entry.kind == FROZEN_DECISION and not was_accepted(after.doc(new.path).status):
        if is_dropped and not after.scope.doc_options(new.path).ledger.decision:
            return
        cause = "it is no longer accepted"
    elif old.entry.kind == RELEASE and Role.RELEASES not in after.roles(new.path):
        if is_dropped:
            return
        cause = "this file is not in `ledger.releases`"
    elif withdrawn:
        cause = "it is marked as not released"
    else:
        return
    message = f"`{old.entry.id}` is not frozen from now on, because {cause}"
    yield Problem("policy-weakened", new.place(), old.entry.id, message, _REVIEW)


def _required(comparison: Comparison, pair: Pair) -> dict[int, str]:
    """The lost items, less a footer that now closes a later entry."""
    entry = pair.old.entry
    lost = unmatched(entry, pair.new and pair.new.entry)
    closing = [new.entry for new in comparison.new if new.entry.footer] if entry.footer else []
    footers = {comparable(item) for e in closing for item in e.items[-e.footer :]}
    first = len(entry.items) - entry.footer
    return {
        index: part
        for index, part in lost.items()
        if index < first or comparable(entry.items[index]) not in footers
    }


def _new_amendments(change: Change) -> set[Amendment]:
    return set(change.new_config.amendments) - set(change.old_config.amendments)


def _approved(change: Change, entry_id: str) -> set[str]:
    rows = (row for row in change.new_config.amendments if row.entry == entry_id)
    return {part for row in rows for part in row.items}


def _frozen_entry(change: Change, pair: Pair, lost: dict[int, str]) -> Iterator[Problem]:
    (old, new), entry = pair, pair.old.entry
    approved, has_losses = _approved(change, entry.id), bool(lost)
    lost = {index: part for index, part in lost.items() if part not in approved}
    parts = [*lost.values(), *([_EXISTENCE] if new is None and _EXISTENCE not in approved else [])]
    if not parts:
        if has_losses and not any(row.entry == entry.id for row in _new_amendments(change)):
            message = f"an earlier amendment lets `{entry.id}` change"
            yield Problem("policy-weakened", (new or old).place(), entry.id, message, _REVIEW)
        return
    kept, total = len(entry.items) - len(lost), len(entry.items)
    if new is None:
        message = f"the committed entry `{entry.id}` is gone (inclusion 0.00)"
    else:
        inclusion = f"inclusion {kept * 100 // total / 100:.2f}"
        share = f"{len(lost)} of its {plural(total, 'item')}"
        message = f"the committed entry `{entry.id}` lost {share} ({inclusion})"
    yield Problem(
        "frozen-ledger",
        new.place() if new else _where_it_was(change, old),
        entry.id,
        message,
        "restore the text and append a correction; "
        f"or, to change it on purpose, run `mnemo amend {quoted(entry.id)} --reason TEXT`",
        tuple(_losses(pair, lost)),
        parts=tuple(parts),
    )


def _where_it_was(change: Change, old: Located) -> Place:
    path = change.new_path(old.path)
    return Place(path if change.after.roles(path) else old.path, pointer=old.place().pointer[:1])


def _losses(pair: Pair, lost: Iterable[int]) -> Iterator[Aside]:
    (old, new), indexes = pair, list(lost)
    added = list(unmatched(new.entry, old.entry)) if new else []
    for index in indexes[:_MAX_SHOWN]:
        item = old.entry.items[index]
        nearest = Alike(new.entry.items, added).nearest(item, _RELATED) if new else None
        if new is None or nearest is None:
            yield Aside(old.place(index), f"lost: {_quote(item)}", before=True)
            continue
        added.remove(nearest)
        replacement = new.entry.items[nearest]
        yield Aside(old.place(index), f"lost: {_quote(item, replacement)}", before=True)
        yield Aside(new.place(nearest), f"now:  {_quote(replacement, item)}")
    if len(indexes) > _MAX_SHOWN:
        yield Aside(
            old.place(indexes[_MAX_SHOWN]), f"and {len(indexes) - _MAX_SHOWN} more", before=True
        )


def _quote(item: str, other: str = "") -> str:
    """The item, shortened around the first place where it differs from `other`."""
    item, other = (redacted(each.removeprefix(CODE_ITEM)) for each in (item, other))
    same = next((i for i, (a, b) in enumerate(zip(item, other, strict=False)) if a != b), None)
    same = min(len(item), len(other)) if same is None else same
    start = item.rfind(" ", 0, same - 30) + 1 if same > 70 else 0
    return ("…" if start else "") + shorten(item[start:], 120)


def _release(comparison: Comparison, old: Located, new: Located) -> Iterator[Problem]:
    lost, added, fresh, corrected, moved = releases.revision(comparison, old, new)
    if lost and (first := releases.intact_namesake(comparison, old, new)):
        headings = comparison.change.after.headings(new.path)
        if first.entry.key == new.entry.key and releases.are_siblings(
            headings, first.entry, new.entry
        ):
            yield _headed_twice(first, new)
        return
    yield from _frozen_entry(comparison.change, Pair(old, new), lost)
    if (added or moved or corrected) and not lost:
        version = old.entry.id
        counts = [(len(fresh), "added"), (len(corrected), "reworded"), (len(moved), "moved")]
        what = " and ".join(f"{plural(count, 'item')} {verb}" for count, verb in counts if count)
        notes = [
            Aside(new.place(i), f"added: {_quote(new.entry.items[i])}") for i in fresh[:_MAX_SHOWN]
        ]
        notes += (
            Aside(old.place(i), f"moved: {_quote(old.entry.items[i])}", before=True)
            for i in moved[:_MAX_SHOWN]
        )
        yield Problem(
            "release-amended",
            new.place(min(added, default=None)),
            version,
            f"{version} is already released, but has {what}",
            "if this is not a correction, move it under the unreleased heading"
            if added
            else _REVIEW,
            (*notes, *_losses(Pair(old, new), corrected)),
            parts=(*added.values(), *(old.entry.items[index] for index in moved)),
        )


def _folded(comparison: Comparison, pair: Pair, final: Located) -> Iterator[Problem]:
    old = pair.old
    if dropped := releases.dropped(comparison, old):
        yield Problem(
            "release-amended",
            final.place(),
            old.entry.id,
            f"{old.entry.id} is folded into {final.entry.id}, less {plural(len(dropped), 'item')}",
            _REVIEW,
            tuple(_losses(Pair(old, None), dropped)),
        )


def _renumbered(old: Located, new: Located) -> Problem:
    return Problem(
        "release-amended",
        new.place(),
        old.entry.id,
        f"{old.entry.id} is now headed {new.entry.id}, with the same items",
        f"if {old.entry.id} has shipped, restore its heading",
    )


def _headed_twice(first: Located, new: Located) -> Problem:
    return Problem(
        "duplicate-id",
        new.place(),
        new.entry.id,
        f"{new.entry.id} is already released, and this is a second heading for it",
        "give it its own version, or head it `Unreleased`",
        (Aside(first.place(), "the release"),),
    )


def _headed_anew(change: Change, old: Located) -> Problem:
    return Problem(
        "release-amended",
        _where_it_was(change, old),
        old.entry.id,
        f"the items of {old.entry.id}, which may not have shipped, now stand under another heading",
        f"if {old.entry.id} has shipped, restore its heading",
        (Aside(old.place(), "the heading", before=True),),
    )


def _frozen_list(change: Change, pair: Pair) -> Iterator[Problem]:
    (old, new), name = pair, pair.old.entry.id
    approved = _approved(change, name)
    lost = unmatched(old.entry, new and new.entry)
    added = {i: f"+{part}" for i, part in unmatched(new.entry, old.entry).items()} if new else {}
    parts = [*lost.values(), *added.values(), *([] if new else [_EXISTENCE])]
    if all(part in approved for part in parts):
        return
    notes = [
        Aside(old.place(i), f"removed: {_quote(old.entry.items[i])}", before=True) for i in lost
    ]
    if new:
        notes += (Aside(new.place(i), f"added: {_quote(new.entry.items[i])}") for i in added)
    fault = "changed its members" if new else "lost its marker"
    yield Problem(
        "frozen-list",
        new.place() if new else _where_it_was(change, old),
        name,
        f"the frozen list `{name}` {fault}, and no new ledger entry says why",
        "add a changelog entry in the same change, "
        f"or run `mnemo amend {quoted(name)} --reason TEXT`",
        tuple(notes[: _MAX_SHOWN * 2]) if new else (Aside(old.place(), "the marker", before=True),),
        parts=tuple(part for part in parts if part not in approved),
    )


def _ledger_order(change: Change, added: list[Located]) -> Iterator[Problem]:
    prefix = change.after.inputs.entry_prefix
    numbered = [new for new in added if new.entry.kind in (NUMBERED, RECORD)]
    if not numbered or not prefix:
        return
    highest = (
        name for _, name in change.before.holders(names.LEDGERS, "") if name.startswith(prefix)
    )
    last = max(highest, key=natural_order, default="")
    for new in numbered:
        name = new.entry.id
        is_new = name.startswith(prefix) and not change.before.is_defined(names.ENTRIES, name)
        if is_new and natural_order(name) < natural_order(last):
            message = f"the new entry `{name}` is numbered below the committed `{last}`"
            yield Problem("ledger-order", new.place(), name, message, f"number it after `{last}`")
