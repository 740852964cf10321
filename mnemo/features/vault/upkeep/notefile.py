"""A note being edited: its fields and sections change, and every other line stays."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import yaml

from mnemo.core.model.errors import RefusedError
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.text import Lines
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.links import heading_key
from mnemo.formats.markdown.frontmatter import front_matter_span, parse_front_matter
from mnemo.formats.obsidian.note import read_headings
from mnemo.formats.obsidian.wikilinks import Markup
from mnemo.rewriting import yamltext
from mnemo.rewriting.yamltext import Value

# The start of a list's item or a table's row: `- `, `1. ` or `|`.
_ITEM = re.compile(r"\s*(?:[-*+]|[0-9]+[.)]) |\|")
# A horizontal rule: `---`, `***` or `_ _ _`.
_RULE = re.compile(r" {0,3}([-*_])(?: *\1){2,} *")
# An item that starts with a link. `- [[kilns/gas|Gas]]` gives `kilns/gas`.
_LISTED_LINK = re.compile(r"- \[\[([^\]|]+)")


class NoteSection(NamedTuple):
    """A heading and the lines under it. Line numbers count from 0, and ends are exclusive."""

    level: int
    title: str
    # The line of the heading, and the first line after it.
    heading: int
    start: int
    # Before the first subsection, and after the last.
    own_end: int
    end: int


class NoteFile:
    """A note's text, with methods that edit it in memory. `name` is what errors call the note."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @classmethod
    def new(cls, name: str, fields: Mapping[str, Value], *blocks: str) -> "NoteFile":
        """Make a note from its front matter's fields and its blocks, leaving out empty blocks."""
        text = "\n\n".join(filter(None, blocks)) + "\n"
        if fields:
            text = f"---\n{yamltext.fields_as_yaml(fields)}---\n\n{text}"
        return cls(name, text)

    @property
    def front_matter(self) -> FrontMatter:
        """The front matter, which is empty if the note has none."""
        return parse_front_matter(self.text.encode()) or FrontMatter()

    @property
    def lines(self) -> list[str]:
        """A fresh list of the lines, without their endings. Changing it changes no note."""
        if not self.text:
            return []
        return self.text.removesuffix("\n").split("\n")

    def set(self, key: str, value: Value) -> None:
        """Set a field of the front matter. One that has this value already keeps its quoting."""
        if isinstance(value, str | int) and self.front_matter.text(key) == str(value):
            return
        self._edit_front_matter(lambda text: yamltext.with_value(text, key, value))

    def set_source(self, key: str, source: str) -> None:
        """Set a field of the front matter to `source`, which is YAML text and is not quoted."""
        self._edit_front_matter(lambda text: yamltext.with_source(text, key, source))

    def extend(self, key: str, items: Iterable[str], alike: Callable[[str], str] = str) -> None:
        """Add to a list in the front matter the items that it lacks.

        Two items are the same if `alike` gives the same result for both.
        """
        present = self.front_matter.values(key)
        known = set(map(alike, present))
        missing = {alike(item): item for item in items if alike(item) not in known}
        if missing:
            added = list(missing.values())
            self._edit_front_matter(lambda text: yamltext.with_items(text, key, present, added))

    def _edit_front_matter(self, edit: Callable[[str], str]) -> None:
        """Replace the front matter's YAML text by `edit(text)`, adding front matter if it has none.

        Refuse if it is malformed, before or after the edit, or is TOML between `+++` lines.
        """
        refusal = f"cannot edit the front matter of {self.name}"
        if error := self.front_matter.error:
            raise RefusedError(f"{refusal}: {error.text}", hint="repair it")
        if self.text.startswith("+++"):
            raise RefusedError(f"{refusal}: it is not YAML", hint="repair it")

        utf8 = self.text.encode()
        span = front_matter_span(utf8)
        if span is None:
            self.text = f"---\n{edit('')}---\n\n{self.text}"
        else:
            start, end, _ = span
            try:
                header = edit(utf8[start:end].decode())
            except yaml.YAMLError:
                hint = "remove its tabs and unusual escapes"
                raise RefusedError(f"{refusal}: it needs YAML 1.2", hint=hint) from None
            self.text = utf8[:start].decode() + header + utf8[end:].decode()

        if self.front_matter.error:
            hint = "write one `key: value` a line, and a value that YAML can read"
            raise RefusedError(f"this edit would break the front matter of {self.name}", hint=hint)

    def sections(self) -> list[NoteSection]:
        """Return the sections in order. A heading inside a quote or a list's item starts none."""
        return list(_sections_of(self.text))

    def section(self, title: str) -> NoteSection | None:
        """Return the section with this title, ignoring case and punctuation, or None.

        A level-1 heading, which is the page's title, is chosen only if no other heading matches.
        """
        return _find_section(self.sections(), title)

    def subsections(self, title: str) -> list[NoteSection]:
        """Return the sections, at any depth, inside the one with this title."""
        sections = self.sections()
        outer = _find_section(sections, title)
        if outer is None:
            return []
        return [inner for inner in sections if outer.start <= inner.heading < outer.end]

    def body(self, title: str) -> list[str]:
        """Return a section's lines, down to its first subsection. An absent section has none."""
        section = self.section(title)
        if section is None:
            return []
        return self.lines[section.start : section.own_end]

    def ensure_section(self, title: str, before: Sequence[str] = ()) -> NoteSection:
        """Return the section with this title, first adding its heading if the note has none.

        A new one goes above the topmost of the sections titled in `before`, or else at the end.
        """
        if self.section(title) is None:
            at = len(self.lines)
            for later_title in before:
                if later := self.section(later_title):
                    at = min(at, later.heading)
            self.insert(at, [f"## {title}"])
        section = self.section(title)
        if section is None:
            # The heading that was just added is not parsed as one.
            message = f"{self.name} ends inside a code block or a comment"
            raise RefusedError(message, hint="close it")
        return section

    def append(self, title: str, new: Sequence[str], before: Sequence[str] = ()) -> None:
        """Add lines to the end of a section's own text, before any subsection.

        Items go above a horizontal rule, which starts a footer. An absent section is created, above
        the sections titled in `before` or else at the end.
        """
        if not new:
            return
        section = self.ensure_section(title, before)
        self.insert(self._footer_start(section) if _ITEM.match(new[0]) else section.own_end, new)

    def _footer_start(self, section: NoteSection) -> int:
        """Return the line of the first horizontal rule in a section's own text, or else its end."""
        lines = self.lines
        # A rule directly under the heading only underlines it.
        for at in range(section.start + 1, section.own_end):
            if _RULE.fullmatch(lines[at]):
                offset = len("\n".join(lines[: at + 1]).encode()) - 1
                if offset not in Markup(self.text.encode()).literal:
                    return at
        return section.own_end

    def insert(self, at: int, new: Sequence[str]) -> None:
        """Insert the lines `new` after the last line that is not blank above line number `at`.

        Blank lines set them off, except above items that continue a list or a table.
        """
        lines = self.lines
        while at > 0 and not lines[at - 1].strip():
            at -= 1
        spaced = list(new)
        if at > 0 and not _continues(lines[at - 1], new[0]):
            spaced.insert(0, "")
        if at < len(lines) and lines[at].strip():
            spaced.append("")
        self.splice(at, at, spaced)

    def splice(self, start: int, end: int, new: Sequence[str]) -> None:
        """Replace the lines from `start` up to `end`. If they are the same, no byte changes."""
        lines = self.lines
        if lines[start:end] != list(new):
            lines[start:end] = new
            self.text = "".join(f"{line}\n" for line in lines)

    def drop_if_empty(self, title: str) -> None:
        """Remove a section that has nothing under its heading."""
        section = self.section(title)
        lines = self.lines
        if section is None or any(lines[section.start : section.end]):
            return
        start = section.heading
        if section.end == len(lines) and not lines[start - 1]:
            # Otherwise the note would end with a blank line.
            start -= 1
        self.splice(start, section.end, [])

    def replace_generated(
        self,
        title: str,
        new: Sequence[str],
        is_generated: Callable[[str], object],
        before: Sequence[str] = (),
    ) -> None:
        """Replace the lines that mnemo generated in a section with `new`, and keep all the others.

        `is_generated` recognises those lines. An absent section is created, above the sections
        titled in `before`.
        """
        section = self.section(title)
        lines = self.lines
        generated = []
        if section:
            generated = [
                at for at in range(section.start, section.own_end) if is_generated(lines[at])
            ]
        if section is None or not generated:
            self.append(title, new, before)
            return
        if [lines[at] for at in generated] == list(new):
            return

        start = generated[0]
        # An annotation is what a person indented under an item such as `- [[kiln]]`. It follows
        # that item, or stays under a bare link if the item is gone. Other lines go below the list.
        annotations, other_lines = _split_hand_written(lines[start : section.own_end], is_generated)
        annotated = _with_annotations(new, annotations)
        if not annotated and not any(other_lines) and not lines[start - 1]:
            # Nothing is left below, so the blank line above goes too.
            start -= 1
        self.splice(start, section.own_end, [*annotated, *other_lines])


# A page is asked for its sections many times between two edits.
@lru_cache(maxsize=4)
def _sections_of(text: str) -> tuple[NoteSection, ...]:
    utf8 = text.encode()
    lines = Lines(utf8)
    total = len(NoteFile("", text).lines)
    sections: list[NoteSection] = []
    # The indexes of the sections whose end is still to be found, outermost first.
    unclosed: list[int] = []
    for heading in read_headings(Markup(utf8)):
        # Positions count from 1.
        number, column = lines.position(heading.start)
        text_before_heading = lines.line(number)[: column - 1]
        if text_before_heading.strip():
            continue
        heading_line = number - 1
        if sections:
            sections[-1] = sections[-1]._replace(own_end=heading_line)
        while unclosed and sections[unclosed[-1]].level >= heading.level:
            index = unclosed.pop()
            sections[index] = sections[index]._replace(end=heading_line)
        start, _ = lines.position(heading.end - 1)
        unclosed.append(len(sections))
        sections.append(NoteSection(heading.level, heading.text, heading_line, start, total, total))
    return tuple(sections)


def is_indented(line: str) -> bool:
    return line.startswith((" ", "\t"))


def _continues(above: str, line: str) -> bool:
    """Tell whether a line is the next item of the list, or the next row of the table, above it."""
    if above.startswith("|") or line.startswith("|"):
        return above.startswith("|") and line.startswith("|")
    return bool(_ITEM.match(line)) and (bool(_ITEM.match(above)) or is_indented(above))


def _find_section(sections: Sequence[NoteSection], title: str) -> NoteSection | None:
    """Return the section that best fits a title, ignoring case and punctuation, or None.

    Any other heading beats the page's title. Then the same spelling wins: `C` is not `C++`.
    """

    def drawbacks(section: NoteSection) -> tuple[bool, bool]:
        is_page_title = section.level == 1
        is_spelt_otherwise = casefold_nfc(section.title) != casefold_nfc(title)
        return is_page_title, is_spelt_otherwise

    key = heading_key(title)
    matching = [section for section in sections if heading_key(section.title) == key]
    return min(matching, key=drawbacks, default=None)


def _split_hand_written(
    lines: Sequence[str], is_generated: Callable[[str], object]
) -> tuple[dict[str, list[str]], list[str]]:
    """Return the lines that a person wrote among generated ones, as annotations and the rest.

    An annotation is indented under a generated item such as `- [[kiln]]`. It is keyed by that
    link's target, so that it can follow the item when the list is generated again.
    """
    annotations: defaultdict[str, list[str]] = defaultdict(list)
    other_lines = []
    link_above = ""
    for line in lines:
        if is_generated(line):
            link_above = _listed_link(line)
        elif link_above and line.strip() and is_indented(line):
            annotations[link_above].append(line)
        else:
            other_lines.append(line)
            link_above = ""
    return annotations, other_lines


def _with_annotations(items: Sequence[str], annotations: Mapping[str, list[str]]) -> list[str]:
    """Return generated list items, each followed by the lines that a person had indented under it.

    `annotations` has those lines by the target of the item's link: `kiln` for `- [[kiln]]`.
    """
    unplaced = dict(annotations)
    lines = []
    for item in items:
        lines.append(item)
        lines += unplaced.pop(_listed_link(item), [])
    # Where an item has gone, its link stays to say what the lines under it are about.
    for link, annotation in unplaced.items():
        lines.append(f"- [[{link}]]:")
        lines += annotation
    return lines


def _listed_link(line: str) -> str:
    """Return the target of the link that a list's item starts with, or an empty string."""
    if match := _LISTED_LINK.match(line):
        return match[1]
    return ""
