"""Putting a session's text under a template's own headings."""

import re
from collections.abc import Sequence

from mnemo.features.vault.presets.sync.logbook import LOG, NEXT_STEPS
from mnemo.features.vault.presets.sync.templates.placeholders import Marked
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile, NoteSection

_OPENING_HEADINGS = ("Summary", "Description", "Overview", "About", "Context")
_ITEM = re.compile(r"\s*(?:[-*+]|[0-9]+[.)])(?: .*)?")
_EMPTY_ITEM = re.compile(r"\s*(?:[-*+]|[0-9]+[.)])(?: \[ \])?\s*")


def take_over(note: NoteFile, heading: str, marked: Marked) -> None:
    """Ready a template's section, if it has this one, for the syncs that read and write it.

    It gets the spelling by which they find it. Its items and log entries go, since they would be
    taken for what a session reported. Next steps stay, as a person's own do.
    """
    section = _section_like(note, [heading])
    if section is None:
        return
    lines = note.lines
    if heading == LOG and section.own_end < section.end:
        marked.record("left out", "\n".join(lines[section.own_end : section.end]))
        note.splice(section.own_end, section.end, [])
    unwanted = _EMPTY_ITEM if heading == NEXT_STEPS else _ITEM
    for line in lines[section.start : section.own_end]:
        if unwanted.fullmatch(line) and not _EMPTY_ITEM.fullmatch(line):
            marked.record("left out", line)
    _remove_lines(note, section, unwanted)
    if section.title.casefold() != heading.casefold():
        marked.record("respelt", section.title)
        note.splice(section.heading, section.start, [f"{'#' * section.level} {heading}"])


def add_opening(note: NoteFile, paragraphs: Sequence[str]) -> None:
    """Put the paragraphs first in a section such as "Summary", or else below the title."""
    if not paragraphs:
        return
    sections = note.sections()
    if opening := _section_like(note, _OPENING_HEADINGS):
        at = opening.start
    elif sections and sections[0].level == 1:
        at = sections[0].start
    else:
        at = note.text.encode()[: note.front_matter.end - 1].count(b"\n") + 1
    note.insert(at, "\n\n".join(paragraphs).split("\n"))


def add_list(note: NoteFile, headings: Sequence[str], items: Sequence[str]) -> None:
    """Add bullets to the section with one of these headings, or to a new one with the first."""
    heading = headings[0]
    if section := _section_like(note, headings):
        heading = section.title
        _remove_lines(note, section, _EMPTY_ITEM)
    note.append(heading, [f"- {item}" for item in items], before=(LOG,))


def _section_like(note: NoteFile, headings: Sequence[str]) -> NoteSection | None:
    """Return the section with the earliest of these headings, whatever emoji or signs it has.

    A heading that repeats the note's title is no section.
    """
    title = slug(note.front_matter.text("title"))
    sections = note.sections()
    for heading in map(slug, headings):
        for section in sections:
            # An emoji's variation selector counts as a letter's mark.
            is_alike = slug(section.title.replace("\ufe0f", "")) == heading
            if is_alike and (section.level > 1 or heading != title):
                return section
    return None


def _remove_lines(note: NoteFile, section: NoteSection, unwanted: re.Pattern[str]) -> None:
    """Remove a section's lines of some form, and the blank lines that this would double."""
    kept: list[str] = []
    for line in note.lines[section.start : section.own_end]:
        is_second_blank = not line and kept[-1:] == [""]
        if not unwanted.fullmatch(line) and not is_second_blank:
            kept.append(line)
    note.splice(section.start, section.own_end, kept)
