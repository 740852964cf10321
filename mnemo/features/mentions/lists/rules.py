"""The rule for lists that mirror something. Cheap tests here decide if any list is read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import on_audit, on_change
from mnemo.core.snapshot.repository import Repository
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.layout import is_test
from mnemo.features.mentions.lists.candidates import LISTED_CALL, MIN_MEMBERS, RULE, docs_listing
from mnemo.features.mentions.names import MENTIONED
from mnemo.features.mentions.risks import is_checked
from mnemo.features.mentions.scanning.words import HAS_LIST
from mnemo.features.mentions.settings import MentionPaths
from mnemo.formats import doc_format
from mnemo.formats.source.languages import is_code

# `Status: Accepted`, in front matter, a table, or under a heading of its own.
_STATUS = rb"(?im)^[^\w\n]{0,6}status(?:[^\w\n]{1,12}|\W{0,12}\n\W{0,8})([a-z]+)"
_OPENING_BYTES = 1500
_QUOTED_VARIABLE = rb"""(?:["']|env\.)([A-Z][A-Z0-9]*_[A-Z0-9_]+)"""
# `## [1.2.0]`, which is a link only if `[1.2.0]: URL` stands somewhere.
_BRACKETED_HEADING = rb"(?m)^#{1,6} +\[([^\]\n]+)\](?![(\[])"
_MIN_LINKED_HEADINGS = 2


def status_in(text: bytes) -> re.Match[bytes] | None:
    """Find the first word of the status with which a doc opens."""
    return re.compile(_STATUS).search(text, 0, _OPENING_BYTES)


@on_change
def lists_left_behind(change: Change) -> Iterator[Problem]:
    """Report each list that agreed with nearly all its members, and lacks or misstates one now."""
    if not is_checked(change):
        return
    yield from _joined(_for_new_files(change))
    if change.before.is_defined(MENTIONED, HAS_LIST):
        yield from _joined(_for_new_names(change))
    for path in change.paths:
        if doc_format(path) and change.after.roles(path):
            yield from _for_new_status(change, path)
            yield from _for_new_calls(change, path)
            yield from _unlinked_headings(change, path)


def _joined(problems: Iterable[Problem]) -> Iterator[Problem]:
    """Make one problem of the lists that lack the same thing, as a page's translations do."""
    by_subject = defaultdict(list)
    for problem in problems:
        by_subject[problem.subject].append(problem)
    for first, *others in by_subject.values():
        places = {other.place for other in others} - {first.place}
        notes = tuple(Aside(place, "this list lacks it too") for place in sorted(places))
        yield first._replace(notes=first.notes + notes, also_at=tuple(sorted(places)))


def _for_new_files(change: Change) -> Iterator[Problem]:
    for folder, names in sorted(_new_entries(change).items()):
        siblings = [paths.child(folder, name) for name in change.before.snapshot.children(folder)]
        if len(siblings) >= MIN_MEMBERS and _may_be_listed(change, siblings):
            from mnemo.features.mentions.lists.gaps import new_files

            yield from new_files(change, folder, names)


def _new_entries(change: Change) -> dict[str, set[str]]:
    """Map each folder that was there before to the names of the files and folders that it gains."""
    before, after = change.before.snapshot, change.after.snapshot
    new_in = defaultdict(set)
    for path in change.paths:
        if before.node(path) is None and after.node(path):
            steps = (*reversed(paths.ancestors(path)), path)
            outermost = next(step for step in steps if before.node(step) is None)
            new_in[paths.parent(outermost)].add(paths.name(outermost))
    return new_in


def _may_be_listed(change: Change, siblings: list[str]) -> bool:
    """Tell whether some doc may list a folder's entries that have one suffix."""
    by_suffix = defaultdict(list)
    for path in sorted(siblings):
        by_suffix[paths.name(path).removeprefix(paths.stem(path))].append(path)
    groups = [group for group in by_suffix.values() if len(group) >= MIN_MEMBERS]
    return any(docs_listing(change.before, group) for group in groups)


def _for_new_names(change: Change) -> Iterator[Problem]:
    """Report the lists that lack a new flag, subcommand or variable."""
    from mnemo.features.mentions.commandline.files import changed_interfaces, interface_in

    for old_path in changed_interfaces(change):
        path = change.new_path(old_path)
        if not edit_of(change, path).added:
            continue
        old = set(interface_in(change.before, old_path).names())
        new = set(interface_in(change.after, path).names())
        # Where a name has gone, the new one may be its new spelling, which has its own finding.
        if new - old and not old - new:
            from mnemo.features.mentions.lists.gaps import new_definitions

            yield from new_definitions(change, path, new - old)
    variables = set()
    for path in change.paths:
        if is_code(path) and not is_test(path):
            for name in map(
                bytes.decode, re.findall(_QUOTED_VARIABLE, edit_of(change, path).added)
            ):
                if change.before.is_defined(MENTIONED, name[: name.index("_") + 1]):
                    variables.add(name)
    if variables:
        from mnemo.features.mentions.lists.gaps import new_variables

        yield from new_variables(change, variables)


def _for_new_status(change: Change, path: str) -> Iterator[Problem]:
    now = status_in(change.after.text(path))
    was = now and status_in(change.before.text(change.old_path(path)))
    if now and was and now[1].lower() != was[1].lower():
        from mnemo.features.mentions.lists.statuses import after_new_status

        yield from after_new_status(change, path)


def _for_new_calls(change: Change, path: str) -> Iterator[Problem]:
    if Role.MENTIONS in change.after.roles(path) and re.search(
        LISTED_CALL, edit_of(change, path).added
    ):
        from mnemo.features.mentions.lists.calls import unknown_entries

        yield from unknown_entries(change, path)


def _unlinked_headings(change: Change, path: str) -> Iterator[Problem]:
    """Report a heading such as `## [1.2.0]` that has no link, where all the others had theirs."""
    text = change.after.text(path)
    if b"# [" not in text:
        return
    old_text = change.before.text(change.old_path(path))
    old_labels = re.findall(_BRACKETED_HEADING, old_text)
    old_links = _link_labels(old_text)
    if len(old_labels) < _MIN_LINKED_HEADINGS or not old_links.issuperset(
        map(bytes.lower, old_labels)
    ):
        return
    links = _link_labels(text)
    unlinked = [h for h in re.finditer(_BRACKETED_HEADING, text) if h[1].lower() not in links]
    # A file that drops all its links has changed its style.
    for heading in unlinked if links else ():
        label = heading[1].decode()
        yield Problem(
            RULE,
            Place(path, *heading.span(1)),
            label,
            f"the other headings in brackets are links, but `[{label}]` has no definition",
            f"add a line `[{label}]: URL` beside the others",
        )


def _link_labels(text: bytes) -> set[bytes]:
    return {label.lower() for label in re.findall(rb"(?m)^ {0,3}\[([^\]\n]+)\]:", text)}


@on_audit
def lists_behind(change: Change, _repository: Repository) -> Iterator[Problem]:
    """Report the lists that were a little behind already before the uncommitted change."""
    after = change.after
    if not after.inputs.has(MentionPaths):
        return
    from mnemo.features.mentions.lists import gaps, statuses

    def is_old(path: str) -> bool:
        return path not in change.touched and change.before.find(path) is not None

    yield from _joined(gaps.standing(after, is_old))
    for doc in gaps.indexes(after):
        yield from statuses.standing(change, doc)
