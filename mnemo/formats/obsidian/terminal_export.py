"""Recognising an agent's session as its terminal showed it: `> a prompt`, then `⏺ a step`."""

from typing import NamedTuple

from mnemo.core.model.spans import Spans


class _Screen(NamedTuple):
    """How one agent draws a session."""

    # A text must hold one of these, since its other marks also serve as bullets and quotes.
    signs: tuple[bytes, ...]
    # What starts a line of the person's, and a step of the agent's.
    prompts: tuple[bytes, ...]
    steps: tuple[bytes, ...]


def _marks(*texts: str) -> tuple[bytes, ...]:
    return tuple(text.encode() for text in texts)


_SCREENS = (
    _Screen(_marks("⏺", "⎿", "Claude Code v"), _marks("> ", "❯"), _marks("⏺", "● ")),
    _Screen(_marks("\n  └ ", "OpenAI Codex (v"), _marks("› "), _marks("• ")),
)
# Output is indented under its step, and a banner or a table is drawn with lines.
_CONTINUATIONS = _marks(" ", "\t", "\u00a0", "⎿", "╭", "│", "╰", "─")
# Fewer than these are a quotation. One prompt may set off hours of steps.
_ANSWERS, _STEPS = 3, 12


def is_terminal_export(utf8: bytes, start: int = 0, code: Spans | None = None) -> bool:
    """Tell whether most of the text after `start` is an agent's session, and more than an excerpt.

    `code` has the spans of code blocks, where only a long session counts.
    """
    for screen in _SCREENS:
        if any(sign in utf8 for sign in screen.signs) and _fills(screen, utf8, start, code):
            return True
    return False


def _fills(screen: _Screen, utf8: bytes, start: int, code: Spans | None) -> bool:
    """Tell whether a text is mostly a session as this agent draws it."""
    steps = answers = session_bytes = other_bytes = 0
    # Each code block is a quotation of its own, so only the longest counts.
    steps_in_block = longest_block = 0
    person_spoke_last = is_in_session = False
    offset = start
    for line in utf8[start:].split(b"\n"):
        is_in_code = code is not None and offset in code
        if not is_in_code:
            steps_in_block = 0
        if line.startswith(screen.steps):
            if is_in_code:
                steps_in_block += 1
            else:
                steps += 1
            longest_block = max(longest_block, steps_in_block)
            if person_spoke_last and not is_in_code:
                answers += 1
            person_spoke_last, is_in_session = False, True
        elif line.startswith(screen.prompts):
            person_spoke_last = is_in_session = True
        elif line and not line.startswith(_CONTINUATIONS):
            is_in_session = False

        if is_in_session:
            session_bytes += len(line)
        else:
            other_bytes += len(line)
        offset += len(line) + 1
    is_long = answers >= _ANSWERS or steps + longest_block >= _STEPS
    return is_long and session_bytes > other_bytes
