"""What value a variable has where it is used, as far as one file's text shows."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from mnemo.formats.source import syntax
from mnemo.formats.source.languages import node_text

if TYPE_CHECKING:
    from tree_sitter import Node

# The nodes that give a name a value, with the field that holds the name and that of the value.
_ASSIGNMENTS = {
    "assignment": ("left", "right"),
    "assignment_expression": ("left", "right"),
    "assignment_statement": ("left", "right"),
    "short_var_declaration": ("left", "right"),
    "variable_declarator": ("name", "value"),
    "var_spec": ("name", "value"),
    "const_spec": ("name", "value"),
    "const_item": ("name", "value"),
    "let_declaration": ("pattern", "value"),
}
_PARAMETER = r"parameter|lambda_param"
_LOOPS = ("for_statement", "for_in_statement", "range_clause", "for_in_clause")
# `from .cloud import app as cloud_app`, or `import { app as cloudApp } from "./cloud.js"`.
_PYTHON_IMPORT = rb"(?m)^\s*from +([\w.]+) +import +(\([^()]*\)|.*)"
_JAVASCRIPT_IMPORT = rb"""import\s+(?:type\s+)?\{([^{}]*)\}\s*from\s*["']([^"'\n]*)["']"""


class _Binder(NamedTuple):
    """A place that gives a name its value."""

    start: int
    # The span of the function, or the file, in which it holds.
    scope: range
    # None if the text does not show it, as for a parameter.
    value: "Node | None"


class Variables:
    def __init__(self, root: "Node", utf8: bytes) -> None:
        self._root = root
        self._utf8 = utf8
        self._binders = cache(self._find_binders)
        self._imports = cache(self._find_imports)

    def is_bound(self, use: "Node") -> bool:
        return self._binder(use) is not None

    def value_of(self, use: "Node") -> "Node | None":
        """Give the expression that was last assigned to a variable, or None if that is unknown."""
        binder = self._binder(use)
        return binder.value if binder else None

    def outside_name(self, name: str) -> str:
        """Give an imported name with its module's: `a.cloud.app` for `from a.cloud import app`."""
        first, dot, rest = name.partition(".")
        return self._imports().get(first, first) + dot + rest

    def _binder(self, use: "Node") -> _Binder | None:
        """Give the last binding before a use in the innermost scope, or else the first after it."""
        if use.type != "identifier" and use.type not in syntax.MEMBERS:
            return None
        visible = []
        for binder in self._binders(use.text or b""):
            # In `cmd = cmd.arg(x)`, the second `cmd` is the earlier one.
            value = binder.value
            is_own_value = value and value.start_byte <= use.start_byte < value.end_byte
            if use.start_byte in binder.scope and not is_own_value:
                visible.append(binder)
        if not visible:
            return None
        innermost = min(len(binder.scope) for binder in visible)
        nearest = [binder for binder in visible if len(binder.scope) == innermost]
        earlier = [binder for binder in nearest if binder.start <= use.start_byte]
        return earlier[-1] if earlier else nearest[0]

    def _find_binders(self, name: bytes) -> list[_Binder]:
        binders = []
        # A name that is followed by a dot is being used, and not bound.
        for match in re.finditer(rb"(?<![\w.])%s(?![\w.])" % re.escape(name), self._utf8):
            node = syntax.node_at(self._root, *match.span())
            if node.text == name and (binder := self._as_binder(node)):
                binders.append(binder)
        return binders

    def _as_binder(self, name: "Node") -> _Binder | None:
        """Tell what an occurrence of a name binds it to, or give None if it only uses it."""
        target = name
        if target.parent and target.parent.type in ("expression_list", "pattern_list"):
            target = target.parent
        parent = target.parent
        if parent is None:
            return None
        value = None
        if parent.type in _ASSIGNMENTS:
            name_field, value_field = _ASSIGNMENTS[parent.type]
            if target != parent.child_by_field_name(name_field):
                return None
            if any(node.type == "except_clause" for node in syntax.ancestors(parent)):
                # It only stands in for an import that has failed.
                return None
            value = parent.child_by_field_name(value_field)
        elif parent.type == "function_definition":
            # To Python, a decorated function is whatever its decorators make of it.
            is_decorated = parent.parent and parent.parent.type == "decorated_definition"
            value = parent.parent if is_decorated else parent
            return _Binder(name.start_byte, self._scope_of(parent), value)
        elif parent.type in _LOOPS:
            if target != parent.child_by_field_name("left"):
                return None
        elif not re.search(_PARAMETER, parent.type) and parent.type != "arrow_function":
            return None
        # A field such as `self.parser` is shared by all the methods.
        scope = self._scope_of(self._root if name.type in syntax.MEMBERS else name)
        return _Binder(name.start_byte, scope, value)

    def _scope_of(self, node: "Node") -> range:
        function = next(filter(syntax.is_function, syntax.ancestors(node)), self._root)
        return range(function.start_byte, function.end_byte)

    def _find_imports(self) -> dict[str, str]:
        """Map each imported name to its module's words and its name there."""
        statements = re.findall(_PYTHON_IMPORT, self._utf8)
        for names, file in re.findall(_JAVASCRIPT_IMPORT, self._utf8):
            statements.append((re.sub(rb"(?:/index)?(?:\.[cm]?[jt]s)?\Z", b"", file), names))
        imports = {}
        for module, names in statements:
            words = re.findall(r"[^./]+", module.decode())
            listed = re.sub(r"#.*", "", names.decode())
            for name, alias in re.findall(r"(\w+)(?:\s+as\s+(\w+))?", listed):
                imports[alias or name] = ".".join([*words, name])
        return imports


def kebab(name: "Node | str") -> str:
    """Spell a field, a function or a variant as a command line does: `DryRun` gives `dry-run`."""
    text = name if isinstance(name, str) else node_text(name)
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", text.removeprefix("r#"))
    return words.strip("_").replace("_", "-").lower()
