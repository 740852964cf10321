"""Reading the names that a module of Python, JavaScript, TypeScript, Rust or Go exports."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mnemo.core.model.text import normalise
from mnemo.features.mentions.modules.facts import Exports
from mnemo.formats.source import languages, syntax
from mnemo.formats.source.languages import node_text

if TYPE_CHECKING:
    from tree_sitter import Node

# A name, or with `True` a module whose names are all passed on.
_Found = tuple[str, bool]
# It stands for whatever names the file makes in a way that is not read.
_ANY: _Found = ("*", False)

_PYTHON_COMPUTES = (
    rb"\b(?:globals|locals|vars)\(\)|sys\.modules|\bdef __getattr__\(\w+[:)]|__getattr__,"
)
_PYTHON_BLOCK = (
    r"module|block|(?:if|try|with|for|while|expression)_statement|\w+_clause|decorated\w+"
)
_COMMON_JS = rb"\bmodule\.exports\b|(?m:^\s*exports[.\[]|^export *=)"


def read_exports(data: bytes, language: str) -> Exports:
    utf8 = normalise(data) or b""
    root = languages.parse(language, utf8 + b"\n")
    if root is None or language not in _READERS:
        return Exports(is_open=True)
    found = list(_READERS[language](root, utf8))
    names = {name for name, is_star in found if not is_star}
    if root.has_error:
        # The tree may lack any definition, so each word may be one.
        names.update(word.decode() for word in re.findall(rb"[A-Za-z_]\w{0,80}", utf8))
    stars = tuple(name for name, is_star in found if is_star)
    return Exports(tuple(sorted(names)), stars, _ANY in found, root.has_error)


def _named(*nodes: "Node | None") -> Iterator[_Found]:
    """Yield each name in some nodes, which may be patterns such as `a, (b, c)`."""
    for node in filter(None, nodes):
        for name in re.findall(r"[\w$]+", node_text(node)):
            yield name, False


def _python(root: "Node", utf8: bytes) -> Iterator[_Found]:
    if re.search(_PYTHON_COMPUTES, utf8):
        yield _ANY
    pending = [root]
    while pending:
        node = pending.pop()
        if re.fullmatch(_PYTHON_BLOCK, node.type):
            pending += node.named_children
        elif node.type in ("function_definition", "class_definition"):
            yield from _named(node.child_by_field_name("name"))
        elif node.type in ("assignment", "augmented_assignment", "type_alias_statement"):
            target = node.child_by_field_name("left")
            value = node.child_by_field_name("right")
            yield from _named(target)
            if target and node_text(target) == "__all__":
                yield from _named(value)
            elif value and value.type == "assignment":
                pending.append(value)
        elif node.type in ("import_statement", "import_from_statement"):
            yield from _python_import(node)


def _python_import(statement: "Node") -> Iterator[_Found]:
    module = statement.child_by_field_name("module_name")
    if module and statement.named_children[-1].type == "wildcard_import":
        yield node_text(module), True
    for name in statement.children_by_field_name("name"):
        yield from _named(name.child_by_field_name("alias") or name)


def _javascript(root: "Node", utf8: bytes) -> Iterator[_Found]:
    if re.search(_COMMON_JS, utf8):
        yield _ANY
    for statement in root.named_children:
        if statement.type != "export_statement":
            continue
        declaration = statement.child_by_field_name("declaration")
        if declaration and declaration.type == "ambient_declaration":
            declaration = declaration.named_children[0]
        if declaration:
            yield from _named(declaration.child_by_field_name("name"))
            for declarator in declaration.named_children:
                if declarator.type == "variable_declarator":
                    yield from _named(declarator.child_by_field_name("name"))
            if declaration.type == "import_alias":
                yield from _named(declaration.named_children[0])
        lists = [
            c for c in statement.named_children if c.type in ("export_clause", "namespace_export")
        ]
        for listed in lists:
            for name in listed.named_children:
                alias = name.child_by_field_name("alias") or name.child_by_field_name("name")
                yield from _named(alias or name)
        source = syntax.string_value(statement.child_by_field_name("source"))
        if source and not lists:
            yield source, True


def _go(root: "Node", _utf8: bytes) -> Iterator[_Found]:
    pending = list(root.named_children)
    while pending:
        node = pending.pop()
        if re.fullmatch(r"(?:var|const|type)_(?:declaration|spec_list)", node.type):
            pending += node.named_children
        elif node.type != "method_declaration":
            yield from _named(*node.children_by_field_name("name"))


def _rust(root: "Node", _utf8: bytes) -> Iterator[_Found]:
    for item in root.named_children:
        if item.type == "use_declaration":
            if node_text(item).startswith("pub"):
                yield from _rust_use(item.named_children[-1])
        elif item.type in ("macro_invocation", "expression_statement"):
            # A macro may define anything.
            yield _ANY
        else:
            yield from _named(item.child_by_field_name("name"), item.child_by_field_name("alias"))


def _rust_use(tree: "Node") -> Iterator[_Found]:
    """Yield the names of a `pub use`. Its globs are followed unless they stand in a list."""
    text = re.sub(r"//.*", "", node_text(tree))
    if re.fullmatch(r"[\w:]+::\*", text):
        yield text.removesuffix("::*"), True
        return
    if "*" in text:
        yield _ANY
    for name in re.findall(r"(\w+)(?:::\{\s*self\b|\s*(?:[,}]|\Z))", text):
        yield name, False


_READERS: dict[str, Callable[["Node", bytes], Iterator[_Found]]] = {
    "python": _python,
    **dict.fromkeys(("javascript", "typescript", "tsx"), _javascript),
    "go": _go,
    "rust": _rust,
}
