"""Mentions of a file's lines, as `gate.rs:30` and `gate.rs#L30-L34`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, LINES, PATH, Reach, Ref, Resolution, Target
from mnemo.core.model.similarity import TOUCHED_UP_LINE, closest, kept_runs
from mnemo.core.model.text import text_or_empty
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Cited, Drift, resolve
from mnemo.core.snapshot.search import tree_when_written
from mnemo.features.mentions.drift import Mention
from mnemo.features.mentions.scanning.words import with_line_suffix

_NUMBER = r"[0-9]+"


class LineMention(Mention):
    """Its text is the numbers, such as `30-34` or `L30`, and its qualifier the path before them."""

    name = LINES
    rule = "stale-line"
    complaint = "this line has the old number"
    # Lines that are worded alike may have traded their numbers in a repair.
    survives_rewording = False

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Find the file that `gate.rs:30` names. The line numbers themselves are not checked.

        Unless the path means exactly one file, the mention is ignored, as FOREIGN.
        """
        files = resolve(workspace, path, ref._replace(kind=PATH, text=ref.qualifier)).found
        if len(files) != 1:
            return FOREIGN
        return Resolution(Reach.FOUND, (Target(files[0].path, ref.text),))

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        """Give the mention as it is written: `gate.rs:30` or `gate.rs#L30`."""
        separator = "#" if ref.text.startswith("L") else ":"
        return ref.qualifier + separator + ref.text

    def find_drift(self, change: Change) -> Iterator[Drift]:
        """Yield the mentions such as `gate.rs:30` whose lines the change moved or rewrote.

        A mention that the change itself wrote or edited is taken to have the new numbers. One whose
        numbers were wrong already is not this change's fault. Both are skipped.
        """
        # The index lists the files that cite lines of `src/gate.rs` under the key `gate:`.
        words = set()
        for file in filter(change.before.snapshot.is_file, change.paths):
            words.add(_index_word(file))
            words.add(_index_word(change.new_path(file)))

        def names_changed_file(ref: Ref) -> bool:
            return _index_word(ref.qualifier) in words

        for path, ref in self.unedited_mentions(change, words, names_changed_file):
            followed = follow(change, path, ref)
            # `meant.name` holds the numbers that the lines have now.
            if followed is None or followed.meant is None or followed.meant.name == ref.text:
                continue
            was = followed.was.targets[0]
            if self._was_right_before_change(change, path, ref, was):
                yield Drift(path, ref, was, followed.meant, followed.repair, followed.splices)

    def _was_right_before_change(self, change: Change, path: str, ref: Ref, was: Target) -> bool:
        """Tell whether a mention's line numbers were still correct just before the change.

        The file is compared with the commit in which the mention was written. Numbers that were
        stale already are not this change's fault.
        """
        old_text, numbers = change.before.text(was.path), _numbers_in(was.name)
        named_lines = old_text.split(b"\n")[numbers[0] - 1 : numbers[-1]]
        # Nobody points to a blank line or a lone bracket.
        if not re.search(rb"\w", b"".join(named_lines)):
            return False
        written = paths.name(self.subject(change.before, ref))
        tree_then = tree_when_written(change.before.snapshot, change.old_path(path), written)
        if tree_then is None:
            return True
        if not tree_then.is_file(was.path):
            return False
        moves = _line_moves(text_or_empty(tree_then.read(was.path)), old_text)
        return all(moves.get(number) == number for number in numbers)

    def what_is_gone(self, change: Change, drift: Drift) -> Target:
        # One edit shifts many lines of a file, and is one finding.
        return Target(drift.was.path)

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        """Say, for a finding, where the mentioned lines moved to, or that they changed."""
        noun = "lines" if len(_numbers_in(drift.ref.text)) > 1 else "line"
        lines = f"{noun} {drift.ref.text} of `{change.after.show(gone.path)}`"
        if drift.now and drift.now.name:
            return f"{lines} moved to {drift.now.name}"
        return f"{lines} changed"

    def takes_file_from_neighbour(self, ref: Ref) -> bool:
        """Return True: the numbers follow a path, which may have to be repaired first."""
        return True

    def renamed(self, change: Change, target: Target) -> str:
        """Give the numbers that the lines have after the change: `30-34` may become `32-36`.

        Give an empty string if the first or the last of the lines is gone.
        """
        old_text = change.before.text(target.path)
        new_text = change.after.text(change.new_path(target.path))
        numbers = _numbers_in(target.name)
        old_line_count = old_text.count(b"\n") + 1
        if old_text == new_text or numbers[-1] > old_line_count:
            return target.name
        moves = _line_moves(old_text, new_text)
        if not all(number in moves for number in numbers):
            return ""
        return re.sub(_NUMBER, lambda number: str(moves[int(number[0])]), target.name)

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield the mention with the new line numbers, unless the lines are gone."""
        if target.name:
            yield cited.ref._replace(text=target.name)


def _index_word(path: str) -> str:
    """Give the index key of the files that cite lines of `path`: `gate:` for `src/gate.rs`."""
    return with_line_suffix(paths.index_word(path))


def _numbers_in(written: str) -> list[int]:
    return [int(digits) for digits in re.findall(_NUMBER, written)]


@lru_cache(maxsize=8)
def _line_moves(old_text: bytes, new_text: bytes) -> dict[int, int]:
    """Map the old number of each line that an edit kept, or changed slightly, to its new one."""
    old_lines = [line.strip() for line in old_text.decode().split("\n")]
    new_lines = [line.strip() for line in new_text.decode().split("\n")]
    moves = {}
    old_end = new_end = 0
    for run in kept_runs(old_lines, new_lines):
        old_gap, new_gap = range(old_end, run.old_start), range(new_end, run.new_start)
        # Between two unchanged runs, lines can be paired only if their count is the same.
        if len(old_gap) == len(new_gap):
            for old_index, new_index in zip(old_gap, new_gap, strict=True):
                if _is_touched_up(old_lines[old_index], new_lines[new_index]):
                    moves[old_index + 1] = new_index + 1
        for step in range(1, run.old_end - run.old_start + 1):
            moves[run.old_start + step] = run.new_start + step
        old_end, new_end = run.old_end, run.new_end
    return moves


def _is_touched_up(old_line: str, new_line: str) -> bool:
    return closest(old_line, [new_line], TOUCHED_UP_LINE) is not None
