"""Filling the placeholders in a template's text, so that each value stays text."""

import re

from mnemo.features.vault.presets.sync.templates.placeholders import (
    CODE_BLOCK,
    CODE_SPAN,
    MARK,
    Filling,
    Marked,
)

_BLOCK_OR_LINE = re.compile(rf"{CODE_BLOCK}|.*\n")
# A link or a code span, where nothing can be escaped, or else a placeholder in prose.
_VERBATIM_OR_MARK = re.compile(rf"{CODE_SPAN}|\[\[.*?\]\]|\]\(.*?\)|{MARK.pattern}")
# These cannot end a link, nor a string in a script that Obsidian would run.
_HARMLESS = re.compile(r"[\w .,:/+-]+")
# A placeholder that is a whole paragraph, quote or item.
_ALONE = re.compile(rf"(?P<lead>[ \t>]*(?:(?:[-*+]|[0-9]+\.) (?:\[.\] )?)?)(?:{MARK.pattern})\s*")


class BodyFiller:
    """Fills a template's text, and notes the names of the placeholders that it has filled."""

    def __init__(self, marked: Marked, title_heading: str) -> None:
        self._marked = marked
        self._title_heading = title_heading
        self.filled_names: set[str] = set()

    def fill(self, body: str) -> str:
        """Return the text filled in. Only a placeholder, or a link with one, is ever left out."""
        text = ""
        for piece in _BLOCK_OR_LINE.finditer(body):
            if not MARK.search(piece[0]):
                filled = piece[0]
            elif piece["fence"]:
                filled = MARK.sub(self._in_code, piece[0])
            else:
                filled = "".join(f"{line}\n" for line in self._lines_for(piece[0].rstrip()))
            if filled.strip() or (filled and not text.endswith("\n\n")):
                text += filled
        return text.strip("\n")

    def _lines_for(self, line: str) -> list[str]:
        """Return the lines that take the place of one with placeholders."""
        if (alone := _ALONE.fullmatch(line)) and (mark := MARK.search(line)):
            return self._blocks(mark, alone["lead"])
        fill = self._in_cell if line.lstrip().startswith("|") else self._inline
        filled = _VERBATIM_OR_MARK.sub(fill, line).rstrip()
        return [self._title_heading if filled == "#" else filled]

    def _use(self, mark: re.Match[str]) -> Filling:
        self.filled_names.add(self._marked.placeholder(mark).name)
        return self._marked.filling(mark)

    def _blocks(self, mark: re.Match[str], lead: str) -> list[str]:
        """Return a line for each paragraph or item of a filling, after the placeholder's `lead`."""
        filling = self._use(mark)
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
        """Return a placeholder, link or code span filled in."""
        text = piece[0]
        marks = list(MARK.finditer(text))
        if not marks or text.startswith("`"):
            return MARK.sub(self._in_code, text)
        if text == marks[0][0]:
            filling = self._use(marks[0])
            separator = "; " if filling.items else " "
            return separator.join(filling.blocks)
        first = self._marked.placeholder(marks[0]).filling
        if text == f"[[{marks[0][0]}]]" and first and first.link:
            return first.link
        if all(map(self._is_harmless, marks)):
            return MARK.sub(lambda mark: self._use(mark).text, text)
        self._marked.record("left out the link", text.removeprefix("]"))
        # The words of `[words](address)` stay, in their brackets.
        return "]" if text.startswith("]") else ""

    def _in_cell(self, piece: re.Match[str]) -> str:
        return re.sub(r"(?<!\\)\|", r"\\|", self._inline(piece))

    def _in_code(self, mark: re.Match[str]) -> str:
        """Return a harmless value, or else the placeholder, which may be the code's own syntax."""
        if self._is_harmless(mark):
            return self._use(mark).text
        written = self._marked.placeholder(mark).written
        self._marked.record("did not fill" if written else "left out", mark[0])
        return written

    def _is_harmless(self, mark: re.Match[str]) -> bool:
        filling = self._marked.placeholder(mark).filling
        return bool(filling and _HARMLESS.fullmatch(filling.text))
