"""The comments and docstrings around given offsets of a source file."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from mnemo.extract.formats.source import languages
from mnemo.model.text import line_end, line_start

if TYPE_CHECKING:
    from tree_sitter import Node

Span = tuple[int, int]

# A comment's own structure (doc markers, tags) is never deeper than this.
_MAX_CLIMB = 6
_HASH_LANGUAGES = "bash dockerfile elixir julia make perl python r ruby toml yaml"
_OPENERS = {
    **dict.fromkeys(_HASH_LANGUAGES.split(), rb"#"),
    **dict.fromkeys(("haskell", "lua", "sql"), rb"--"),
    "hcl": rb"#|//",
}
_BLANK = re.compile(rb"\s*")
_QUOTED = rb""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'"""


def comments_at(root: "Node", utf8: bytes, language: str, offsets: Iterable[int]) -> Iterator[Span]:
    """Each comment that holds one of the ascending `offsets`. Adjacent line comments are one."""
    finder, covered = _Finder(root, utf8, language), 0
    for offset in offsets:
        if offset >= covered and (span := finder.comment(offset)):
            start, covered = finder.widened(span, covered)
            yield start, covered


class _Finder:
    def __init__(self, root: "Node", utf8: bytes, language: str) -> None:
        # From the root to the last node sought, each with its children. Tree-sitter's own descent
        # and `parent` start over at the root and pass every earlier sibling.
        self._trail = [(root, root.children)]
        self._utf8 = utf8
        self._language = language

    def comment(self, offset: int) -> Span | None:
        nodes = self._innermost(offset)
        found = None
        for node in nodes:
            if _is_comment(node) or _is_docstring(node, self._language):
                found = node.start_byte, node.end_byte
        if found:
            return found[0], found[0] + len(self._utf8[found[0] : found[1]].rstrip())
        return self._unparsed(nodes, offset)

    def _innermost(self, offset: int) -> list["Node"]:
        """The smallest node that holds `offset`, then its nearest ancestors."""
        trail = self._trail
        while len(trail) > 1 and not trail[-1][0].start_byte <= offset < trail[-1][0].end_byte:
            trail.pop()
        while True:
            children = trail[-1][1]
            index = bisect_right(children, offset, key=lambda child: child.end_byte)
            if index == len(children) or children[index].start_byte > offset:
                return [node for node, _ in reversed(trail[-_MAX_CLIMB:])]
            trail.append((children[index], children[index].children))

    def widened(self, span: Span, floor: int) -> Span:
        utf8, (start, end) = self._utf8, span
        while self._starts_line(start) and (above := line_start(utf8, start) - 1) > floor:
            line = utf8[line_start(utf8, above) : above].rstrip()
            previous = self.comment(line_start(utf8, above) + len(line) - 1) if line else None
            if previous is None or not self._continues(previous[0], start):
                break
            start = previous[0]
        last = span[0]
        while gap := re.compile(rb"[ \t]*\n[ \t]*(?=\S)").match(utf8, end):
            following = self.comment(gap.end())
            if following is None or not self._continues(last, following[0]):
                break
            last, end = following
        return start, end

    def _starts_line(self, offset: int) -> bool:
        return bool(_BLANK.fullmatch(self._utf8, line_start(self._utf8, offset), offset))

    def _continues(self, first: int, second: int) -> bool:
        """Whether two comments on adjacent lines are line comments of one block."""
        utf8 = self._utf8
        if second <= first or utf8[first] != utf8[second] or b'"' in utf8[first : first + 2]:
            return False
        aligned = first - line_start(utf8, first) == second - line_start(utf8, second)
        return utf8[first : first + 2] != b"/*" and (aligned or self._starts_line(first))

    def _unparsed(self, nodes: list["Node"], offset: int) -> Span | None:
        """A comment that the grammar left inside a macro's body or a syntax error."""
        opaque = ("preproc_arg", "ERROR", "shell_text", "shell_fragment")
        leaf = nodes[0]
        broken = len(nodes) > 1 and nodes[1].is_error and "string" not in leaf.type
        if leaf.type not in opaque and not broken:
            return None
        start, end = line_start(self._utf8, offset), line_end(self._utf8, offset)
        opener = _OPENERS.get(self._language, rb"//|/\*")
        tokens = re.compile(rb"%s|(?<!\S)(%s)" % (_QUOTED, opener)).finditer(self._utf8, start, end)
        first = next((token.start() for token in tokens if token[1]), end)
        return (first, end) if first <= offset else None


def is_in_comment(root: "Node", offset: int, language: str) -> bool:
    """By the grammar alone. `comments_at` also guesses, inside macros and syntax errors."""
    node = root.descendant_for_byte_range(offset, offset + 1)
    for _ in range(_MAX_CLIMB):
        if node is None or _is_comment(node) or _is_docstring(node, language):
            return node is not None
        node = node.parent
    return False


def _is_comment(node: "Node") -> bool:
    kind = node.type
    return kind == "pod_statement" or ("comment" in kind and kind != "comment_statement")


def _is_docstring(node: "Node", language: str) -> bool:
    if "string" not in node.type or (parent := node.parent) is None:
        return False
    if language == "python":
        return node.type == "string" and _is_python_docstring(node, parent)
    if language == "rust":
        return parent.type == "attribute" and (parent.children[0].text == b"doc")
    if language == "elixir":
        call = parent.parent
        name = call.children[0].text if call and call.type == "call" else b""
        return node.type == "string" and name in (b"doc", b"moduledoc", b"typedoc")
    if language == "julia":
        return parent.type in ("source_file", "module_definition")
    return False


def _is_python_docstring(string: "Node", parent: "Node") -> bool:
    if not re.match(rb"[rRuU]?['\"]", string.children[0].text or b""):
        return False
    statement = parent if parent.type == "expression_statement" else string
    holder = statement.parent
    if holder is None or (statement is parent and parent.named_child_count != 1):
        return False
    previous = statement.prev_sibling
    while previous is not None and previous.type == "comment":
        previous = previous.prev_sibling
    if holder.is_error:
        return previous is None or previous.type == ":"
    owner = holder.parent.type if holder.type == "block" and holder.parent else holder.type
    if previous is None:
        return owner in ("module", "class_definition", "function_definition")
    # PEP 257: a string right after an assignment documents that attribute.
    assigns = previous.type == "assignment" or any(
        c.type == "assignment" for c in previous.children
    )
    return assigns and owner in ("module", "class_definition")


def comments_holding(utf8: bytes, language: str, offsets: Iterable[int]) -> Iterator[Span]:
    """As `comments_at`. With no grammar, a comment is a line that opens as one."""
    wanted = sorted(offsets)
    root = languages.parse(language, utf8) if wanted else None
    if root is not None:
        return comments_at(root, utf8, language, wanted)
    lines = dict.fromkeys((line_start(utf8, each), line_end(utf8, each)) for each in wanted)
    opener = re.compile(rb"[ \t]*(?:#|//|--|;|/?\*)")
    return (line for line in lines if opener.match(utf8, *line))
