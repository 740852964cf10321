"""Taking a memory's lines out of `MEMORY.md`, and putting them back where they were."""

import json
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from typing import Any, NamedTuple

from mnemo.extract.formats.obsidian.attachment import load_object
from mnemo.model import paths
from mnemo.model.errors import MnemoError, UnreadableError
from mnemo.presets.memory import entries
from mnemo.presets.upkeep.plan import Plan

INDEX, ARCHIVE = "MEMORY.md", "archive"
_SHELF, _VERSION = f"{ARCHIVE}/index.json", 1
_HEADING = re.compile(r"#{1,6} ")


class _Line(NamedTuple):
    text: str
    # The archived memories that it belongs to.
    owners: tuple[str, ...] = ()

    @property
    def shown(self) -> str | None:
        """What the file has of it."""
        return entries.without(self.text, self.owners) if self.owners else self.text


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
            self._put_back(each)

    def _put_back(self, shelved: dict[str, Any]) -> None:
        line = _Line(shelved["text"], (shelved["memory"], *shelved.get("others", ())))
        if line.shown is None:
            self._lines.insert(self._position(shelved), line)
        elif _Line(line.shown) in self._lines:
            self._lines[self._lines.index(_Line(line.shown))] = line
        else:
            # Somebody has reworded the rest of the line, so each entry gets a line of its own.
            at = self._position(shelved | {"after": line.shown, "gap": 0})
            own = (part for part in entries.parts(line.text) if part.name in line.owners)
            self._lines[at:at] = (_Line(f"- {part.text}", (part.name,)) for part in own)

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
            if not all(isinstance(each.get("others", []), list) for each in lines):
                raise UnreadableError("`others` must be a list")
        except UnreadableError as error:
            raise MnemoError(
                f"{self._plan.show(self._shelf)}: {error}", "repair it, or restore it"
            ) from None
        return shelf

    def _position(self, shelved: dict[str, Any]) -> int:
        after, gap, lines = shelved["after"], shelved["gap"], self._lines
        found = [at + 1 for at, line in enumerate(lines) if line.text == after] if after else [0]
        if not found:
            return self._near(after, shelved.get("heading"))
        at = found[min(shelved["nth"], len(found) - 1)]
        while gap > 0 and at < len(lines) - 1 and not lines[at].text.strip():
            at, gap = at + 1, gap - 1
        return int(at)

    def _near(self, after: str, heading: str | None) -> int:
        """Its neighbour is reworded or gone: after that one's entry, or under its heading."""
        texts, neighbour = [line.text for line in self._lines], entries.subject(after)
        for at, text in enumerate(texts):
            if neighbour in entries.listed(text):
                below = range(at + 1, len(texts))
                return next((i for i in below if not texts[i][:1].isspace()), len(texts))
        start = texts.index(heading) + 1 if heading and heading in texts else len(texts)
        end = next((i for i in range(start, len(texts)) if _HEADING.match(texts[i])), len(texts))
        while end and not texts[end - 1].strip():
            end -= 1
        return end

    def shelve(self, name: str, live: Container[str]) -> None:
        """Its entries go, with the lines indented under them. Prose that names it stays."""
        indent = None
        for index, line in enumerate(self._lines):
            depth, listed = len(line.text) - len(line.text.lstrip()), entries.listed(line.text)
            if indent is not None and line.text.strip() and depth > indent and not listed:
                self._lines[index] = line._replace(owners=line.owners or (name,))
                continue
            indent = None
            if name in listed and line.shown is not None and not self._is_needed(index, live):
                self._lines[index] = line = line._replace(owners=(*line.owners, name))
                indent = depth if line.shown is None else None

    def _is_needed(self, index: int, live: Container[str]) -> bool:
        """Whether the line mentions a memory that no other line does, and cannot be split."""
        text = self._lines[index].text
        mentioned = {n for n in entries.names_in(text) if n in live} - set(entries.listed(text))
        if not mentioned:
            return False
        others = (line.shown or "" for at, line in enumerate(self._lines) if at != index)
        return not mentioned.issubset(name for line in others for name in entries.names_in(line))

    def restore(self, name: str) -> None:
        self._lines = [
            line._replace(owners=tuple(each for each in line.owners if each != name))
            for line in self._lines
        ]

    def save(self, relinked: Callable[[str], str]) -> None:
        """The other memories that a line mentions may have moved, now or while it was shelved."""
        self._lines = [
            line if line.shown is None else line._replace(text=relinked(line.text))
            for line in self._lines
        ]
        text = "\n".join(shown for line in self._lines if (shown := line.shown) is not None)
        if text or self._plan.text(self.path) is not None:
            self._plan.write(self.path, text)
        if self.tiers or self._plan.text(self._shelf) is not None:
            shelf = {"version": _VERSION, "tiers": self.tiers, "lines": list(self._shelved())}
            self._plan.write(self._shelf, json.dumps(shelf, indent=2, ensure_ascii=False) + "\n")

    def _shelved(self) -> Iterator[dict[str, Any]]:
        seen, after, gap, heading = Counter[str](), "", 0, ""
        for text, owners in self._lines:
            if owners:
                place = {"after": after, "nth": max(0, seen[after] - 1), "gap": gap}
                others = {"others": owners[1:]} if owners[1:] else {}
                yield {"memory": owners[0], **others, "text": text, **place, "heading": heading}
            if text.strip():
                seen[text] += 1
                after, gap = text, 0
            else:
                gap += 1
            if _HEADING.match(text):
                heading = text
