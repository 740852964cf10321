"""A note being edited: its fields and sections change, and every other line stays."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import yaml

from mnemo.edit import yamltext
from mnemo.edit.yamltext import Value
from mnemo.extract.facts import FrontMatter
from mnemo.extract.formats.markdown.frontmatter import front_matter_span, parse_front_matter
from mnemo.extract.formats.obsidian.note import read_headings
from mnemo.extract.formats.obsidian.wikilinks import Markup
from mnemo.index.layout import fold
from mnemo.index.vault.links import heading_key
from mnemo.model.errors import RefusedError
from mnemo.model.text import Lines

_ITEM = re.compile(r"\s*(?:[-*+]|[0-9]+[.)]) |\|")


class NoteSection(NamedTuple):
    """Line numbers count from 0."""

    level: int
    title: str
    heading: int
    start: int
    # Before the first subsection, and after the last.
    own_end: int
    end: int


class NoteFile:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @classmethod
    def new(cls, name: str, fields: Mapping[str, Value], *blocks: str) -> "NoteFile":
        header = f"---\n{yamltext.header(fields)}---\n\n" if fields else ""
        return cls(name, header + "\n\n".join(filter(None, blocks)) + "\n")

    @property
    def front(self) -> FrontMatter:
        return parse_front_matter(self.text.encode()) or FrontMatter()

    @property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    def set(self, key: str, value: Value) -> None:
        if not isinstance(value, str | int) or self.front.text(key) != str(value):
            self._edit_header(lambda text: yamltext.with_value(text, key, value))

    def set_source(self, key: str, source: str) -> None:
        self._edit_header(lambda text: yamltext.with_source(text, key, source))

    def extend(self, key: str, items: Iterable[str], alike: Callable[[str], str] = str) -> None:
        """Add to a list what it lacks."""
        present = self.front.values(key)
        known = set(map(alike, present))
        if added := list(
            {alike(each): each for each in items if alike(each) not in known}.values()
        ):
            self._edit_header(lambda text: yamltext.with_items(text, key, present, added))

    def _edit_header(self, edit: Callable[[str], str]) -> None:
        utf8 = self.text.encode()
        span, error = front_matter_span(utf8), self.front.error
        if error or utf8.startswith(b"+++"):
            cause = error.text if error else "it is not YAML"
            raise RefusedError(
                f"cannot edit the front matter of {self.name}: {cause}", hint="repair it"
            )
        if span is None:
            self.text = f"---\n{edit('')}---\n\n{self.text}"
        else:
            start, end, _ = span
            try:
                header = edit(utf8[start:end].decode())
            except yaml.YAMLError:
                message = f"cannot edit the front matter of {self.name}: it needs YAML 1.2"
                raise RefusedError(message, hint="remove its tabs and unusual escapes") from None
            self.text = utf8[:start].decode() + header + utf8[end:].decode()
        if self.front.error:
            hint = "write one `key: value` a line, and a value that YAML can read"
            raise RefusedError(f"this edit would break the front matter of {self.name}", hint=hint)

    def sections(self) -> list[NoteSection]:
        utf8 = self.text.encode()
        lines, total = Lines(utf8), len(self.lines)
        found: list[NoteSection] = []
        waiting: list[int] = []
        for heading in read_headings(Markup(utf8)):
            first, column = lines.position(heading.start)
            if lines.line(first)[: column - 1].strip():
                continue
            if found:
                found[-1] = found[-1]._replace(own_end=first - 1)
            while waiting and found[waiting[-1]].level >= heading.level:
                index = waiting.pop()
                found[index] = found[index]._replace(end=first - 1)
            start = lines.position(heading.end - 1)[0]
            waiting.append(len(found))
            found.append(NoteSection(heading.level, heading.text, first - 1, start, total, total))
        return found

    def section(self, title: str) -> NoteSection | None:
        """The page's own title is a section only if no other heading has those words."""
        return _titled(self.sections(), title)

    def subsections(self, title: str) -> list[NoteSection]:
        sections = self.sections()
        outer = _titled(sections, title)
        return [each for each in sections if outer and outer.start <= each.heading < outer.end]

    def body(self, title: str) -> list[str]:
        section = self.section(title)
        return self.lines[section.start : section.own_end] if section else []

    def require(self, title: str, before: Sequence[str] = ()) -> NoteSection:
        """The section, which if absent is added above the first of `before` or at the end."""
        if self.section(title) is None:
            later = [found.heading for each in before if (found := self.section(each))]
            self.insert(min(later, default=len(self.lines)), [f"## {title}"])
        section = self.section(title)
        if section is None:
            raise RefusedError(
                f"{self.name} ends inside a code block or a comment", hint="close it"
            )
        return section

    def append(self, title: str, new: Sequence[str], before: Sequence[str] = ()) -> None:
        if new:
            self.insert(self.require(title, before).own_end, new)

    def insert(self, at: int, new: Sequence[str]) -> None:
        """Put lines after the last text above `at`, as more of its list or as a new block."""
        lines = self.lines
        while at and not lines[at - 1].strip():
            at -= 1
        in_list = at and (_ITEM.match(lines[at - 1]) or lines[at - 1].startswith((" ", "\t")))
        above = [""] if at and not (in_list and _ITEM.match(new[0])) else []
        below = [""] if at < len(lines) and lines[at].strip() else []
        self.splice(at, at, [*above, *new, *below])

    def splice(self, start: int, end: int, new: Sequence[str]) -> None:
        lines = self.lines
        if lines[start:end] != list(new):
            lines[start:end] = new
            self.text = "".join(f"{line}\n" for line in lines)

    def drop_if_empty(self, title: str) -> None:
        section, lines = self.section(title), self.lines
        if section and not any(lines[section.start : section.end]):
            is_last = section.end == len(lines) and not lines[section.heading - 1]
            self.splice(section.heading - is_last, section.end, [])

    def replace_own(
        self,
        title: str,
        new: Sequence[str],
        is_own: Callable[[str], object],
        before: Sequence[str] = (),
    ) -> None:
        """Replace a section's generated lines. What anyone else wrote there stays."""
        section, lines = self.section(title), self.lines
        own = (
            [i for i in range(section.start, section.own_end) if is_own(lines[i])]
            if section
            else []
        )
        if not own or section is None:
            self.append(title, new, before)
        elif [lines[i] for i in own] != list(new):
            new, rest = _with_annotations(lines[own[0] : section.own_end], new, is_own)
            if not new and not any(rest) and not lines[own[0] - 1]:
                own[0] -= 1
            self.splice(own[0], section.own_end, [*new, *rest])


def _titled(sections: Sequence[NoteSection], title: str) -> NoteSection | None:
    found = [each for each in sections if heading_key(each.title) == heading_key(title)]
    return min(
        found, key=lambda each: (each.level == 1, fold(each.title) != fold(title)), default=None
    )


def _with_annotations(
    old: Sequence[str], new: Sequence[str], is_own: Callable[[str], object]
) -> tuple[list[str], list[str]]:
    """The new lines, each with what someone had indented under its link; and the other lines."""
    notes: defaultdict[str, list[str]] = defaultdict(list)
    rest, parent = [], ""
    for line in old:
        if is_own(line):
            parent = _listed_link(line)
        elif parent and line.strip() and line[0] in " \t":
            notes[parent].append(line)
        else:
            rest.append(line)
            parent = ""
    lines = [each for line in new for each in (line, *notes.pop(_listed_link(line), ()))]
    # Where a line goes, its link stays to say what the notes under it are about.
    return lines + [each for link, own in notes.items() for each in (f"- [[{link}]]:", *own)], rest


def _listed_link(line: str) -> str:
    found = re.match(r"- \[\[([^\]|]+)", line)
    return found[1] if found else ""
