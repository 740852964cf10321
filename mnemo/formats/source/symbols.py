"""The names that a source file defines."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from mnemo.core.model.text import normalise
from mnemo.formats.source import languages

if TYPE_CHECKING:
    from tree_sitter import Node

# The grammars agree on these words in their node types, and on the `name` field.
_DEFINITION = (
    r"definition|declaration|declarator|_item$|_spec$|_specifier$|signature|preproc_.*def"
    r"|^(?:singleton_)?method$|^class$|^module$|_elem$|enum_(?:variant|constant|entry)|enumerator"
    r"|const_element|property_element|internal_module|variable_assignment|companion_object"
)
# The nodes that define a name by assigning to it, and the field that holds the name.
_ASSIGNMENTS = {
    "assignment": "left",
    "assignment_expression": "left",
    "pair": "key",
    "block_mapping_pair": "key",
    "assignment_statement": "name",
    "table": "key",
}
_NOT_DEFINITIONS = r"import|using_dir|use_declaration|(?<!class_)parameter|package_"
# A key in a literal, and a shell variable, which count as declared only in capitals.
_LOOSE_DEFINITIONS = ("pair", "variable_assignment")
_SELF_WORDS = ("self", "this", "prototype")
# Type parameters and a final list of arguments, but not Go's receiver, as in `(*Server).Run`.
_DECORATION = r"<[^()]*>|\[.*?\]|\([^*]*\)\Z"
_OWN_FIELD = (b"self.", b"this.")
_WORD = r"\w+"
# No binding spells out more, and keeping all would be quadratic in the nesting.
_MAX_SCOPES = 32

# The words of a qualified name, outermost first.
_Name = tuple[str, ...]


class Symbols(NamedTuple):
    # Dotted names with their enclosing scopes, or None where no grammar can say.
    defined: tuple[str, ...] | None = None
    # Every word of the file, for when the grammar is missing or the parse failed.
    words: tuple[str, ...] = ()
    # The unqualified names in `defined`, without keys of literals and shell variables unless in
    # capitals. Such a key may only repeat a name that is defined elsewhere.
    declared: tuple[str, ...] = ()
    # Those of `declared` that are declared only inside functions.
    local: tuple[str, ...] = ()

    def defines(self, symbol: str, path: str = "") -> bool:
        """Tell whether the file at `path` defines a symbol, such as `run` or `app::Server::run`."""
        parts = split_symbol(symbol)
        # A qualifier may start with the module or package, which the file does not declare.
        modules = {"crate", *re.findall(_WORD, path)}
        while len(parts) > 1 and parts[0] in modules and parts[0].islower():
            parts = parts[1:]
        # The file could not be parsed, so it is enough that each word occurs in it.
        if self.defined is None:
            return all(part in self.words for part in parts)
        # Other leading words that the file lacks are dropped too, down to a scope and a name.
        scopes: set[str] = set()
        for name in self.defined:
            scopes.update(name.split("."))
        while len(parts) > 2 and parts[0] not in scopes:
            parts = parts[1:]
        wanted = "." + ".".join(parts)
        return any(f".{name}".endswith(wanted) for name in self.defined)


def split_symbol(symbol: str) -> list[str]:
    """Return the words of a qualified name: `Stack<T>::push(item)` gives `Stack` and `push`."""
    return re.findall(_WORD, re.sub(_DECORATION, "", symbol))


def read_symbols(data: bytes, language: str) -> Symbols:
    """Return the names that a source file defines or, if it cannot be parsed, all its words."""
    utf8 = normalise(data) or b""
    language = language or languages.language_of_script(utf8)
    if languages.can_read_definitions(language):
        root = languages.parse(language, utf8 + b"\n")
        if root is not None and not root.has_error:
            return _symbols_in_tree(root)
    words = set(re.findall(_WORD, utf8.decode()))
    return Symbols(defined=None, words=tuple(sorted(words)))


def _symbols_in_tree(root: "Node") -> Symbols:
    """Walk a syntax tree and return the names that it defines, such as `Server.run`.

    `defined` has each name with its enclosing scopes. `declared` has the bare names, without keys
    of literals and shell variables, unless those are in capitals.
    """
    defined: set[str] = set()
    declared: set[str] = set()
    outer: set[str] = set()
    pending: list[tuple[Node, _Name, bool]] = [(root, (), False)]
    while pending:
        node, scope, is_in_function = pending.pop()
        if _cannot_define(node.type):
            continue
        inner_scope = scope
        if own_names := _defined_names(node):
            names = [(scope + name)[-_MAX_SCOPES:] for name in own_names]
            for name in names:
                defined.add(".".join(name))
                if node.type not in _LOOSE_DEFINITIONS or name[-1].isupper():
                    declared.add(name[-1])
                if not is_in_function:
                    outer.add(name[-1])
            inner_scope = names[0]
            if node.type in _ASSIGNMENTS and (node.text or b"").startswith(_OWN_FIELD):
                # `self.x = 1` in a method also defines `Class.x`, without the method's name.
                class_name, field = scope[:-1], inner_scope[-1]
                defined.add(".".join((*class_name, field)))
                outer.add(field)
        has_locals = is_in_function or _is_function(node.type)
        for child in node.named_children:
            pending.append((child, inner_scope, has_locals))
    return Symbols(
        tuple(sorted(defined)),
        declared=tuple(sorted(declared)),
        local=tuple(sorted(declared - outer)),
    )


class Enclosing(NamedTuple):
    name: str
    # Where the body of a function starts. Any other definition is all value, and has its end here.
    body_start: int


def enclosing_definition(node: "Node") -> Enclosing | None:
    """Give the definition that a node is part of: the outermost function, or else the innermost."""
    found = None
    current: Node | None = node
    while current:
        names = _defined_names(current)
        body = current.child_by_field_name("body")
        if body and _is_function(current.type):
            # A function with no name takes that of the variable which holds it.
            found = Enclosing(names[0][-1] if names else "", body.start_byte)
        elif names and found is None:
            found = Enclosing(names[0][-1], body.start_byte if body else current.end_byte)
        elif names and found and not found.name:
            found = found._replace(name=names[0][-1])
        current = current.parent
    return found if found and found.name else None


def _defined_names(node: "Node") -> list[_Name]:
    """Return the names that one syntax node defines, each as a tuple of words.

    `def run` gives `("run",)`, and Go's `func (s *Server) Run` gives `("Server", "Run")`. `self`
    and `this` are dropped. A node that is no definition gives none.
    """
    kind = node.type
    if kind == "impl_item":
        # Rust's `impl Server` is named by its type, so its methods become `Server.run`.
        name_nodes = node.children_by_field_name("type")
    elif kind in _ASSIGNMENTS:
        name_nodes = node.children_by_field_name(_ASSIGNMENTS[kind]) or node.named_children[:1]
    elif _is_definition(kind):
        name_nodes = node.children_by_field_name("name") or _unlabelled_name(node)
    else:
        return []
    owner = _receiver_type(node)
    names = []
    for name_node in name_nodes:
        words = split_symbol((name_node.text or b"").decode())
        parts = [word for word in words if word not in _SELF_WORDS]
        if parts:
            names.append((*owner, *parts))
    return names


def _unlabelled_name(node: "Node") -> list["Node"]:
    """Return the name, if any, in a C declarator or in a definition that has no `name` field."""
    inner = node.child_by_field_name("declarator") or node.child_by_field_name("pattern")
    if inner is not None:
        is_name = "identifier" in inner.type or inner.type == "destructor_name"
        return [inner] if is_name else []
    for child in node.named_children:
        if child.type in ("identifier", "name"):
            return [child]
    return []


def _receiver_type(node: "Node") -> list[str]:
    """Return the name of the type that a Go method or a Kotlin extension belongs to, if any."""
    receiver = node.child_by_field_name("receiver")
    if receiver is None and node.type == "function_declaration":
        receiver = _extended_type(node)
    if receiver is None:
        return []
    return split_symbol((receiver.text or b"").decode().strip("()"))[-1:]


def _extended_type(function: "Node") -> "Node | None":
    """Return the `String` of Kotlin's `fun String.shout()`, or None for any other function."""
    for child in function.children:
        if child.type == "user_type" and child.next_sibling and child.next_sibling.type == ".":
            return child
    return None


@cache
def _is_definition(node_type: str) -> bool:
    """Tell whether nodes of this type, such as `function_definition`, define a name."""
    return node_type == "class_parameter" or bool(re.search(_DEFINITION, node_type))


@cache
def _is_function(node_type: str) -> bool:
    return bool(re.search(r"func|method|lambda|closure", node_type))


@cache
def _cannot_define(node_type: str) -> bool:
    """Tell whether nothing within nodes of this type, such as imports, counts as a definition."""
    return bool(re.search(_NOT_DEFINITIONS, node_type))
