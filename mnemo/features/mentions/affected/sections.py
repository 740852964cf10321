"""Finding and ranking the sections of docs that name what a change edits."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import sqrt
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import Heading
from mnemo.core.model.refs import IN_EXAMPLE, PATH, SYMBOL, Ref, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_end, line_start
from mnemo.core.refs.kind import resolve
from mnemo.core.snapshot.search import files_containing
from mnemo.features.mentions.affected.subjects import QUANTITY, Subject, Weight, subjects_of
from mnemo.features.mentions.drift import checked_mentions, may_mean
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.facts import FLAG, SUBCOMMAND
from mnemo.features.mentions.names import files_mentioning
from mnemo.features.mentions.owners import is_of_another_owner
from mnemo.features.mentions.scanning.blocks import code_blocks, headings_in, prose_of
from mnemo.features.mentions.standing import tells_of_today
from mnemo.features.mentions.symbols import is_distinctive, last_word
from mnemo.formats import DOC_LANGUAGES
from mnemo.prose.living import mention_language

# An edit inside something that more sections than this name is not likely to concern them all.
_MAX_SECTIONS_FOR_INSIDE = 2
# What a section gains if it also gives a value that the edit has replaced.
_OLD_VALUE_WEIGHT = 4


class _Section(NamedTuple):
    path: str
    start: int
    end: int
    title: str


class Reason(NamedTuple):
    """A name in a section, and what the change did to it in which file."""

    name: str
    line: int
    fate: str
    file: str


class Affected(NamedTuple):
    """A section to reread. Paths are as users see them."""

    path: str
    line: int
    title: str
    reasons: list[Reason]


def affected_by(change: Change) -> list[Affected]:
    """List the sections that name what a change edits, the most likely to be wrong first.

    A line that the change itself writes has been reread already.
    """
    after = change.after
    scores: defaultdict[_Section, float] = defaultdict(float)
    reasons: defaultdict[_Section, dict[str, Reason]] = defaultdict(dict)
    for subject, places in _places_of(change, _merged(subjects_of(change))):
        sections = {}
        for path, offset in reversed(places):
            doc = after.text(path)
            if not _is_edited(change, path, doc[line_start(doc, offset) : line_end(doc, offset)]):
                sections[_section_at(after, path, offset)] = offset
        is_weak = subject.weight == Weight.INSIDE and len(sections) > _MAX_SECTIONS_FOR_INSIDE
        for section, offset in sections.items():
            text = after.text(section.path)[section.start : section.end]
            has_old_value = not subject.old_values.isdisjoint(re.findall(rb"[\w./:-]*\w", text))
            if is_weak and not has_old_value:
                continue
            if subject.weight == Weight.INSIDE and _is_edited(change, section.path, text):
                continue
            # A name that few sections have says more of each of them.
            scores[section] += subject.weight / sqrt(len(sections))
            scores[section] += _OLD_VALUE_WEIGHT * has_old_value
            line = after.line(section.path, offset)
            name = after.show(subject.name) if subject.kind == PATH else subject.name
            reasons[section][name] = Reason(name, line, subject.fate, after.show(subject.path))
    listed = []
    for section in sorted(scores, key=lambda section: (-scores[section], section)):
        line = after.line(section.path, section.start)
        found = sorted(reasons[section].values(), key=lambda reason: reason.line)
        listed.append(Affected(after.show(section.path), line, section.title, found))
    return listed


def _merged(subjects: Iterable[Subject]) -> list[Subject]:
    """Give each name once, with its greatest weight and all its old values."""
    by_name: dict[tuple[str, str], Subject] = {}
    for subject in subjects:
        earlier = by_name.get((subject.kind, subject.name), subject)
        weightier = max(earlier, subject, key=lambda each: each.weight)
        old_values = (earlier.old_values | subject.old_values) - {subject.name.encode()}
        by_name[subject.kind, subject.name] = weightier._replace(old_values=old_values)
    return sorted(by_name.values())


def _places_of(
    change: Change, subjects: list[Subject]
) -> Iterator[tuple[Subject, list[tuple[str, int]]]]:
    """Yield each subject with the docs and offsets at which it is named."""
    after = change.after
    quantities = [subject.name for subject in subjects if subject.kind == QUANTITY]
    with_quantity = _docs(after, files_containing(after.snapshot, quantities))
    for subject in subjects:
        places = []
        if subject.kind == QUANTITY:
            pattern = re.compile(rb"(?<![\w.,])%s\b" % re.escape(subject.name.encode()))
            for doc in with_quantity:
                places += [(doc, found.start()) for found in pattern.finditer(after.text(doc))]
        else:
            for doc in _docs(after, files_mentioning(after, [paths.index_word(subject.name)])):
                refs = after.once_per_file(_mentions_by_name, f"{subject.kind}\0{doc}")
                for ref in refs.get(paths.name(subject.name), ()):
                    if _means(change, doc, ref, subject):
                        places.append((doc, ref.start))
        yield subject, places


def _docs(workspace: Workspace, files: Iterable[str]) -> list[str]:
    docs = []
    for path in sorted(files):
        is_doc = Role.MENTIONS in workspace.roles(path) and mention_language(path) in DOC_LANGUAGES
        if is_doc and workspace.once_with_lookups(tells_of_today, path):
            docs.append(path)
    return docs


def _mentions_by_name(workspace: Workspace, kind_and_doc: str) -> dict[str, list[Ref]]:
    kind, doc = kind_and_doc.split("\0")
    refs = defaultdict(list)
    for ref in checked_mentions(workspace, doc, kind):
        name = last_word(ref.text) if kind == SYMBOL else paths.name(ref.text.rstrip("/"))
        refs[name].append(ref)
    return refs


def _means(change: Change, doc: str, ref: Ref, subject: Subject) -> bool:
    """Tell whether a mention with a subject's name means it, as things stood before the change."""
    if not may_mean(change.after, doc, subject.path):
        return False
    if ref.kind == SYMBOL:
        text = change.after.text(doc)
        if subject.weight == Weight.INSIDE and ref.surrounding == IN_EXAMPLE:
            return False
        is_another_s = is_of_another_owner(change.before, text, ref, subject.path)
        return is_distinctive(text, ref) and not is_another_s
    if ref.kind in (FLAG, SUBCOMMAND) and not ref.qualifier:
        return True
    found = resolve(change.before, change.old_path(doc), ref).found
    if ref.kind == PATH:
        return found == (Target(subject.path),)
    return any(change.new_path(target.path) == change.new_path(subject.path) for target in found)


def _section_at(workspace: Workspace, doc: str, offset: int) -> _Section:
    headings = workspace.once_per_file(_headings, doc)
    index = bisect_right(headings, offset, key=lambda heading: heading.start)
    end = headings[index].start if index < len(headings) else len(workspace.text(doc))
    if not index:
        return _Section(doc, 0, end, "")
    return _Section(doc, headings[index - 1].start, end, headings[index - 1].text)


def _headings(workspace: Workspace, doc: str) -> list[Heading]:
    text, language = workspace.masked_text(doc), mention_language(doc)
    return headings_in(text, language, prose_of(text, language, code_blocks(text, language)))


def _is_edited(change: Change, doc: str, passage: bytes) -> bool:
    """Tell whether the change wrote some line of a passage of a doc."""
    if doc not in change.touched:
        return False
    added = set(edit_of(change, doc).added.split(b"\n")) - {b""}
    return not added.isdisjoint(passage.split(b"\n"))
