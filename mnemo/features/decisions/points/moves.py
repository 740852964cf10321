"""What a change made of each point of a record."""

import re
from collections.abc import Mapping

from mnemo.core.index.change import Change
from mnemo.core.index.unedited import without_targets
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.text import line_end
from mnemo.features.decisions.points.points import Form, Point, points_of
from mnemo.prose.pairing import Traits, pair_sections

# Short words are in every text, and digits change when points are renumbered. Chinese and
# Japanese put no spaces between words.
_WORD = r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{3,}"
_COMMON_WORDS = frozenset(b"the and for with that this are not each from its use decision".split())
# A shorter text, such as `TBD`, identifies nothing.
_MIN_WORDS = 2
# A point that keeps its number is the same one if it keeps this share of its words.
_REWORDED_SHARE = 0.3


def point_moves(change: Change, old_path: str) -> Mapping[str, str]:
    """Map the name of each point that outlives the change to its new name.

    A point is followed to another number only if it kept its title or its text.
    """
    new_path = change.new_path(old_path)
    old = points_of(change.before, old_path).points
    new = points_of(change.after, new_path).points
    was, now = _traits(change.before, old_path), _traits(change.after, new_path)
    pairs = pair_sections(was, now)
    for old_index, point in enumerate(old):
        if old_index in pairs:
            continue
        taken = set(pairs.values())
        free = [
            index
            for index, other in enumerate(new)
            if index not in taken and other.number == point.number
        ]
        # The same label goes first, and then the same number in another style.
        for new_index in sorted(free, key=lambda index: new[index].name != point.name):
            if _is_reworded(was[old_index], now[new_index]):
                pairs[old_index] = new_index
                break
    moves = {}
    for old_index, new_index in pairs.items():
        was_struck = _is_struck_out(change.before.text(old_path), old[old_index])
        if was_struck or not _is_struck_out(change.after.text(new_path), new[new_index]):
            moves[old[old_index].name] = new[new_index].name
    return moves


def _is_struck_out(text: bytes, point: Point) -> bool:
    """Tell whether most of a point's first line is struck through, which withdraws it."""
    line = text[point.start : line_end(text, point.start)]
    return len(re.sub(rb"~~.+?(?:~~|$)", b"", line)) * 2 < len(line)


def _traits(workspace: Workspace, path: str) -> list[Traits]:
    """Return what identifies each point of a record, apart from its number."""
    text = workspace.text(path)
    traits = []
    for point in points_of(workspace, path).points:
        start = line_end(text, point.start) if point.form == Form.HEADING else point.start
        body = _words(without_targets(text[start : point.until]).decode(errors="ignore"))
        if len(body) < _MIN_WORDS:
            body = ()
        title = b" ".join(_words(point.title)).decode()
        traits.append(
            Traits(
                title_and_body=(point.word, point.form, title, body) if title else (),
                body=body,
                title=title,
                parent_and_title=(point.word, point.form, point.topics, title) if title else (),
            )
        )
    return traits


def _words(text: str) -> tuple[bytes, ...]:
    words = (word.encode() for word in re.findall(_WORD, text.casefold()))
    return tuple(word for word in words if word not in _COMMON_WORDS)


def _is_reworded(was: Traits, now: Traits) -> bool:
    old, new = ({*traits.body, *traits.title.encode().split()} for traits in (was, now))
    return len(old & new) >= min(len(old), len(new)) * _REWORDED_SHARE
