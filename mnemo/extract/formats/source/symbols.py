"""The names that a source file defines."""

import re
from typing import TYPE_CHECKING, NamedTuple

from mnemo.extract.formats.source import languages
from mnemo.model.text import normalise

if TYPE_CHECKING:
    from tree_sitter import Node

# The grammars agree on these words in their node types, and on the `name` field.
_DEFINITION = re.compile(
    r"definition|declaration|declarator|_item$|_spec$|_specifier$|signature|preproc_.*def"
    r"|^(?:singleton_)?method$|^class$|^module$|_elem$|enum_(?:variant|constant|entry)|enumerator"
    r"|const_element|property_element|internal_module|variable_assignment|companion_object"
)
_ASSIGNMENTS = {
    "assignment": "left",
    "assignment_expression": "left",
    "pair": "key",
    "block_mapping_pair": "key",
    "assignment_statement": "name",
    "table": "key",
}
_NOT_DEFINITIONS = re.compile(r"import|using_dir|use_declaration|(?<!class_)parameter|package_")
_OWN_FIELD = (b"self.", b"this.")
_WORD = r"\w+"
# No binding spells out more, and keeping all would be quadratic in the nesting.
_MAX_SCOPES = 32


class Symbols(NamedTuple):
    # Dotted names with their enclosing scopes, or None where no grammar can say.
    defined: tuple[str, ...] | None = None
    # Every word of the file, for when the grammar is missing or the parse failed.
    words: tuple[str, ...] = ()
    # The last words of those that are its own: a key in a literal may be anyone's name.
    declared: tuple[str, ...] = ()

    def defines(self, symbol: str, path: str = "") -> bool:
        parts, modules = split_symbol(symbol), {"crate", *re.findall(_WORD, path)}
        while len(parts) > 1 and parts[0] in modules and parts[0].islower():
            parts = parts[1:]
        if self.defined is None:
            return all(part in self.words for part in parts)
        # A qualifier may start with the module or package, which the file does not declare.
        scopes = {scope for name in self.defined for scope in name.split(".")}
        while len(parts) > 2 and parts[0] not in scopes:
            parts = parts[1:]
        wanted = "." + ".".join(parts)
        return any(f".{name}".endswith(wanted) for name in self.defined)


def split_symbol(symbol: str) -> list[str]:
    return re.findall(_WORD, re.sub(r"<[^()]*>|\[.*?\]|\([^*]*\)\Z", "", symbol))


def read_symbols(data: bytes, language: str) -> Symbols:
    utf8 = normalise(data) or b""
    language = language or languages.language_of_script(utf8)
    root = (
        languages.parse(language, utf8 + b"\n") if languages.names_definitions(language) else None
    )
    if root is None or root.has_error:
        return Symbols(None, tuple(sorted(set(re.findall(_WORD, utf8.decode())))))
    defined, declared = set[str](), set[str]()
    pending: list[tuple[Node, tuple[str, ...]]] = [(root, ())]
    while pending:
        node, scope = pending.pop()
        if not _NOT_DEFINITIONS.search(node.type):
            names = [(scope + name)[-_MAX_SCOPES:] for name in _names(node)]
            defined.update(map(".".join, names))
            is_loose = node.type in ("pair", "variable_assignment")
            declared.update(n[-1] for n in names if not is_loose or n[-1].isupper())
            if names and node.type in _ASSIGNMENTS and (node.text or b"").startswith(_OWN_FIELD):
                # A method assigns it, but it is the class's.
                defined.add(".".join((*scope[:-1], names[0][-1])))
            pending += ((child, names[0] if names else scope) for child in node.named_children)
    return Symbols(tuple(sorted(defined)), declared=tuple(sorted(declared)))


def _names(node: "Node") -> list[tuple[str, ...]]:
    kind = node.type
    if kind == "impl_item":
        named = node.children_by_field_name("type")
    elif kind in _ASSIGNMENTS:
        named = node.children_by_field_name(_ASSIGNMENTS[kind]) or node.named_children[:1]
    elif kind == "class_parameter" or _DEFINITION.search(kind):
        named = node.children_by_field_name("name") or _declared(node)
    else:
        return []
    owner = _receiver(node)
    names = (split_symbol((name.text or b"").decode()) for name in named)
    own = ([part for part in parts if part not in ("self", "this", "prototype")] for parts in names)
    return [(*owner, *parts) for parts in own if parts]


def _declared(node: "Node") -> list["Node"]:
    """The name in a C declarator, or in a grammar that gives it no field."""
    inner = node.child_by_field_name("declarator") or node.child_by_field_name("pattern")
    if inner is not None:
        return [inner] if "identifier" in inner.type or inner.type == "destructor_name" else []
    return [child for child in node.named_children if child.type in ("identifier", "name")][:1]


def _receiver(node: "Node") -> list[str]:
    """The type that a Go method or a Kotlin extension belongs to."""
    receiver = node.child_by_field_name("receiver")
    if receiver is None and node.type == "function_declaration":
        types = (each for each in node.children if each.type == "user_type")
        receiver = next((t for t in types if t.next_sibling and t.next_sibling.type == "."), None)
    return split_symbol((receiver.text or b"").decode().strip("()"))[-1:] if receiver else []
