"""clap, both derived from types and built by calls."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from mnemo.features.mentions.commandline.facts import HIDDEN, TAKES_ANY_FLAG, TAKES_ARGUMENTS
from mnemo.features.mentions.commandline.reading.collector import Collector
from mnemo.features.mentions.commandline.reading.variables import kebab
from mnemo.features.mentions.facts import FLAG
from mnemo.formats.source import syntax
from mnemo.formats.source.languages import node_text
from mnemo.formats.source.syntax import Call

if TYPE_CHECKING:
    from tree_sitter import Node

_DERIVE = rb"derive\([^()]*\b(?:Parser|Args|Subcommand|StructOpt|Clap)\b"
_ATTRIBUTE_NAMES = ("arg", "clap", "command", "structopt")
_ALIAS = r"(?:visible_)?alias(?:es)?"
_PASSES_FLAGS_ON = ("trailing_var_arg", "allow_hyphen_values", "external_subcommand")

_Settings = dict[str, list["Node"]]


def read_clap(found: Collector) -> None:
    for derive in re.finditer(_DERIVE, found.utf8):
        if item := _derived_item(syntax.node_at(found.root, *derive.span())):
            _read_type(found, item)
    if re.search(rb"\bArg::|\barg!|\.subcommands?\(", found.utf8):
        _read_builder(found)


def _derived_item(node: "Node") -> "Node | None":
    """Give the struct or enum below the attribute that holds `node`."""
    attribute = next((n for n in syntax.ancestors(node) if n.type == "attribute_item"), None)
    item = attribute
    while item and (item.type == "attribute_item" or "comment" in item.type):
        item = item.next_named_sibling
    return item if item and item.type in ("struct_item", "enum_item") else None


def _settings(node: "Node") -> _Settings:
    """Map the keys of clap's attributes on a type, a field or a variant to their values' tokens."""
    settings: _Settings = {}
    above = node.prev_named_sibling
    while above and (above.type == "attribute_item" or "comment" in above.type):
        for arguments in _clap_arguments(above):
            # Such as `long`, `long = "cone"`, `long("cone")` or `aliases = ["a", "b"]`.
            for is_comma, tokens in groupby(arguments.children[1:-1], lambda t: t.type == ","):
                words = [token for token in tokens if "comment" not in token.type]
                if words and not is_comma:
                    settings.setdefault(node_text(words[0]), []).extend(words[1:])
        above = above.prev_named_sibling
    return settings


def _clap_arguments(attribute: "Node") -> Iterator["Node"]:
    """Yield the `(...)` of `#[arg(...)]`, which may stand inside a `cfg_attr`."""
    for inner in attribute.named_children:
        for tokens in (inner.children, *(child.children for child in inner.children)):
            for name, arguments in pairwise(tokens):
                if arguments.type == "token_tree" and node_text(name) in _ATTRIBUTE_NAMES:
                    yield arguments


def _quoted(settings: _Settings, keys: str) -> list[str]:
    """Give the strings in the values of the settings whose keys match a pattern."""
    found = []
    for key, tokens in settings.items():
        if re.fullmatch(keys, key):
            found += re.findall(r'"([^"]*)"', " ".join(map(node_text, tokens)))
    return found


def _derived_names(name: "Node", item: "Node") -> list[str]:
    """Give what a field or a variant is called, in the case that its type asks for."""
    style = "".join(_quoted(_settings(item), "rename_all")).lower()
    if style.startswith("snake"):
        return [kebab(name).replace("-", "_")]
    if style.startswith("lower"):
        return [kebab(name).replace("-", "")]
    if style.startswith("verbatim"):
        return [node_text(name)]
    return [kebab(name)]


def _read_type(found: Collector, item: "Node") -> None:
    """Read a struct or an enum. It has no name: it becomes a part of what includes it."""
    found.command(item)
    _read_traits(found, item, _settings(item))
    if item.type == "struct_item":
        _read_fields(found, item, item)
        return
    for variant in item.named_children[-1].named_children:
        if variant.type == "enum_variant":
            _read_variant(found, variant, item)


def _read_variant(found: Collector, variant: "Node", item: "Node") -> None:
    settings = _settings(variant)
    if "skip" in settings:
        return
    if "external_subcommand" in settings:
        found.trait(item, TAKES_ARGUMENTS)
        return
    names = []
    if "flatten" not in settings:
        own = _quoted(settings, "name") or _derived_names(variant.named_children[0], item)
        names = own + _quoted(settings, _ALIAS)
    found.command(variant, names)
    found.mount(item, variant)
    _read_traits(found, variant, settings)
    _read_fields(found, variant, item)
    body = variant.child_by_field_name("body")
    if body and body.type == "ordered_field_declaration_list":
        for payload in body.children_by_field_name("type"):
            found.mount(variant, _innermost_type(payload))


def _read_traits(found: Collector, command: "Node", settings: _Settings) -> None:
    if settings.keys() & _PASSES_FLAGS_ON:
        found.trait(command, TAKES_ANY_FLAG)
    if settings.keys() & {"allow_external_subcommands", "infer_subcommands"}:
        found.trait(command, TAKES_ARGUMENTS)
    if "hide" in settings:
        found.trait(command, HIDDEN)
    if command.type == "struct_item":
        found.outer_alias(command, _quoted(settings, _ALIAS))


def _read_fields(found: Collector, owner: "Node", item: "Node") -> None:
    body = owner.child_by_field_name("body")
    for field in body.named_children if body else ():
        name, field_type = field.child_by_field_name("name"), field.child_by_field_name("type")
        if field.type != "field_declaration" or name is None or field_type is None:
            continue
        settings = _settings(field)
        if settings.keys() & {"flatten", "subcommand"}:
            found.mount(owner, _innermost_type(field_type))
        elif "long" in settings:
            own = _quoted(settings, "long") or _quoted(settings, "name|id")
            if settings["long"] and not own:
                found.computes.add(FLAG)
            names = (own or _derived_names(name, item)) + _quoted(settings, _ALIAS)
            found.flag(owner, names, field, is_hidden="hide" in settings)
        elif not settings.keys() & {"short", "skip"}:
            found.trait(owner, TAKES_ARGUMENTS)
            if settings.keys() & _PASSES_FLAGS_ON:
                found.trait(owner, TAKES_ANY_FLAG)


def _innermost_type(node: "Node") -> "Node":
    """Give the `Fire` of `Option<Box<Fire>>`."""
    while re.match(r"(?:Option|Box)<", node_text(node)):
        node = node.named_children[-1].named_children[0]
    return node


def _read_builder(found: Collector) -> None:
    for call in found.calls(rb"new|with_name"):
        made = node_text(call.receiver).split("::")[-1] if call.receiver else ""
        if made in ("Command", "App", "SubCommand") and call.positional:
            found.command(call.node, [found.command_name(call.positional[0])])
        elif made == "Arg":
            _read_argument(found, call)
    for macro in re.finditer(rb"\barg!\(\s*(?:\w+: *)?(?:-\w +)?(?:--\"?([\w-]+))?", found.utf8):
        node = syntax.node_at(found.root, macro.start(), macro.start() + 3).parent
        if node and node.type == "macro_invocation":
            _note_argument(found, node, [macro[1].decode()] if macro[1] else [])
    for call in found.calls(rb"subcommands?"):
        for child in syntax.elements(next(iter(call.positional), None)):
            found.mount(call.receiver, child)
    for call in found.calls(_ALIAS.encode()):
        found.alias(call.receiver, syntax.strings(*call.positional))
    for call in found.calls(rb"allow_external_subcommands"):
        found.trait(call.receiver, TAKES_ARGUMENTS)


def _read_argument(found: Collector, made: Call) -> None:
    """Read the chain that starts with `Arg::new("cone")`."""
    names: list[str] = []
    is_named = False
    for call in _chain_after(made.node):
        is_named |= call.name in ("long", "short")
        if call.name == "long" and call.positional:
            names.insert(0, found.flag_name(call.positional[0]))
        elif re.fullmatch(_ALIAS, call.name):
            names += syntax.strings(*call.positional)
    if names or not is_named:
        _note_argument(found, made.node, names)


def _note_argument(found: Collector, start: "Node", names: list[str]) -> None:
    """Note a flag, or with no names a positional argument, of the command that is given it."""
    whole = next((call.node for call in reversed(_chain_after(start))), start)
    owner = None
    for node in list(syntax.ancestors(whole))[:3]:
        call = syntax.as_call(node)
        if call and call.name in ("arg", "args"):
            owner = call.receiver
    if names:
        found.flag(owner, names, whole, is_hidden=".hide(true)" in node_text(whole))
    elif owner:
        found.trait(owner, TAKES_ARGUMENTS)


def _chain_after(node: "Node") -> list[Call]:
    """List the calls that are chained onto an expression."""
    calls = []
    while node.parent and node.parent.parent:
        call = syntax.as_call(node.parent.parent)
        if call is None or call.receiver != node:
            break
        calls.append(call)
        node = call.node
    return calls
