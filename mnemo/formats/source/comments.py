"""The comments and docstrings around given offsets of a source file."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from mnemo.core.model.spans import Span
from mnemo.core.model.text import line_end, line_start
from mnemo.formats.source import languages

if TYPE_CHECKING:
    from tree_sitter import Node

# A comment's own structure (doc markers, tags) is never deeper than this.
_MAX_CLIMB = 6
_HASH_LANGUAGES = "bash dockerfile elixir julia make perl python r ruby toml yaml"
# What opens a comment in the languages that do not follow C.
_OPENERS = {
    **dict.fromkeys(_HASH_LANGUAGES.split(), rb"#"),
    **dict.fromkeys(("haskell", "lua", "sql"), rb"--"),
    "hcl": rb"#|//",
}
_C_OPENER = rb"//|/\*"
_COMMENT_LINE = rb"[ \t]*(?:#|//|--|;|/?\*)"
# The nodes whose text a grammar does not parse.
_OPAQUE_NODES = ("preproc_arg", "ERROR", "shell_text", "shell_fragment")
_GAP_TO_NEXT_LINE = rb"[ \t]*\n[ \t]*(?=\S)"
# An f-string or a bytes literal is no docstring.
_DOCSTRING_OPENER = rb"[rRuU]?['\"]"
_BLANK = re.compile(rb"\s*")
_QUOTED = rb""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'"""


def comments_at(root: "Node", utf8: bytes, language: str, offsets: Iterable[int]) -> Iterator[Span]:
    """Yield each comment, or block of line comments, that holds one of the ascending `offsets`."""
    finder = _CommentFinder(root, utf8, language)
    covered_until = 0
    for offset in offsets:
        if offset < covered_until:
            continue
        if comment := finder.comment_at(offset):
            start, covered_until = finder.whole_block(comment, covered_until)
            yield start, covered_until


class _CommentFinder:
    """Finds comments in a syntax tree, fast if each is near the last."""

    def __init__(self, root: "Node", utf8: bytes, language: str) -> None:
        # The nodes from the root down to the last one found, and in a parallel list the children
        # of each. The next search starts from these, since tree-sitter's own descent and `parent`
        # start over at the root and pass every earlier sibling.
        self._path = [root]
        self._children = [root.children]
        self._utf8 = utf8
        self._language = language

    def comment_at(self, offset: int) -> Span | None:
        """Return the comment or docstring that holds `offset`, without trailing space, if any."""
        nodes = self._innermost(offset)
        # The outermost is the whole comment; those inside it are its markers and tags.
        for node in reversed(nodes):
            if _is_comment(node) or _is_docstring(node, self._language):
                text = self._utf8[node.start_byte : node.end_byte]
                return node.start_byte, node.start_byte + len(text.rstrip())
        # In a macro's body or a syntax error, the grammar may have missed a comment.
        if _is_unparsed(nodes):
            return self._guess_comment(offset)
        return None

    def _innermost(self, offset: int) -> list["Node"]:
        """Return the smallest syntax node that holds `offset`, then its nearest ancestors.

        The search climbs the path kept from the last call until a node holds `offset`, then
        descends.
        """
        path = self._path
        while len(path) > 1 and not path[-1].start_byte <= offset < path[-1].end_byte:
            path.pop()
            self._children.pop()
        while True:
            children = self._children[-1]
            index = bisect_right(children, offset, key=lambda child: child.end_byte)
            if index == len(children) or children[index].start_byte > offset:
                return list(reversed(path[-_MAX_CLIMB:]))
            path.append(children[index])
            self._children.append(children[index].children)

    def whole_block(self, comment: Span, floor: int) -> Span:
        """Widen a line comment's span over the adjacent line comments that form one block with it.

        It is not widened to before the offset `floor`, where the previous block ended.
        """
        start, end = comment
        return self._block_start(start, floor), self._block_end(start, end)

    def _block_start(self, start: int, floor: int) -> int:
        """Return the start of the block of line comments that includes the one at `start`.

        It climbs line by line, and stops at code, at a blank line or at the offset `floor`.
        """
        utf8 = self._utf8
        while self._starts_line(start):
            above_end = line_start(utf8, start) - 1
            if above_end <= floor:
                break
            above_start = line_start(utf8, above_end)
            above = utf8[above_start:above_end].rstrip()
            if not above:
                break
            previous = self.comment_at(above_start + len(above) - 1)
            if previous is None:
                break
            previous_start, _ = previous
            if not self._are_one_block(previous_start, start):
                break
            start = previous_start
        return start

    def _block_end(self, start: int, end: int) -> int:
        """Return the end of the block of line comments that goes on below the one at this span."""
        while gap := re.compile(_GAP_TO_NEXT_LINE).match(self._utf8, end):
            following = self.comment_at(gap.end())
            if following is None:
                break
            following_start, following_end = following
            if not self._are_one_block(start, following_start):
                break
            start, end = following_start, following_end
        return end

    def _starts_line(self, offset: int) -> bool:
        return bool(_BLANK.fullmatch(self._utf8, line_start(self._utf8, offset), offset))

    def _are_one_block(self, first: int, second: int) -> bool:
        """Tell whether the comments at two offsets on adjacent lines are lines of one comment."""
        utf8 = self._utf8
        # Both must open with the same character, such as `#` or `/`.
        if second <= first or utf8[first] != utf8[second]:
            return False
        # A docstring or a block comment is complete in itself.
        opener = utf8[first : first + 2]
        if b'"' in opener or opener == b"/*":
            return False
        are_aligned = first - line_start(utf8, first) == second - line_start(utf8, second)
        # A comment that trails code goes on only in one that starts in the same column.
        return are_aligned or self._starts_line(first)

    def _guess_comment(self, offset: int) -> Span | None:
        """Guess the comment that holds `offset`, if any, on a line that the grammar left unparsed.

        The comment is taken to run from the first marker outside quotes, such as `//`, to the
        line's end.
        """
        start, end = line_start(self._utf8, offset), line_end(self._utf8, offset)
        opener = _OPENERS.get(self._language, _C_OPENER)
        string_or_opener = re.compile(rb"%s|(?<!\S)(?P<opener>%s)" % (_QUOTED, opener))
        comment_start = end
        for token in string_or_opener.finditer(self._utf8, start, end):
            if token["opener"]:
                comment_start = token.start()
                break
        if comment_start > offset:
            return None
        return comment_start, end


def _is_unparsed(nodes: list["Node"]) -> bool:
    """Tell whether the grammar left a node's text unparsed, so that it may hide a comment.

    That is so for a macro's body, a syntax error, and a token directly under a syntax error.
    `nodes` has the node first, then its ancestors from the parent up.
    """
    leaf, *ancestors = nodes
    if leaf.type in _OPAQUE_NODES:
        return True
    # A string was recognised in spite of the error, and a `//` inside it starts no comment.
    return bool(ancestors) and ancestors[0].is_error and "string" not in leaf.type


def is_in_comment(root: "Node", offset: int, language: str) -> bool:
    """Tell whether the grammar puts `offset` in a comment or docstring.

    Unlike `comments_at`, it makes no guess inside macros and syntax errors.
    """
    node = root.descendant_for_byte_range(offset, offset + 1)
    for _ in range(_MAX_CLIMB):
        if node is None:
            return False
        if _is_comment(node) or _is_docstring(node, language):
            return True
        node = node.parent
    return False


def _is_comment(node: "Node") -> bool:
    """Tell whether a node is a comment. Perl's POD is one, and SQL's `COMMENT ON` is not."""
    kind = node.type
    return kind == "pod_statement" or ("comment" in kind and kind != "comment_statement")


def _is_docstring(node: "Node", language: str) -> bool:
    """Tell whether a node is a string that documents code, in the languages that have those."""
    if "string" not in node.type:
        return False
    parent = node.parent
    if parent is None:
        return False
    if language == "python":
        return node.type == "string" and _is_python_docstring(node, parent)
    if language == "rust":
        # `#[doc = "..."]`
        return parent.type == "attribute" and parent.children[0].text == b"doc"
    if language == "elixir":
        # `@doc "..."`
        call = parent.parent
        if node.type != "string" or call is None or call.type != "call":
            return False
        return call.children[0].text in (b"doc", b"moduledoc", b"typedoc")
    if language == "julia":
        return parent.type in ("source_file", "module_definition")
    return False


def _is_python_docstring(string: "Node", parent: "Node") -> bool:
    """Tell whether a string opens a module, class or function, or documents an attribute."""
    if not re.match(_DOCSTRING_OPENER, string.children[0].text or b""):
        return False
    statement = string
    if parent.type == "expression_statement":
        if parent.named_child_count != 1:
            return False
        statement = parent
    container = statement.parent
    if container is None:
        return False
    previous = statement.prev_sibling
    while previous is not None and previous.type == "comment":
        previous = previous.prev_sibling
    if container.is_error:
        # The tree is broken here, so only the colon of a `def` or `class` tells.
        return previous is None or previous.type == ":"
    owner = container
    if container.type == "block" and container.parent:
        owner = container.parent
    if previous is None:
        return owner.type in ("module", "class_definition", "function_definition")
    # PEP 257: a string right after an assignment documents that attribute.
    follows_assignment = any(node.type == "assignment" for node in (previous, *previous.children))
    return follows_assignment and owner.type in ("module", "class_definition")


def comments_holding(utf8: bytes, language: str, offsets: Iterable[int]) -> Iterator[Span]:
    """Parse a source file and return the spans of the comments that hold any of the offsets.

    If the language has no grammar, any line that opens with a marker such as `#` is a comment.
    """
    wanted = sorted(offsets)
    if not wanted:
        return iter(())
    root = languages.parse(language, utf8)
    if root is not None:
        return comments_at(root, utf8, language, wanted)
    lines = dict.fromkeys((line_start(utf8, offset), line_end(utf8, offset)) for offset in wanted)
    opener = re.compile(_COMMENT_LINE)
    return (line for line in lines if opener.match(utf8, *line))
