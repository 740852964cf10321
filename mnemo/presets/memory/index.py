"""Taking a memory's lines out of `MEMORY.md`, and putting them back where they were."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from mnemo.extract.formats.obsidian.attachment import load_object
from mnemo.model import paths
from mnemo.model.errors import MnemoError, UnreadableError
from mnemo.presets.upkeep.plan import Plan

INDEX, ARCHIVE = "MEMORY.md", "archive"
_SHELF, _VERSION = f"{ARCHIVE}/index.json", 1
_LINK = r"\[[^\[\]]*\]\(<?([^)#>]+\.md)|\[\[([^\]|#]+)"
_FILE_NAME = r"([\w./%-]+\.md)\b"
_ITEM = r"\A\s*(?:(?:[-*+]|[0-9]+[.)]) |\|)"


class _Line(NamedTuple):
    text: str
    # The archived memory that it belongs to, or empty if it is in the file.
    owner: str = ""


def _subject(line: str) -> str:
    """The memory whose entry this is: the one that opens the line, or a list item's only one."""
    found = list(re.finditer(_LINK, line)) or list(re.finditer(_FILE_NAME, line))
    named = [paths.name(unquote(each[each.lastindex or 0])).removesuffix(".md") for each in found]
    if not named:
        return ""
    before = re.sub(_ITEM, "", line[: found[0].start()], count=1)
    # A short label may stand first, as in `- Glazes: [notes](glaze.md)`.
    opens = re.fullmatch(r"\W*|[^.;]{,40}[:|—–-]\W*", before)
    return named[0] if opens or (re.match(_ITEM, line) and len(set(named)) == 1) else ""


class MemoryIndex:
    """The file, with the archived lines in their places. Each of those is kept on a shelf, with
    the line that it follows, so that memories can come back in any order."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.path, self._shelf = paths.child(plan.folder, INDEX), paths.child(plan.folder, _SHELF)
        self._lines = [_Line(text) for text in (plan.text(self.path) or "").split("\n")]
        shelf = self._read_shelf()
        self.tiers: dict[str, str] = shelf["tiers"]
        for each in shelf["lines"]:
            line = _Line(each["text"], each["memory"])
            self._lines.insert(self._position(each["after"], each["nth"], each["gap"]), line)

    def _read_shelf(self) -> dict[str, Any]:
        text = self._plan.text(self._shelf)
        try:
            shelf = (
                load_object(text.encode())
                if text
                else {"version": _VERSION, "tiers": {}, "lines": []}
            )
            if shelf.get("version") != _VERSION:
                raise UnreadableError(f"`version` is not {_VERSION}")
            shape = {"memory": str, "text": str, "after": str, "nth": int, "gap": int}
            lines = shelf.get("lines")
            if not isinstance(shelf.get("tiers"), dict) or not isinstance(lines, list):
                raise UnreadableError("it must have `tiers` and `lines`")
            if not all(
                isinstance(each, dict) and all(type(each.get(k)) is t for k, t in shape.items())
                for each in lines
            ):
                raise UnreadableError(f"each of `lines` must have {', '.join(shape)}")
        except UnreadableError as error:
            raise MnemoError(
                f"{self._plan.show(self._shelf)}: {error}", "repair it, or restore it"
            ) from None
        return shelf

    def _position(self, after: str, nth: int, gap: int) -> int:
        """Where its neighbour has been reworded or removed since, a line goes to the end."""
        lines = self._lines
        found = (
            [index + 1 for index, line in enumerate(lines) if line.text == after] if after else [0]
        )
        if not found:
            return len(lines) - (lines[-1].text == "")
        at = found[min(nth, len(found) - 1)]
        while gap > 0 and at < len(lines) - 1 and not lines[at].text.strip():
            at, gap = at + 1, gap - 1
        return at

    def shelve(self, name: str) -> None:
        """Its entries go, with the lines indented under them. Prose that names it stays."""
        indent = None
        for index, line in enumerate(self._lines):
            depth, named = len(line.text) - len(line.text.lstrip()), _subject(line.text)
            continues = indent is not None and line.text.strip() and depth > indent and not named
            if not line.owner and (named == name or continues):
                self._lines[index] = line._replace(owner=name)
            indent = indent if continues else depth if named == name else None

    def restore(self, name: str) -> None:
        self._lines = [_Line(line.text) if line.owner == name else line for line in self._lines]

    def save(self, relinked: Callable[[str], str]) -> None:
        """The other memories that a line mentions may have moved, now or while it was shelved."""
        self._lines = [each if each.owner else _Line(relinked(each.text)) for each in self._lines]
        text = "\n".join(line.text for line in self._lines if not line.owner)
        if text or self._plan.text(self.path) is not None:
            self._plan.write(self.path, text)
        if self.tiers or self._plan.text(self._shelf) is not None:
            shelf = {"version": _VERSION, "tiers": self.tiers, "lines": list(self._shelved())}
            self._plan.write(self._shelf, json.dumps(shelf, indent=2, ensure_ascii=False) + "\n")

    def _shelved(self) -> Iterator[dict[str, Any]]:
        seen, after, gap = Counter[str](), "", 0
        for text, owner in self._lines:
            if owner:
                yield {
                    "memory": owner,
                    "text": text,
                    "after": after,
                    "nth": max(0, seen[after] - 1),
                    "gap": gap,
                }
            seen.update([text] if text.strip() else [])
            after, gap = (text, 0) if text.strip() else (after, gap + 1)
