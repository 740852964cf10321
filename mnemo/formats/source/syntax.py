"""Calls, strings and fields in a syntax tree, alike for Python, JavaScript, Go and Rust."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mnemo.formats.source.languages import node_text

if TYPE_CHECKING:
    from tree_sitter import Node

_CALLS = ("call", "call_expression", "new_expression")
MEMBERS = (
    "attribute",
    "member_expression",
    "selector_expression",
    "field_expression",
    "scoped_identifier",
)
_FUNCTIONS = r"function_(?:definition|declaration|item|expression)|method_de|arrow_f|func_literal"
_KEYED = ("keyword_argument", "pair", "keyed_element")
_SEQUENCES = ("list", "tuple", "array", "array_expression", "literal_value")
# These only wrap an expression: `&x`, `(x)`, `await x`, `x as T`.
_WRAPPERS = (
    "literal_element",
    "unary_expression",
    "reference_expression",
    "parenthesized_expression",
    "await_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
    "expression_list",
)
_STRING = r"""(?s)[rRuU]?#*(?:"([^"\\]*)"|'([^'\\]*)'|`([^`$\\]*)`)#*"""


class Call(NamedTuple):
    """`receiver.name(positional, key=value)`."""

    node: "Node"
    receiver: "Node | None"
    name: str
    positional: list["Node"]
    keywords: dict[str, "Node"]


def node_at(root: "Node", start: int, end: int) -> "Node":
    """Give the smallest node that spans these bytes."""
    return root.descendant_for_byte_range(start, end) or root


def ancestors(node: "Node") -> Iterator["Node"]:
    """Yield the nodes around one, the nearest first."""
    while parent := node.parent:
        yield parent
        node = parent


def is_function(node: "Node") -> bool:
    return node.type == "lambda" or bool(re.match(_FUNCTIONS, node.type))


def unwrapped(node: "Node") -> "Node":
    """Give an expression without what only wraps it, such as brackets or a `&`."""
    while node.type in _WRAPPERS and node.named_children:
        node = node.named_children[0]
    return node


def as_call(node: "Node") -> Call | None:
    """Take a call apart, or give None for any other node."""
    if node.type not in _CALLS:
        return None
    callee = node.named_children[0]
    receiver = None
    if callee.type in MEMBERS:
        receiver, callee = callee.named_children[0], callee.named_children[-1]
    arguments = node.child_by_field_name("arguments")
    if arguments is None:
        return Call(node, receiver, node_text(callee), [], {})
    positional = [child for child in _parts(arguments) if child.type not in _KEYED]
    return Call(node, receiver, node_text(callee), positional, fields(arguments))


def calls_to(root: "Node", utf8: bytes, names: bytes) -> Iterator[Call]:
    """Yield the calls of the functions and methods whose names match a pattern.

    The text is searched first, which is far faster than a walk of the tree.
    """
    for match in re.finditer(rb"\b(?:%s)(?=(?:<[^()\n]*>)?\()" % names, utf8):
        node = node_at(root, *match.span())
        if "identifier" not in node.type or node.parent is None:
            continue
        if node.parent.type in MEMBERS:
            node = node.parent
        if node.parent and (call := as_call(node.parent)):
            yield call


def string_value(node: "Node | None") -> str | None:
    """Give the text of a plain string literal, or None for anything that is worked out."""
    if node is None:
        return None
    node = unwrapped(node)
    literal = re.fullmatch(_STRING, node_text(node)) if "string" in node.type else None
    if literal is None:
        return None
    return literal[literal.lastindex or 1]


def elements(node: "Node | None") -> list["Node"]:
    """Give the items of a literal list. Any other expression is its own only item."""
    if node is None:
        return []
    node = unwrapped(node)
    if node.type == "composite_literal":
        node = node.named_children[-1]
    if node.type in _SEQUENCES:
        return [unwrapped(child) for child in _parts(node)]
    return [node]


def strings(*nodes: "Node | None") -> list[str]:
    """Give the plain strings among these expressions, and within those that are lists."""
    found = []
    for node in nodes:
        for element in elements(node):
            if value := string_value(element):
                found.append(value)
    return found


def fields(node: "Node") -> dict[str, "Node"]:
    """Map the keys of a literal object, struct or list of arguments to their values."""
    found = {}
    for child in _parts(node):
        if child.type in _KEYED:
            key, *_, value = _parts(child)
            found[node_text(key).strip("\"'")] = unwrapped(value)
    return found


def _parts(node: "Node") -> list["Node"]:
    return [child for child in node.named_children if "comment" not in child.type]
