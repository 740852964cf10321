"""Keeping text from the repository inert, and its credentials hidden.

Every output passes through `printable` or `encodable`, so no command masks for itself.
"""

import re

from mnemo.core.model.secrets import redacted

# Control codes, line and paragraph separators, direction overrides, and the stand-ins for bytes
# of a file name that are not UTF-8.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_SURROGATE = "[\ud800-\udfff]"
_SPELLINGS = {"\n": "\\n", "\r": "\\r", "\t": " "}


def printable(text: str) -> str:
    """Return `text` safe for a terminal: secrets masked, control codes and newlines escaped."""
    text = redacted(text)
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, _escape, text)


def log_line(line: str) -> str:
    """Escape a line so that no CI runner takes it for a command.

    GitHub obeys a line that starts with `::`, and runners obey `##[` or `##vso[` anywhere.
    """
    if "::" not in line and "##" not in line:
        return line
    line = re.sub(r"^(\s*):(?=:)", r"\1\\x3a", line)
    return re.sub(r"##(?=(?:vso)?\[)", r"#\\x23", line)


def safe_mid_line(text: str) -> str:
    """Escape `text` for terminals and CI logs, to be printed after other text on its line.

    GitHub obeys `::` only at a line's start, so a dummy prefix keeps a leading `::` unescaped.
    """
    dummy_prefix = "> "
    return log_line(dummy_prefix + printable(text)).removeprefix(dummy_prefix)


def encodable(text: str) -> str:
    """Return `text` with secrets masked, and a file name's non-UTF-8 bytes escaped as `\\xff`."""
    text = redacted(text)
    if text.isascii():
        return text
    return re.sub(_SURROGATE, _escape, text)


def _escape(match: re.Match[str]) -> str:
    """Spell the matched character with a backslash, as Python source would. A tab is a space."""
    character = match[0]
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:
        # Python's `surrogateescape` made this from a byte that is not UTF-8, so show that byte.
        code -= 0xDC00
    if code < 0x100:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}"
