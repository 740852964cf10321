"""The members that a list lacks, though it has nearly all the others."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.workspace import Workspace, is_readme
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.roles import Role
from mnemo.features.mentions.commandline.frameworks import family_of
from mnemo.features.mentions.lists import families
from mnemo.features.mentions.lists.candidates import (
    MIN_MEMBERS,
    RULE,
    docs_listing,
    may_hold_a_list,
)
from mnemo.features.mentions.lists.entries import Entry, entries_in, path_key
from mnemo.features.mentions.lists.families import Family, Member
from mnemo.features.mentions.manifests import own_programs
from mnemo.features.mentions.names import files_mentioning
from mnemo.features.mentions.scanning.words import HAS_LIST
from mnemo.features.mentions.standing import tells_of_today
from mnemo.features.mentions.variables import VariableMention, prefix_of
from mnemo.features.mentions.weighing import may_be_a_working_paper
from mnemo.formats import doc_format

# The share of a family that a list must have, to be meant as complete. Less is a selection.
MIRRORS = 0.9


class Listing(NamedTuple):
    """How much of a family a doc lists."""

    entries: list[Entry]
    missing: list[Member]

    def is_complete_enough(self) -> bool:
        listed = len(self.entries)
        return listed >= MIN_MEMBERS and listed >= MIRRORS * (listed + len(self.missing))


def _listing(workspace: Workspace, doc: str, members: Iterable[Member]) -> Listing:
    by_key = workspace.once_per_file(_entries_by_key, doc)
    listing = Listing([], [])
    for member in members:
        keys = member.keys
        folder = paths.parent(paths.parent(member.path))
        is_near = paths.is_within(doc, folder) or paths.parent(doc) == ""
        if doc_format(member.path) and not is_near:
            # Far from a page, its bare name more likely means its subject.
            keys = frozenset({path_key(member.path)})
        entry = next((by_key[key] for key in sorted(keys) if key in by_key), None)
        if entry:
            listing.entries.append(entry)
        elif member.path != doc:
            listing.missing.append(member)
    return listing


def _entries_by_key(workspace: Workspace, doc: str) -> dict[str, Entry]:
    return {key: entry for entry in reversed(entries_in(workspace, doc)) for key in entry.keys}


def _gap(workspace: Workspace, doc: str, title: str, listing: Listing) -> Iterator[Problem]:
    """Yield the problem for the members that a doc's list lacks, and its prose does not name."""
    text = workspace.text(doc)
    missing = []
    for member in listing.missing:
        word = paths.stem(member.name) if member.path.endswith(member.name) else member.name
        if not re.search(rb"(?<![\w-])%s(?![\w-])" % re.escape(word.encode()), text):
            missing.append(member)
    if not missing or not listing.entries or not tells_of_today(workspace, doc):
        return
    if may_be_a_working_paper(workspace, doc) and not is_readme(doc):
        return
    last = max(listing.entries, key=lambda entry: entry.start)
    names = f"`{missing[0].name}`"
    if len(missing) > 1:
        names += f" and {len(missing) - 1} more"
    files = [member for member in missing if workspace.snapshot.is_file(member.path)]
    yield Problem(
        RULE,
        Place(doc, last.start, last.end),
        missing[0].name,
        f"this list has {len(listing.entries)} of the {title}, and lacks {names}",
        "add what it lacks",
        tuple(Aside(Place(member.path), f"`{member.name}` is here") for member in files),
    )


def _new_gaps(change: Change, family: Family, new_names: set[str]) -> Iterator[Problem]:
    """Yield a problem for each doc that listed a family's old members, and lacks a new one."""
    old = [member for member in family.members if member.name not in new_names]
    new = [member for member in family.members if member.name in new_names]
    if not new or len(old) < MIN_MEMBERS:
        return
    named = [
        member.path if member.path.endswith(f"/{member.name}") else member.name for member in old
    ]
    for old_doc in docs_listing(change.before, named):
        doc = change.new_path(old_doc)
        if _listing(change.before, old_doc, old).is_complete_enough() and change.after.roles(doc):
            listed = _listing(change.after, doc, family.members)
            missing = [member for member in listed.missing if member in new]
            yield from _gap(change.after, doc, family.title, listed._replace(missing=missing))


def new_files(change: Change, folder: str, names: set[str]) -> Iterator[Problem]:
    """Report the lists of a folder that lack what the change adds to it."""
    # One that was only renamed is followed by the rules for links and paths.
    renamed = {
        change.moved_to(paths.child(folder, n)) for n in change.before.snapshot.children(folder)
    }
    new = {name for name in names if paths.child(folder, name) not in renamed}
    for sort in sorted({families.sort_of(change.after, paths.child(folder, n)) for n in new}):
        yield from _new_gaps(change, families.folder_family(change.after, folder, sort), new)


def new_definitions(change: Change, path: str, names: set[str]) -> Iterator[Problem]:
    """Report the lists of flags or subcommands that lack those which a file has gained."""
    for family in families.flag_families(change.after, path):
        yield from _new_gaps(change, family, names)
    subcommands = {name for name in names if not name.startswith("--")}
    if subcommands and family_of(path):
        for family in families.subcommand_families(change.after, family_of(path)):
            own = {member.name for member in family.members if member.path == path}
            yield from _new_gaps(change, family, subcommands & own)


def new_variables(change: Change, names: set[str]) -> Iterator[Problem]:
    for prefix in sorted({prefix_of(change.after, name) for name in names} - {""}):
        known = {member.name for member in families.variable_family(change.before, prefix).members}
        yield from _new_gaps(change, families.variable_family(change.after, prefix), names - known)


def standing(workspace: Workspace, is_old: Callable[[str], bool]) -> Iterator[Problem]:
    """Report the lists that lack a few members of their family, whenever those came."""
    lists = files_mentioning(workspace, [HAS_LIST])
    for doc in sorted(lists | set(indexes(workspace))):
        for folder, sort in _listed_folders(workspace, doc):
            yield from _old_gap(
                workspace, doc, families.folder_family(workspace, folder, sort), is_old
            )
    for family in _skill_families(workspace):
        for doc in docs_listing(workspace, [member.name for member in family.members]):
            yield from _old_gap(workspace, doc, family, is_old)
    for family in _program_families(workspace) if lists else ():
        if len(family.members) * (1 - MIRRORS) >= 0.99:
            for doc in docs_listing(workspace, [member.name for member in family.members]):
                yield from _old_gap(workspace, doc, family, is_old)


def _old_gap(
    workspace: Workspace, doc: str, family: Family, is_old: Callable[[str], bool]
) -> Iterator[Problem]:
    listing = _listing(workspace, doc, family.members)
    if listing.is_complete_enough():
        missing = [member for member in listing.missing if is_old(member.path)]
        yield from _gap(workspace, doc, family.title, listing._replace(missing=missing))


def indexes(workspace: Workspace) -> Iterator[str]:
    """Yield the front pages of the folders that hold several docs, which may be records."""
    docs = workspace.files_with(Role.LINKS)
    count_in = Counter(map(paths.parent, docs))
    for doc in filter(is_readme, docs):
        if count_in[paths.parent(doc)] > MIN_MEMBERS and may_hold_a_list(workspace, doc):
            yield doc


def _listed_folders(workspace: Workspace, doc: str) -> list[tuple[str, str]]:
    """List the folders, each with a sort of entry, that several of a doc's entries lead into."""
    counts: Counter[tuple[str, str]] = Counter()
    for key in workspace.once_per_file(_entries_by_key, doc):
        if key.startswith("/") and key != "/":
            counts[paths.parent(key[1:]), families.sort_of(workspace, key[1:])] += 1
    return sorted(place for place, count in counts.items() if count >= MIN_MEMBERS)


def _skill_families(workspace: Workspace) -> Iterator[Family]:
    """Yield the skills of each folder, which a list may give by their bare names."""
    skills = workspace.once_per_file(files_by_name, "").get("SKILL.md", ())
    for folder in sorted({paths.parent(paths.parent(skill)) for skill in skills}):
        yield families.folder_family(workspace, folder, "/SKILL.md")


def _program_families(workspace: Workspace) -> Iterator[Family]:
    from mnemo.features.mentions.commandline.program import program_called

    programs = filter(None, (program_called(workspace, name) for name in own_programs(workspace)))
    files = sorted({path for program in programs for path in program.files})
    for path in files:
        yield from families.flag_families(workspace, path)
    for language in sorted(set(map(family_of, files))):
        yield from families.subcommand_families(workspace, language)
    for prefix in sorted(VariableMention().index_words(workspace)):
        if files_mentioning(workspace, [prefix]):
            yield families.variable_family(workspace, prefix)
