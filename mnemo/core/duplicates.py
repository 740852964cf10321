"""Ids that are claimed twice. Every claimant is yielded; the engine spares the oldest."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mnemo.core.index import names
from mnemo.core.index.scope import Role
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Section
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.wording import quoted
from mnemo.core.rules import each_file, each_name
from mnemo.features.decisions.naming import decision_name, is_date
from mnemo.features.store.loading import ENTRIES
from mnemo.prose.references import sub_entry

_MAX_NOTES = 4
_LANGUAGE = re.compile(r"\.[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?=\.md\Z)")


def duplicate_group(
    rule: str, claimants: Sequence[Place], subject: str, message: str, hint: str, scope: str = ""
) -> Iterator[Problem]:
    if len(claimants) > 1:
        for place in claimants:
            rivals = [other for other in claimants[: _MAX_NOTES + 1] if other != place]
            notes = tuple(Aside(other, "also here") for other in rivals[:_MAX_NOTES])
            yield Problem(
                rule, place, subject, message, hint, notes, duplicate_group=scope or "workspace"
            )


@each_name(names.ENTRIES, Role.LEDGER)
def duplicate_entry(workspace: Workspace, entry_id: str) -> Iterator[Problem]:
    holders = workspace.holders(names.ENTRIES, entry_id)
    if sum(len(keys) for _, keys in holders) < 2:
        return
    claims: list[tuple[str, Place]] = []
    for path, keys in holders:
        if path == workspace.inputs.store:
            claims += ((key, Place(path, pointer=(ENTRIES, key))) for key in keys)
        else:
            text = workspace.text(path)
            claims += (
                (text[start:end].decode(), Place(path, start, end))
                for name, start, end in workspace.doc(path).entries
                if name == entry_id
            )
    groups = defaultdict(list)
    for headline, place in claims:
        groups[entry_id + sub_entry(headline, workspace.inputs.entry_prefix)].append(place)
    for name, places in groups.items():
        message = f"more than one ledger entry is called `{name}`"
        yield from duplicate_group(
            "duplicate-id",
            places,
            name,
            message,
            f"give the new entry the next number: `mnemo renumber-entry {quoted(name)} NUMBER`",
        )


@each_name(names.DECISIONS, Role.DECISION)
def duplicate_decision(workspace: Workspace, number: str) -> Iterator[Problem]:
    if is_date(number):
        return
    claimants = [path for path, _ in workspace.holders(names.DECISIONS, number)]
    # `0002-gas.ko.md` is a translation of `0002-gas.md`.
    holders = list({_LANGUAGE.sub("", path): path for path in claimants}.values())
    name = decision_name(workspace, number)
    for problem in duplicate_group(
        "duplicate-id", list(map(Place, holders)), name, f"more than one decision is {name}", ""
    ):
        command = (
            f"mnemo renumber-decision {shlex.quote(workspace.show(problem.place.path))} NUMBER"
        )
        yield problem._replace(hint=f"move it to a free number: `{command}`")


@each_file(Role.SECTIONS)
def duplicate_section(workspace: Workspace, path: str) -> Iterator[Problem]:
    sections = workspace.doc(path).sections
    groups: defaultdict[tuple[int, str], list[Section]] = defaultdict(list)
    if Role.RELEASES not in workspace.roles(path):
        for section in sections:
            if section.claims_number:
                groups[section.parent, section.number].append(section)
    for (_, number), group in groups.items():
        yield from duplicate_group(
            "duplicate-id",
            [Place(path, section.start, section.end) for section in group],
            f"§{number}",
            f"more than one section of this doc is numbered {number}",
            "renumber one of them, so that each reference has one meaning",
            scope=f"under {sections[group[0].parent].id if group[0].parent >= 0 else ''}",
        )
