"""Any text as one line of Markdown that shows it, and back. Code spans are kept as they are."""

import re
import sys

# An empty comment stands for an empty text, which would otherwise leave no trace.
_EMPTY = "<!---->"
_UNPRINTABLE = "\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff"
# Most text needs no escape, `snake_case` included.
_ORDINARY = r"[A-Za-z0-9 .,;:!?'\"()/=+%@{}-]*+"
_PLAIN = re.compile(
    rf"[A-Za-z]{_ORDINARY}(?:(?<=[A-Za-z0-9])_(?=[A-Za-z0-9]){_ORDINARY})*+(?<=[A-Za-z0-9.!?)])"
)
_SPECIAL = (
    # A whole code span. Every other match is one character.
    rf"(?<!`)`[^`{_UNPRINTABLE}]+`(?!`)"
    # What cannot be seen, or would be trimmed.
    rf"|[{_UNPRINTABLE}]|\A\s|\s\Z"
    # Inline markup, and any `_` that is not inside a word.
    r"|[\\`*\[\]<&~$#|]|(?<![^\W_])_|_(?![^\W_])"
    # What may start a block, such as `- ` or the dot of `1. `.
    r"|\A[-+=>]|(?<=[0-9])[.)](?=\s|\Z)"
)
# A code span, which stays as it is, or an escape: `\*`, `&#42;` or `<br>`.
_ESCAPED = r"`[^`]+`|\\(?P<character>.)|&#(?P<code_point>[0-9]{1,7});|<br>"
_MAX_LIST_NUMBER_DIGITS = 10


def escape(text: str, separator: str = "") -> str:
    """Return one line of Markdown that shows `text`, and that `unescape` turns back into it.

    `separator` is the character at which the parser will split the line, such as the comma of a
    list. It is escaped too, even in a code span.
    """
    if not text:
        return _EMPTY
    holds_separator = separator != "" and separator in text
    if _PLAIN.fullmatch(text) and not holds_separator:
        return text
    pattern = _SPECIAL
    if separator:
        pattern += f"|{re.escape(separator)}"
    return re.sub(pattern, lambda match: _escape_match(match, separator), text)


def _escape_match(match: re.Match[str], separator: str) -> str:
    """Return the escaped form of one special character, or of a whole code span.

    Punctuation gets a backslash. `separator` and all else become an entity such as `&#44;`, since
    the parser splits the line at `separator` before it unescapes.
    """
    special = match[0]
    is_code_span = len(special) > 1
    if is_code_span:
        return _escape_code_span(special, separator)
    if special == "\n":
        return "<br>"
    # These need an escape only where they would start a numbered list, as in `1. `.
    if special in ".)" and not _follows_list_number(match):
        return special
    is_ascii_punctuation = "!" <= special <= "~"
    if is_ascii_punctuation and special != separator:
        return "\\" + special
    return _entity(special)


def _follows_list_number(match: re.Match[str]) -> bool:
    """Tell whether only digits come just before the match, as in `1.` at the start of a text."""
    start = max(0, match.start() - _MAX_LIST_NUMBER_DIGITS)
    return match.string[start : match.start()].isdigit()


def _escape_code_span(span: str, separator: str) -> str:
    """Return a code span as it is, unless it holds `separator`, at which the line will be split.

    Escapes do not work inside a span, so its backticks and other signs then become entities.
    """
    if not separator or separator not in span:
        return span
    pieces = []
    for character in span:
        if character.isalnum():
            pieces.append(character)
        else:
            pieces.append(_entity(character))
    return "".join(pieces)


def _entity(character: str) -> str:
    return f"&#{ord(character)};"


def unescape(line: str) -> str:
    """Return the text that `escape` turned into `line`."""
    if line == _EMPTY:
        return ""
    if "\\" not in line and "&" not in line and "<" not in line:
        return line
    return re.sub(_ESCAPED, _unescape_match, line)


def _unescape_match(match: re.Match[str]) -> str:
    """Return the character that one Markdown escape stands for.

    `&#42;` gives `*`, as does a `*` after a backslash, and `<br>` gives a line feed.
    """
    if match["code_point"]:
        return chr(min(int(match["code_point"]), sys.maxunicode))
    if match["character"]:
        return match["character"]
    if match[0] == "<br>":
        return "\n"
    # Anything else is a span in backticks, matched whole so that nothing in it is unescaped.
    return match[0]


def is_printable(text: str) -> bool:
    """Tell whether `text` has no control characters but tabs and line feeds.

    Only such text can be read back unchanged from a fenced code block.
    """
    return not re.search(f"(?![\n\t])[{_UNPRINTABLE}]", text)
