"""Keeping text from the repository inert, and its credentials hidden.

Every output passes through `printable` or `encodable`, so no command masks for itself.
"""

import re

from mnemo.model.secrets import redacted

# Control codes, line and paragraph separators, direction overrides, and the stand-ins for bytes
# of a file name that are not UTF-8.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_SURROGATE = "[\ud800-\udfff]"
_NAMED = {"\n": "\\n", "\r": "\\r", "\t": " "}


def printable(text: str) -> str:
    """`text` on one line, with nothing that a terminal would act on."""
    text = redacted(text)
    return text if text.isprintable() else re.sub(_UNSAFE, _escape, text)


def log_line(line: str) -> str:
    """A line that a CI runner will not take for a command."""
    if "::" not in line and "##" not in line:
        return line
    line = re.sub(r"^(\s*):(?=:)", r"\1\\x3a", line)
    return re.sub(r"##(?=(?:vso)?\[)", r"#\\x23", line)


def encodable(text: str) -> str:
    """`text` with the undecodable bytes of a file name written out."""
    text = redacted(text)
    return text if text.isascii() else re.sub(_SURROGATE, _escape, text)


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return _NAMED.get(match[0]) or (f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}")
