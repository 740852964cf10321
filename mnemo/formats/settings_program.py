"""The literal values in settings that are JavaScript, TypeScript or Python. Nothing is run."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from mnemo.formats.facts import Setting
from mnemo.formats.imports import unescaped
from mnemo.formats.source.languages import node_text

if TYPE_CHECKING:
    from tree_sitter import Node

Keys = tuple[str, ...]

# Variables that refer to each other can expand without end.
_MAX_STEPS, MAX_DEPTH = 500_000, 60
# How many characters of an expression's source are kept.
_MAX_SOURCE = 100

_CONSTANTS = ("true", "false", "number", "integer", "null", "none", "undefined")
_STRINGS = ("string", "template_string")
_NAMES = ("identifier", "shorthand_property_identifier")
_LISTS = ("array", "list", "tuple")
_KEYED = ("pair", "assignment", "augmented_assignment", "keyword_argument")
_CALLS = ("call_expression", "call")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_OPERATION_ENDINGS = ("_expression", "_operator", "attribute", "subscript")
# The expressions that have the value of what they hold, such as `(x)` and `x as Config`.
_WRAPPERS = re.compile(r"(?:parenthesized|as|satisfies|non_null|await)_expression")
# A call of one of these with one string, as in `path.join(__dirname, "docs")`, is that path.
_PATH_FUNCTION = r"require\.resolve|(?:path\.)?(?:resolve|join)"


def program_settings(root: "Node") -> Iterator[Setting]:
    """Yield the values in a program's syntax tree, each with the keys that lead to it.

    A call adds a key such as `defineConfig()` for its arguments. What is inside a function or an
    operation is under the key `()`.
    """
    return islice(_Walker(root).walk(root, keys=(), trail=()), _MAX_STEPS)


def _declarations(root: "Node") -> dict[str, "Node"]:
    """Return the value of each variable and function that a program declares at its top level."""
    values = {}
    for top_node in root.named_children:
        # An export holds its declaration.
        statement = top_node.child_by_field_name("declaration") or top_node
        for node in (statement, *statement.named_children):
            value = _declared_value(node)
            if value is not None:
                values[node_text(node.named_children[0])] = value
    return values


def _declared_value(node: "Node") -> "Node | None":
    """Return what a declaration or assignment gives its name, or None for any other node."""
    if node.type == "function_declaration":
        return node
    if node.type == "variable_declarator":
        return node.child_by_field_name("value")
    if node.type == "assignment":
        return node.child_by_field_name("right")
    return None


class _Walker:
    """Walks a program's syntax tree, and follows each name to its declaration."""

    def __init__(self, root: "Node") -> None:
        self._declared = _declarations(root)
        self._steps = 0

    def walk(self, node: "Node", keys: Keys, trail: tuple[str, ...]) -> Iterator[Setting]:
        """Yield the values in a syntax node of a config program, with the keys that lead to each.

        `{a: ["x"]}` gives `"x"` under `(*keys, "a", "[0]")`. `trail` has the variables being
        expanded, to stop cycles, and a "" for each enclosing node that is not plain data, to limit
        the depth.
        """
        self._steps += 1
        kind = node.type
        if self._steps > _MAX_STEPS or len(keys) + len(trail) > MAX_DEPTH or "import" in kind:
            return
        if kind in _STRINGS or kind in _CONSTANTS:
            yield _literal(node, keys)
            return
        if kind == "regex" and keys:
            yield _computed(node, keys)
            return
        if kind in _NAMES:
            yield from self._walk_name(node, keys, trail)
            return
        children = [child for child in node.named_children if child.type != "comment"]
        if kind in _CALLS and children:
            yield from self._walk_call(node, children, keys, trail)
            return
        if kind not in ("object", "pair", "array"):
            trail = (*trail, "")
        # Without keys, an operation is a statement such as `module.exports = {...}`, not a value.
        if kind in _FUNCTIONS or (keys and _is_operation(kind)):
            yield from self._walk_computed(node, children, keys, trail)
            return
        # `...other` from another file adds values that cannot be known.
        if kind == "spread_element" and not self._is_declared(children[0]):
            yield _computed(node, keys)
        for child, child_keys in _with_keys(kind, children, keys):
            yield from self.walk(child, child_keys, trail)

    def _is_declared(self, expression: "Node") -> bool:
        """Tell whether an expression is a name that the file declares, or a call of one."""
        name, _, _ = node_text(expression).partition("(")
        return name in self._declared

    def _walk_name(self, node: "Node", keys: Keys, trail: tuple[str, ...]) -> Iterator[Setting]:
        """Yield the settings in the value of the variable that `node` names.

        If the file does not declare it, or it is already being expanded (in `trail`), the name
        itself is yielded as a setting that is not literal.
        """
        name = node_text(node)
        # `{ sidebar }` is short for `{ sidebar: sidebar }`.
        if node.type == "shorthand_property_identifier":
            keys = (*keys, name)
        if name in self._declared and name not in trail:
            yield from self.walk(self._declared[name], keys, (*trail, name))
        else:
            yield Setting(keys, name, is_literal=False)

    def _walk_computed(
        self, node: "Node", children: list["Node"], keys: Keys, trail: tuple[str, ...]
    ) -> Iterator[Setting]:
        """Yield a function or an operation like `a + b` as a setting whose value is unknown.

        The values written inside it follow, under the extra key `()`, since they may still name
        pages.
        """
        if node.type == "method_definition":
            keys = (*keys, node_text(children[0]))
        yield _computed(node, keys)
        if node.type in _FUNCTIONS:
            # Only its body counts, and not if that is a bare name, which may be a parameter.
            children = [body for body in children[-1:] if "identifier" not in body.type]
        for child in children:
            yield from self.walk(child, (*keys, "()"), trail)

    def _walk_call(
        self, node: "Node", children: list["Node"], keys: Keys, trail: tuple[str, ...]
    ) -> Iterator[Setting]:
        """Yield a call as a setting whose value is unknown, then the values written inside it.

        The arguments of `defineConfig(...)` get the extra key `defineConfig()`. A call such as
        `path.join(__dirname, "docs")` is instead read as its one string.
        """
        callee, arguments = children[0], children[-1].named_children
        name = node_text(callee)[-_MAX_SOURCE:]
        strings = [argument for argument in arguments if argument.type == "string"]
        if len(strings) == 1 and re.fullmatch(_PATH_FUNCTION, name):
            yield _literal(strings[0], keys)
            return
        yield _computed(node, keys)
        # The callee may hold values too: a function of this file, or the list in `[...].map(f)`.
        if name in self._declared or callee.type == "member_expression":
            yield from self.walk(callee, (*keys, "()"), trail)
        # For a Python method, the key is the whole name, such as `extensions.append`.
        call_key = name
        if callee.type != "attribute":
            call_key = name.rpartition(".")[2] + "()"
        for argument in arguments:
            yield from self.walk(argument, (*keys, call_key), trail)


def _is_operation(kind: str) -> bool:
    """Tell whether a node of this kind computes its value, as `a + b`, `a.b` and `a[b]` do."""
    return kind.endswith(_OPERATION_ENDINGS) and not _WRAPPERS.fullmatch(kind)


def _with_keys(kind: str, children: list["Node"], keys: Keys) -> list[tuple["Node", Keys]]:
    """Return the children that hold a node's values, each with the keys that lead to it."""
    if kind in _LISTS:
        return [(child, (*keys, f"[{index}]")) for index, child in enumerate(children)]
    if kind in _KEYED and children:
        key = node_text(children[0]).strip("'\"")
        return [(children[-1], (*keys, key))]
    return [(child, keys) for child in children]


def _computed(node: "Node", keys: Keys) -> Setting:
    """Return a setting whose value only running the file would give, with its source instead."""
    return Setting(keys, node_text(node)[:_MAX_SOURCE], is_literal=False)


def _literal(node: "Node", keys: Keys) -> Setting:
    """Return a constant or a string as a setting. A string with a substitution is not literal."""
    if node.type in _CONSTANTS:
        return Setting(keys, node_text(node).lower())
    if any(child.type in ("template_substitution", "interpolation") for child in node.children):
        return _computed(node, keys)
    opening_quote, closing_quote = node.children[0], node.children[-1]
    start, end = opening_quote.end_byte, closing_quote.start_byte
    written = (node.text or b"")[start - node.start_byte : end - node.start_byte]
    return Setting(keys, unescaped(written.decode(errors="replace")), start, end)
