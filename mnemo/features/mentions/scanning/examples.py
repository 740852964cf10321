"""What a doc's examples import, and the other names that they use without defining them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.core.model.refs import IN_EXAMPLE, SYMBOL, Ref
from mnemo.features.mentions.facts import EXPORT
from mnemo.features.mentions.scanning.text import is_file_name

# `beat_weft`, `beatWeft` or `BEAT_WEFT`.
COMPOUND = re.compile(rb"\b(?=[\w$]*?(?:[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z]))[A-Za-z_][\w$]{3,80}\b")
_DATA_LANGUAGE = rb"(?i)\s*(?:toml|ya?ml|json\w?|ini|cfg|(?:dot)?env|properties|conf)\b"
_KEY = re.compile(rb"""(?m)^[ \t-]*["']?([a-z][a-z0-9]*(?:-[a-z0-9]+)+)["']? *[:=]""")
_DEFINITION = (
    rb"\b(?:def|class|fn|func|function|fun|const|let|var|val|interface|struct|enum|trait|mut"
    rb"|as|for)[ *]+(\w+)|^[ \t>.]*(?:self\.)?(\w+)(?:, *\w+)* *(?:: *[\w\[\]., |]+)?:?= "
    rb"|\bfunc \([^()]*\) (\w+)|\btype (\w+)(?: *[=<]| [a-z\[])"
)
_PROMPT = rb"[ \t]*(?:>>> |\.\.\. )?"
_PYTHON_FROM = rb"(?m)^%sfrom +(\w[\w.]*) +import +(\([^()]*\)|[^#;\n]*)" % _PROMPT
_PYTHON_IMPORT = rb"(?m)^%simport +(\w[\w.]*)(?: +as +(\w+))? *(?:#.*)?$" % _PROMPT
_JAVASCRIPT_IMPORT = (
    rb"""\b(?:import|const)\s+(?:type\s+)?(?:\w+, *)?(?:\{([^{}]*)\}|\* as (\w+)|(\w+))"""
    rb"""\s*(?:from\s*|= *require\()["']([^"'\s]+)["']"""
)
_GO_IMPORT = rb'(?m)^[ \t]*(?:import +)?(?:(\w+) +)?"([\w-]+\.[\w./-]+/[\w.-]+)" *(?://.*)?$'
_RUST_USE = rb"(?m)^[ \t#]*(?:pub )?use +(\w+::[^;]*);"
# One name of a list such as `a, b as c, type D`, and its alias.
_LISTED = (
    rb"(?:\A|[,({])\s*(?:(?:#|//).*\s*)*(?:type +)?(\w+)(?:(?: +as|:) +(\w+))?(?=\s*(?:[,)}#/]|\Z))"
)


class Example(NamedTuple):
    """The content of a block of code."""

    language: bytes
    start: int
    end: int


class _Imported(NamedTuple):
    """What a name means in a doc's examples, once one of them has imported it."""

    # As a reference's qualifier: the language, and then the module.
    qualifier: str
    # The name stands for that module, and not for something in it.
    is_module: bool


def in_examples(utf8: bytes, examples: Sequence[Example]) -> Iterator[Ref]:
    """Yield the names in a doc's examples. One example may use what an earlier one has set up."""
    own_names = set()
    for example in examples:
        if not re.match(_DATA_LANGUAGE, example.language):
            for groups in re.findall(b"(?m)" + _DEFINITION, utf8[example.start : example.end]):
                own_names.update(groups)
    imported: dict[bytes, _Imported] = {}
    for example in examples:
        if re.match(_DATA_LANGUAGE, example.language):
            for key in _KEY.finditer(utf8, example.start, example.end):
                yield _ref(SYMBOL, key, 1)
        else:
            imports = list(_imports(utf8, example, imported))
            yield from imports
            yield from _uses(utf8, example, imported, own_names, imports)
        for name in COMPOUND.finditer(utf8, example.start, example.end):
            if name[0] not in own_names:
                source = imported.get(name[0])
                yield _ref(SYMBOL, name, 0, source.qualifier if source else "")


def _ref(kind: str, match: re.Match[bytes], group: int, qualifier: str = "") -> Ref:
    text = match[group].decode(errors="replace")
    return Ref(kind, text, *match.span(group), qualifier, surrounding=IN_EXAMPLE)


def _imports(utf8: bytes, example: Example, imported: dict[bytes, _Imported]) -> Iterator[Ref]:
    """Yield the modules and the names that an example imports, and add them to `imported`."""

    def statements(pattern: bytes) -> Iterator[re.Match[bytes]]:
        return re.compile(pattern).finditer(utf8, example.start, example.end)

    def listed(statement: re.Match[bytes], group: int, qualifier: str) -> Iterator[Ref]:
        start = statement.start(group)
        for name in re.finditer(_LISTED, statement[group]):
            if name[1] == b"default":
                continue
            span = start + name.start(1), start + name.end(1)
            yield Ref(EXPORT, name[1].decode(), *span, qualifier, surrounding=IN_EXAMPLE)
            if not name[2]:
                imported[name[1]] = _Imported(qualifier, is_module=False)

    for statement in statements(_PYTHON_FROM):
        yield _ref(EXPORT, statement, 1, "python")
        yield from listed(statement, 2, f"python {statement[1].decode()}")
    for statement in statements(_PYTHON_IMPORT):
        yield _ref(EXPORT, statement, 1, "python")
        module = statement[1] if statement[2] else statement[1].split(b".")[0]
        imported[statement[2] or module] = _Imported(f"python {module.decode()}", is_module=True)
    for statement in statements(_JAVASCRIPT_IMPORT):
        qualifier = f"javascript {statement[4].decode(errors='replace')}"
        yield _ref(EXPORT, statement, 4, "javascript")
        if statement[1]:
            yield from listed(statement, 1, qualifier)
        elif statement[2]:
            imported[statement[2]] = _Imported(qualifier, is_module=True)
    for statement in statements(_GO_IMPORT):
        yield _ref(EXPORT, statement, 2, "go")
        last_step = re.sub(rb"/v[0-9]+\Z", b"", statement[2]).rpartition(b"/")[2]
        imported[statement[1] or last_step] = _Imported(f"go {statement[2].decode()}", True)
    for statement in statements(_RUST_USE):
        yield from _rust_use(utf8, *statement.span(1), imported)


def _rust_use(utf8: bytes, start: int, end: int, imported: dict[bytes, _Imported]) -> Iterator[Ref]:
    """Yield each module and name below the crate in `kiln::{heat::Ramp, Cone as C}`."""
    # The path at each open brace, and the one being read.
    outer: list[list[str]] = [[]]
    path: list[str] = []
    for token in re.compile(rb"//.*|\bas +\w+|(\w+)(::| +as\b)?|[{},]").finditer(utf8, start, end):
        if token[0] == b"{":
            outer.append(list(path))
        elif token[0] in (b"}", b","):
            if token[0] == b"}" and len(outer) > 1:
                outer.pop()
            path = list(outer[-1])
        elif token[1] and token[1] != b"self" and (not path or path[-1]):
            qualifier = f"rust {'::'.join(path)}"
            if path:
                yield _ref(EXPORT, token, 1, qualifier)
            if not token[2]:
                imported[token[1]] = _Imported(qualifier, is_module=False)
            # An alias ends the path.
            path.append("" if token[2] and token[2] != b"::" else token[1].decode())


def _uses(
    utf8: bytes,
    example: Example,
    imported: dict[bytes, _Imported],
    own_names: set[bytes],
    imports: Sequence[Ref],
) -> Iterator[Ref]:
    """Yield the later uses of what was imported: `Ramp`, or the `fire` of `kiln.fire()`."""
    if not imported:
        return
    code = bytearray(utf8[example.start : example.end])
    for ref in imports:
        code[ref.start - example.start : ref.end - example.start] = b" " * (ref.end - ref.start)
    # Strings and comments hold words, and not names.
    words = rb"""#.*|//.*|"[^"\n]*"|'[^'\n]*'|(?<![\w.:/@-])(\w+)(?![\w/-]|=[^=])((?:\.\w+)*)"""
    for use in re.finditer(words, bytes(code)):
        source = imported.get(use[1])
        if source is None or use[1] in own_names:
            continue
        start, end = use.span(1)
        if source.is_module:
            start, end = use.start(2) + 1, use.end(2)
        if start < end and not is_file_name(use[0].decode()):
            span = example.start + start, example.start + end
            text = code[start:end].decode()
            yield Ref(EXPORT, text, *span, source.qualifier, surrounding=IN_EXAMPLE)
