"""`mnemo: ignore RULE` directives."""

import re
from collections.abc import Iterator

from mnemo.core.model.facts import Waiver
from mnemo.core.model.text import line_end, line_start

MARKER = b"mnemo:"
# `mnemo: ignore broken-link, stale-path`. Only a word with a hyphen is taken for a further rule.
_DIRECTIVE = (
    rb"mnemo:\s*ignore\s+([a-z]+(?:-[a-z]+)*(?:(?:[ \t]*,[ \t]*|[ \t]+)[a-z]+(?:-[a-z]+)+)*)"
)
# In reStructuredText, a blank line must follow a comment.
_COMMENT_IN_RST = rb"[ \t]*\.\. .*\n(?:[ \t]*\n)*"


def read_waivers(utf8: bytes, start: int, end: int) -> Iterator[Waiver]:
    """Yield the waivers in the comment from `start` to `end`. Each covers its line and the next."""
    for match in re.compile(_DIRECTIVE).finditer(utf8, start, end):
        own_line = line_start(utf8, match.start())
        next_line = line_end(utf8, match.end()) + 1
        if spaced := re.compile(_COMMENT_IN_RST).match(utf8, own_line):
            next_line = spaced.end()
        next_line_end = line_end(utf8, next_line)
        for rule in re.split(r"[\s,]+", match[1].decode()):
            yield Waiver(rule, own_line, next_line_end)
