"""Changing JSON text to hold new data, and keeping its layout and its comments."""

import json
import re
from typing import Any, NamedTuple

_STRING = r'"(?:\\.|[^"\\])*"'
_COMMENT = r"//[^\n]*|/\*[\s\S]*?\*/"
_DEFAULT_INDENT = "  "


class _Member(NamedTuple):
    """A pair of an object, or an item of a list, and where it is written."""

    # A pair's key, or an item's index.
    key: Any
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """Return plain JSON of the same length, with spaces for comments and for trailing commas."""

    def blank_unless_string(match: re.Match[str]) -> str:
        if match[0].startswith('"'):
            return match[0]
        return re.sub(r".", " ", match[0])

    text = re.sub(f"{_STRING}|{_COMMENT}", blank_unless_string, text)
    return re.sub(rf"{_STRING}|,(?=\s*[\]}}])", blank_unless_string, text)


def with_data(text: str, new: dict[str, Any]) -> str | None:
    """Return `text` edited so that it holds `new`, or None if the result does not read back so."""
    if not without_comments(text).strip():
        text = text.rstrip() + ("\n" if text.strip() else "") + "{}\n"
    # Each edit moves the text after it, so the next is worked out afresh.
    seen = set()
    while text not in seen:
        seen.add(text)
        editor = _Editor(text)
        if json.loads(editor.plain) == new:
            return text
        text = editor.with_one_edit(editor.skip_spaces(0), new)
    return None


class _Editor:
    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = without_comments(text)
        indent = re.search(r'(?m)^[ \t]+(?=")', self.plain)
        self._indent = indent[0] if indent else _DEFAULT_INDENT

    def with_one_edit(self, start: int, new: Any) -> str:
        """Return the text with the value at `start` one step closer to `new`."""
        old, end = json.JSONDecoder().raw_decode(self.plain, start)
        if type(old) is not type(new) or not isinstance(old, dict | list):
            return self.text[:start] + self._written(new, self._margin(start)) + self.text[end:]
        members = self._members(start)
        if isinstance(old, list) and len(old) > len(new):
            # The first item that differs is the one to go, unless an edit has left it in `new`.
            gone = next((member for member in members if old[member.key] not in new), members[-1])
            return self._without(members, gone)
        # Of two pairs with one key, the last counts.
        for member in reversed(members):
            if isinstance(old, dict) and member.key not in new:
                return self._without(members, member)
            if old[member.key] != new[member.key]:
                return self.with_one_edit(member.value_start, new[member.key])
        if isinstance(old, list):
            return self._with_added(start, end, members, "", new[len(old)])
        key = next(key for key in new if key not in old)
        return self._with_added(
            start, end, members, f"{json.dumps(key, ensure_ascii=False)}: ", new[key]
        )

    def _with_added(
        self, start: int, end: int, members: list[_Member], label: str, value: Any
    ) -> str:
        """Return the text with a last member added to the object or list from `start` to `end`."""
        closer = end - 1
        outer_margin = self._margin(start)
        margin = outer_margin + self._indent
        if members and "\n" in self.plain[start : members[0].start]:
            margin = self._margin(members[0].start)
        # It goes below any comments that follow the last member.
        head = self.text[:closer].rstrip()
        gap = self.text[len(head) : closer]
        if members and "\n" not in self.text[start:closer]:
            added = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            added = f"\n{margin}{label}{self._written(value, margin)}"
            if "\n" not in gap:
                gap = f"\n{outer_margin}"
        if members and self._comma_after(members[-1].end) is None:
            head = head[: members[-1].end] + "," + head[members[-1].end :]
        elif members:
            added += ","
        return head + added + gap + self.text[closer:]

    def _without(self, members: list[_Member], gone: _Member) -> str:
        """Return the text without a member and one comma. The comments around it stay."""
        text = self.text
        comma = self._comma_after(gone.end)
        if comma is None and len(members) > 1:
            comma = self._comma_after(members[-2].end)
        start, end = len(text[: gone.start].rstrip()), gone.end
        if "//" in text[text.rfind("\n", 0, start) + 1 : start] and not re.match(
            r"[ \t,]*\n", text[end:]
        ):
            # What follows would become part of that comment.
            start = gone.start
        cuts = [(start, end)]
        if comma is not None:
            cuts.append((comma, comma + 1))
        for cut_start, cut_end in sorted(cuts, reverse=True):
            text = text[:cut_start] + text[cut_end:]
        if len(members) == 1 and text[start - 1] in "{[" and text[start:].lstrip()[0] in "}]":
            return text[:start] + text[start:].lstrip()
        return text

    def _members(self, start: int) -> list[_Member]:
        """List the members of the object or list at `start`."""
        decode = json.JSONDecoder().raw_decode
        members: list[_Member] = []
        position = self.skip_spaces(start + 1)
        while self.plain[position] not in "}]":
            key, value_start = len(members), position
            if self.plain[start] == "{":
                key, key_end = decode(self.plain, position)
                value_start = self.skip_spaces(key_end, also=":")
            _, end = decode(self.plain, value_start)
            members.append(_Member(key, position, value_start, end))
            position = self.skip_spaces(end, also=",")
        return members

    def skip_spaces(self, position: int, also: str = "") -> int:
        while self.plain[position].isspace() or self.plain[position] in also:
            position += 1
        return position

    def _comma_after(self, position: int) -> int | None:
        """Return where the comma after a value stands, be it a trailing one, or None."""
        match = re.compile(rf"(?:\s|{_COMMENT})*+,").match(self.text, position)
        return match.end() - 1 if match else None

    def _margin(self, position: int) -> str:
        """Return the indentation of the line that holds `position`."""
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip())]

    def _written(self, value: Any, margin: str) -> str:
        written = json.dumps(value, indent=self._indent, ensure_ascii=False)
        return written.replace("\n", f"\n{margin}")
