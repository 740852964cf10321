"""Mentions of a file's lines, as `gate.rs:30` and `gate.rs#L30-L34`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, LINES, PATH, Reach, Ref, Resolution, Target
from mnemo.core.model.text import text_or_empty
from mnemo.core.model.wording import closest
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Cited, Drift, resolve
from mnemo.core.snapshot.search import when_written
from mnemo.features.mentions.drift import Mention, unedited_mentions
from mnemo.features.mentions.scanning.files import numbered


class LineNumbers(Mention):
    def find_drift(self, change: Change) -> Iterable[Drift]:
        return _drifted(change)

    def leans_on_neighbour(self, ref: Ref) -> bool:
        return True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        file = resolve(workspace, path, ref._replace(kind=PATH, text=ref.qualifier))
        if len(file.found) != 1:
            return FOREIGN
        return Resolution(Reach.FOUND, (file.found[0]._replace(name=ref.text),))

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return ref.qualifier + ("#" if ref.text[0] == "L" else ":") + ref.text

    def renamed(self, change: Change, target: Target) -> str:
        """Empty if the first or the last of the lines is gone."""
        was, now = change.before.text(target.path), change.after.text(change.new_path(target.path))
        moves, numbers = line_moves(was, now), _numbers(target.name)
        if was == now or numbers[-1] > was.count(b"\n") + 1:
            return target.name
        if not all(number in moves for number in numbers):
            return ""
        return re.sub(r"[0-9]+", lambda number: str(moves[int(number[0])]), target.name)

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        if target.name:
            yield cited.ref._replace(text=target.name)


@lru_cache(maxsize=8)
def line_moves(old: bytes, new: bytes) -> dict[int, int]:
    """By number, where each line went that is still there, or only touched up."""
    from rapidfuzz.distance import Indel

    was, now = ([line.strip() for line in text.decode().split("\n")] for text in (old, new))
    moves, old_end, new_end = dict[int, int](), 0, 0
    for block in Indel.editops(was, now).as_matching_blocks():
        edited = range(old_end, block.a), range(new_end, block.b)
        if len(edited[0]) == len(edited[1]):
            pairs = zip(*edited, strict=True)
            moves |= {a + 1: b + 1 for a, b in pairs if closest(was[a], [now[b]], 0.5) is not None}
        moves |= {block.a + step + 1: block.b + step + 1 for step in range(block.size)}
        old_end, new_end = block.a + block.size, block.b + block.size
    return moves


def _drifted(change: Change) -> Iterator[Drift]:
    edited = filter(change.before.snapshot.is_file, change.paths)
    words = {
        numbered(paths.word_of(each)) for path in edited for each in (path, change.new_path(path))
    }

    def is_concerned(ref: Ref) -> bool:
        return numbered(paths.word_of(ref.qualifier)) in words

    for path, ref in unedited_mentions(change, words, LINES, is_concerned):
        followed = follow(change, path, ref)
        if followed and followed.meant and followed.meant.name != ref.text:
            was = followed.was.targets[0]
            if _was_right(change, path, ref, was):
                yield Drift(path, ref, was, followed.meant, followed.repair, followed.splices)


def _numbers(written: str) -> list[int]:
    return [int(each) for each in re.findall(r"[0-9]+", written)]


def _was_right(change: Change, path: str, ref: Ref, was: Target) -> bool:
    """Numbers that had drifted since they were written are not this change's doing."""
    source, numbers = change.before.text(was.path), _numbers(was.name)
    if not re.search(rb"\w", b"".join(source.split(b"\n")[numbers[0] - 1 : numbers[-1]])):
        return False
    written = paths.name(LineNumbers().subject(change.before, ref))
    then = when_written(change.before.snapshot, change.old_path(path), written)
    if then is None or not then.is_file(was.path):
        return then is None
    moves = line_moves(text_or_empty(then.read(was.path)), source)
    return all(moves.get(number) == number for number in numbers)
