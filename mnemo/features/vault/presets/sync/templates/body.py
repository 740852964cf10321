"""Filling the placeholders in a template's text, so that each value stays text."""

import re

from mnemo.features.vault.presets.sync.templates.placeholders import (
    CODE_BLOCK,
    CODE_SPAN,
    MARK,
    Marked,
)

_BLOCK_OR_LINE = re.compile(rf"{CODE_BLOCK}|.*\n")
# A link or a code span, where nothing can be escaped, or else a placeholder in prose.
_VERBATIM_OR_MARK = re.compile(rf"{CODE_SPAN}|\[\[.*?\]\]|\]\(.*?\)|{MARK.pattern}")
# These cannot end a link, nor a string in a script that Obsidian would run.
_HARMLESS = re.compile(r"[\w .,:/+-]+")
# A placeholder that is a whole paragraph, quote or item.
_ALONE = re.compile(rf"(?P<lead>[ \t>]*(?:(?:[-*+]|[0-9]+\.) (?:\[.\] )?)?)(?:{MARK.pattern})\s*")
# `Owner:` or `**Owner:**`, which reads well with nothing after it.
_LABEL = re.compile(r"[^.]*[^\W\d][*_]*::?[*_]*")


class BodyFiller:
    """Fills a template's text, and notes the names of the placeholders that it has filled."""

    def __init__(self, marked: Marked, title_heading: str) -> None:
        self._marked = marked
        self._title_heading = title_heading
        self.filled_names: set[str] = set()

    def fill(self, body: str) -> str:
        """Return the text filled in. A line or code block that would have a hole is left out."""
        text = ""
        for piece in _BLOCK_OR_LINE.finditer(body):
            if not MARK.search(piece[0]):
                filled = piece[0]
            elif piece["fence"]:
                filled = self._verbatim(piece[0])
            else:
                filled = "".join(f"{line}\n" for line in self._lines_for(piece[0].rstrip()))
            if filled.strip() or (filled and not text.endswith("\n\n")):
                text += filled
        return text.strip("\n")

    def _lines_for(self, line: str) -> list[str]:
        """Return the lines that take the place of one with placeholders."""
        marks = list(MARK.finditer(line))
        if alone := _ALONE.fullmatch(line):
            lines = self._blocks(marks[0], alone["lead"])
        elif line.lstrip().startswith("|"):
            # A row keeps its cells, though they may be empty.
            lines = [_VERBATIM_OR_MARK.sub(self._in_cell, line)]
        elif all(map(self._inline, _pieces_with_marks(line))):
            lines = [_VERBATIM_OR_MARK.sub(self._inline, line)]
        elif line.startswith("# "):
            return [self._title_heading]
        else:
            label = line[: marks[0].start()].rstrip(" [`")
            return [label] if _LABEL.fullmatch(label) else []
        self.filled_names.update(map(self._marked.name, marks))
        return lines

    def _blocks(self, mark: re.Match[str], lead: str) -> list[str]:
        """Return a line for each paragraph or item of a filling, after the placeholder's `lead`."""
        filling = self._marked.filling(mark)
        is_item = bool(lead.strip(" \t>"))
        if filling.items and not is_item:
            lead, is_item = f"{lead}- ", True
        lines: list[str] = []
        for block in filling.blocks:
            if lines and not is_item:
                lines.append(lead.rstrip())
            lines.append(lead + block)
        return lines

    def _inline(self, piece: re.Match[str]) -> str:
        """Return a placeholder, link or code span filled in, or "" if it cannot be."""
        mark = MARK.search(piece[0])
        if mark is None:
            return piece[0]
        filling = self._marked.filling(mark)
        if piece[0] == mark[0]:
            separator = "; " if filling.items else " "
            return separator.join(filling.blocks)
        if piece[0] == f"[[{mark[0]}]]" and filling.link:
            return filling.link
        return self._verbatim(piece[0])

    def _in_cell(self, piece: re.Match[str]) -> str:
        return re.sub(r"(?<!\\)\|", r"\\|", self._inline(piece))

    def _verbatim(self, text: str) -> str:
        """Return code or a link filled in, or "" unless each value is known and harmless."""
        for mark in MARK.finditer(text):
            if not _HARMLESS.fullmatch(self._marked.filling(mark).text):
                return ""
        return MARK.sub(lambda mark: self._marked.filling(mark).text, text)


def _pieces_with_marks(line: str) -> list[re.Match[str]]:
    return [piece for piece in _VERBATIM_OR_MARK.finditer(line) if MARK.search(piece[0])]
