"""Any text as one line of Markdown that shows it, and back. Code spans are kept as they are."""

import re

_EMPTY = "<!---->"
_UNPRINTABLE = "\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff"
# Most text needs no escape, `snake_case` included.
_ORDINARY = r"[A-Za-z0-9 .,;:!?'\"()/=+%@{}-]*+"
_PLAIN = re.compile(
    rf"[A-Za-z]{_ORDINARY}(?:(?<=[A-Za-z0-9])_(?=[A-Za-z0-9]){_ORDINARY})*+(?<=[A-Za-z0-9.!?)])"
)
_SPECIAL = (
    rf"(?<!`)`[^`{_UNPRINTABLE}]+`(?!`)|[{_UNPRINTABLE}]|\A\s|\s\Z|[\\`*\[\]<&~$#|]"
    r"|(?<![^\W_])_|_(?![^\W_])|\A[-+=>]|(?<=[0-9])[.)](?=\s|\Z)"
)
_ESCAPED = r"`[^`]+`|\\(.)|&#([0-9]{1,7});|<br>"


def escape(text: str, separator: str = "") -> str:
    """`separator` is a character that must not appear bare, not even in a code span."""
    if _PLAIN.fullmatch(text) and not (separator and separator in text):
        return text

    def replace(match: re.Match[str]) -> str:
        found = match[0]
        if len(found) > 1:
            return escape_span(found)
        if found == "\n":
            return "<br>"
        if found in ".)" and not text[max(0, match.start() - 10) : match.start()].isdigit():
            return found
        is_punctuation = "!" <= found <= "~"
        return "\\" + found if is_punctuation and found != separator else f"&#{ord(found)};"

    def escape_span(span: str) -> str:
        if separator and separator in span:
            return "".join(c if c.isalnum() else f"&#{ord(c)};" for c in span)
        return span

    pattern = f"{_SPECIAL}|{re.escape(separator)}" if separator else _SPECIAL
    return re.sub(pattern, replace, text) or _EMPTY


def unescape(line: str) -> str:
    if line == _EMPTY:
        return ""
    if "\\" not in line and "&" not in line and "<" not in line:
        return line
    return re.sub(_ESCAPED, _restore, line)


def _restore(match: re.Match[str]) -> str:
    if match[2]:
        return chr(min(int(match[2]), 0x10FFFF))
    return match[1] or ("\n" if match[0] == "<br>" else match[0])


def is_printable(text: str) -> bool:
    """Whether `text` survives in a fenced block."""
    return not re.search(f"(?![\n\t])[{_UNPRINTABLE}]", text)
