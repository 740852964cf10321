"""Taking a memory's lines out of `MEMORY.md`, and putting them back where they were.

The lines of archived memories wait on the shelf, `archive/index.json`. Each is kept with the line
that it follows, so that memories can come back in any order.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from typing import Any, NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.features.vault.attachment import load_object
from mnemo.features.vault.presets.memory import entries
from mnemo.features.vault.upkeep.plan import Plan

INDEX = "MEMORY.md"
ARCHIVE = "archive"
_SHELF = f"{ARCHIVE}/index.json"
_SHELF_VERSION = 1
# What each of the shelf's `lines` has. It may also have `others` and `heading`.
_SHELVED_LINE_TYPES = {
    "memory": str,  # The archived memory that it belongs to; `others` lists any more.
    "text": str,
    "after": str,  # The last line with text above it, or "" at the top of the file.
    "nth": int,  # Which of the lines with that text, counted from 0.
    "gap": int,  # How many blank lines lie between the two.
}
_HEADING = re.compile(r"#{1,6} ")


class _Line(NamedTuple):
    text: str
    # The names of the archived memory files whose entries are on this line.
    owners: tuple[str, ...] = ()

    @property
    def shown(self) -> str | None:
        """The line without the entries of archived files, or None if nothing of it remains."""
        if not self.owners:
            return self.text
        return entries.without(self.text, self.owners)


class MemoryIndex:
    """The lines of `MEMORY.md`, with the shelved lines in their places among them."""

    def __init__(self, plan: Plan) -> None:
        """Read `MEMORY.md`, and the "shelf" of lines taken out of it, `archive/index.json`.

        The shelved lines belong to archived files. They are put back here, marked as hidden, so
        that all lines keep their order and restoring a file only has to unmark its own.
        """
        self._plan = plan
        self.path = paths.child(plan.folder, INDEX)
        self._shelf_path = paths.child(plan.folder, _SHELF)
        index_text = plan.text(self.path) or ""
        self._lines = [_Line(text) for text in index_text.split("\n")]
        shelf = self._read_shelf()
        # By archived file, the `tier` to restore it with: `evergreen` or `active`.
        self.tiers: dict[str, str] = shelf["tiers"]
        for shelved in shelf["lines"]:
            self._put_back(shelved)

    def _read_shelf(self) -> dict[str, Any]:
        """Read `archive/index.json`, which keeps the archived files' tiers and `MEMORY.md` lines.

        A missing file gives empty tables, and a malformed one is an error.
        """
        text = self._plan.text(self._shelf_path)
        if not text:
            return {"version": _SHELF_VERSION, "tiers": {}, "lines": []}
        try:
            shelf = load_object(text.encode())
            _check_shelf(shelf)
        except UnreadableError as error:
            message = f"{self._plan.show(self._shelf_path)}: {error}"
            raise MnemoError(message, "repair it, or restore it") from None
        return shelf

    def _put_back(self, shelved: dict[str, Any]) -> None:
        """Insert a line saved in `archive/index.json` at its old place among `MEMORY.md`'s lines.

        It stays marked with the archived files that own it, so it is written out only once they are
        restored. One line may hold several entries, as in `- [A](a.md) · [B](b.md)`.
        """
        owners = (shelved["memory"], *shelved.get("others", ()))
        line = _Line(shelved["text"], owners)
        # The whole line had been taken out.
        if line.shown is None:
            self._lines.insert(self._position(shelved), line)
            return
        # Only some entries had been taken out, so the full line replaces the rest of it.
        remainder = _Line(line.shown)
        if remainder in self._lines:
            self._lines[self._lines.index(remainder)] = line
            return
        # Somebody has reworded the rest, so each archived entry gets a line of its own.
        own_lines = []
        for part in entries.parts(line.text):
            if part.name in owners:
                own_lines.append(_Line(f"- {part.text}", (part.name,)))
        position = self._position(shelved | {"after": remainder.text, "gap": 0})
        self._lines[position:position] = own_lines

    def _position(self, shelved: dict[str, Any]) -> int:
        """Return the index at which a line that was taken out of `MEMORY.md` goes back in.

        `shelved` has the text of the line that was above it (`after`, empty at the top of the
        file), which occurrence of that text it was (`nth`), and the blank lines between them
        (`gap`).
        """
        neighbour = shelved["after"]
        if neighbour:
            candidate_positions = [
                at + 1 for at, line in enumerate(self._lines) if line.text == neighbour
            ]
        else:
            candidate_positions = [0]
        if not candidate_positions:
            return self._fallback_position(neighbour, shelved.get("heading"))
        occurrence: int = min(shelved["nth"], len(candidate_positions) - 1)
        position = candidate_positions[occurrence]
        for _ in range(shelved["gap"]):
            # The last line is the empty one after the file's final line break.
            if position >= len(self._lines) - 1 or self._lines[position].text.strip():
                break
            position += 1
        return position

    def _fallback_position(self, lost_line: str, heading: str | None) -> int:
        """Return where a line goes back into `MEMORY.md` if `lost_line`, once above it, is gone.

        That is after the present entry for the file that `lost_line` listed, or else at the end of
        the section under `heading`, or else at the end of the file.
        """
        texts = [line.text for line in self._lines]
        neighbour = entries.subject(lost_line)
        for position, text in enumerate(texts):
            if neighbour in entries.listed(text):
                return _end_of_item(texts, position)
        end = len(texts)
        if heading and heading in texts:
            end = _end_of_section(texts, texts.index(heading))
        while end and not texts[end - 1].strip():
            end -= 1
        return end

    def shelve(self, name: str, live: Container[str]) -> None:
        """Mark the file `name`'s entries, and their indented lines, for removal from `MEMORY.md`.

        Prose that merely mentions the file stays. So does an entry that holds the only mention of
        another file in `live`, the files that are not archived.
        """
        # The indentation of the entry just shelved, for as long as lines continue it.
        entry_indent = None
        for position, line in enumerate(self._lines):
            indent = len(line.text) - len(line.text.lstrip())
            listed = entries.listed(line.text)
            is_under_entry = entry_indent is not None and indent > entry_indent
            if is_under_entry and line.text.strip() and not listed:
                if not line.owners:
                    self._lines[position] = _Line(line.text, (name,))
                continue
            entry_indent = None
            if (
                name in listed
                and line.shown is not None
                and not self._has_only_mention_of_live_file(position, live)
            ):
                shelved = _Line(line.text, (*line.owners, name))
                self._lines[position] = shelved
                # The indented lines go too only if no other file's entry stays on this line.
                if shelved.shown is None:
                    entry_indent = indent

    def _has_only_mention_of_live_file(self, position: int, live: Container[str]) -> bool:
        """Tell whether a line of `MEMORY.md` holds the only mention of a file that is not archived.

        Removing the line would leave that file unreachable. The files that the line is an entry for
        do not count, since their entries are handled one by one.
        """
        text = self._lines[position].text
        only_here = {name for name in entries.names_in(text) if name in live}
        only_here -= set(entries.listed(text))
        for other_position, line in enumerate(self._lines):
            if not only_here:
                break
            if other_position != position:
                only_here -= set(entries.names_in(line.shown or ""))
        return bool(only_here)

    def restore(self, name: str) -> None:
        """Mark the file `name`'s lines as not archived, so that `save` puts them in `MEMORY.md`."""
        for position, line in enumerate(self._lines):
            other_owners = tuple(owner for owner in line.owners if owner != name)
            self._lines[position] = _Line(line.text, other_owners)

    def save(self, relinked: Callable[[str], str]) -> None:
        """Plan to write `MEMORY.md`, and the archived files' lines to `archive/index.json`.

        `relinked` corrects the links of one line. Every visible line gets it, since a file that the
        line mentions may have moved, now or while the line was archived.
        """
        shown_lines = []
        for position, line in enumerate(self._lines):
            if line.shown is None:
                continue
            corrected = _Line(relinked(line.text), line.owners)
            self._lines[position] = corrected
            if corrected.shown is not None:
                shown_lines.append(corrected.shown)
        text = "\n".join(shown_lines)
        if text or self._plan.text(self.path) is not None:
            self._plan.write(self.path, text)

        if self.tiers or self._plan.text(self._shelf_path) is not None:
            lines = list(self._shelved_lines())
            shelf = {"version": _SHELF_VERSION, "tiers": self.tiers, "lines": lines}
            shelf_text = json.dumps(shelf, indent=2, ensure_ascii=False) + "\n"
            self._plan.write(self._shelf_path, shelf_text)

    def _shelved_lines(self) -> Iterator[dict[str, Any]]:
        """Yield the JSON record of each line that is taken out of `MEMORY.md` for an archived file.

        It has what is needed to put the line back: the nearest text above it (`after`), which
        occurrence of that text it is (`nth`), the blank lines between (`gap`), and its `heading`.
        """
        times_seen: Counter[str] = Counter()
        previous_text = ""
        blank_lines = 0
        heading = ""
        for text, owners in self._lines:
            if owners:
                first_owner, *other_owners = owners
                shelved: dict[str, Any] = {"memory": first_owner}
                if other_owners:
                    shelved["others"] = other_owners
                shelved["text"] = text
                shelved["after"] = previous_text
                shelved["nth"] = max(0, times_seen[previous_text] - 1)
                shelved["gap"] = blank_lines
                shelved["heading"] = heading
                yield shelved
            if text.strip():
                times_seen[text] += 1
                previous_text = text
                blank_lines = 0
            else:
                blank_lines += 1
            if _HEADING.match(text):
                heading = text


def _check_shelf(shelf: dict[str, Any]) -> None:
    """Raise `UnreadableError` unless `archive/index.json` has the expected version and shape."""
    if shelf.get("version") != _SHELF_VERSION:
        raise UnreadableError(f"`version` is not {_SHELF_VERSION}")
    lines = shelf.get("lines")
    if not isinstance(shelf.get("tiers"), dict) or not isinstance(lines, list):
        raise UnreadableError("it must have `tiers` and `lines`")
    if not all(map(_is_shelved_line, lines)):
        raise UnreadableError(f"each of `lines` must have {', '.join(_SHELVED_LINE_TYPES)}")
    for line in lines:
        if not isinstance(line.get("others", []), list):
            raise UnreadableError("`others` must be a list")


def _is_shelved_line(value: object) -> bool:
    """Tell whether an item of `lines` in `archive/index.json` has each field, of the right type."""
    if not isinstance(value, dict):
        return False
    # `isinstance` would accept `true` as an integer.
    return all(type(value.get(key)) is wanted for key, wanted in _SHELVED_LINE_TYPES.items())


def _end_of_item(texts: list[str], item: int) -> int:
    """Return the index after the line at `item` and the indented lines that continue it."""
    end = item + 1
    while end < len(texts) and texts[end][:1].isspace():
        end += 1
    return end


def _end_of_section(texts: list[str], heading: int) -> int:
    """Return the index of the next heading after the one at `heading`, or else the line count."""
    end = heading + 1
    while end < len(texts) and not _HEADING.match(texts[end]):
        end += 1
    return end
