"""Which tree-sitter grammar reads a file, and loading it."""

import importlib
import os
import re
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mnemo.extract.headroom import require_room
from mnemo.model import paths
from mnemo.model.errors import UnreadableError

if TYPE_CHECKING:
    from tree_sitter import Language, Node

# Grammars with a wheel of their own, and the file names or extensions that they read.
_BUILT_IN = {
    "bash": "sh bash zsh ksh bats .bashrc .zshrc .profile .envrc",
    "c": "c",
    "c_sharp": "cs csx",
    "cpp": "h cc cpp cxx c++ hh hpp hxx h++ inl ipp cu cuh ino",
    "go": "go",
    "java": "java",
    "javascript": "js jsx mjs cjs json jsonc json5",
    "kotlin": "kt kts",
    "lua": "lua",
    "php": "php phtml",
    "python": "py pyi pyw bzl",
    "ruby": "rb rake gemspec gemfile rakefile",
    "rust": "rs",
    "scala": "scala sc sbt",
    "swift": "swift",
    "toml": "toml",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    "yaml": "yaml yml",
}
# Grammars from the `languages` extra.
_EXTRA = {
    "commonlisp": "lisp cl",
    "css": "css",
    "dockerfile": "dockerfile containerfile",
    "dot": "dot gv",
    "elisp": "el",
    "elixir": "ex exs",
    "elm": "elm",
    "embedded_template": "erb ejs",
    "erlang": "erl hrl",
    "fixed_form_fortran": "f for f77",
    "fortran": "f90 f95 f03 f08",
    "gomod": "go.mod",
    "hack": "hack",
    "haskell": "hs",
    "hcl": "hcl tf tfvars",
    "html": "html htm",
    "julia": "jl",
    "make": "mk makefile gnumakefile",
    "objc": "m mm",
    "ocaml": "ml mli",
    "perl": "pl pm",
    "ql": "ql qll",
    "r": "r",
    "sql": "sql",
}
_BY_NAME = {
    name: language for language, names in (_BUILT_IN | _EXTRA).items() for name in names.split()
}
_DATA_SUFFIX = r"(?i)\.(?:json[c5]?|ya?ml|toml|html?|css|dot|gv|mod)\Z"
_INTERPRETERS = {
    **{name: name for name in ("python", "ruby", "perl", "lua", "php")},
    **dict.fromkeys(("sh", "bash", "zsh", "dash"), "bash"),
    "node": "javascript",
}
# Wheels that hold several grammars: the module and the function that loads each.
_SHARED_WHEELS = {
    "php": ("php", "language_php"),
    "tsx": ("typescript", "language_tsx"),
    "typescript": ("typescript", "language_typescript"),
}
# Not far past these depths, the grammar overruns a buffer and takes the process with it.
_MAX_INDENTS = {"python": 300, "yaml": 120, "rst": 90}
# The capsule keeps a pointer to its name, so the name must outlive it.
_LARGE, _MINIFIED_LINE = 500_000, rb"(?m)^.{20000,}+"
_STRING_OR_COMMENT = (
    rb""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`|\\.|/\*.*?(?:\*/|\Z)|//.*"""
)
_CAPSULE = b"tree_sitter.Language"


def language_of(path: str) -> str:
    name = paths.name(path).lower()
    if "." not in name:
        return _BY_NAME.get(name, "") if name.endswith("file") else ""
    by_stem = "dockerfile" if name.startswith("dockerfile.") else ""
    return _BY_NAME.get(name) or _BY_NAME.get(name.rpartition(".")[2], by_stem)


def is_code(path: str) -> bool:
    """Whether it is a program, as against data or markup."""
    return bool(language_of(path)) and not re.search(_DATA_SUFFIX, path)


def language_of_script(utf8: bytes) -> str:
    shebang = re.match(rb"#!\s*\S*/(?:env\s+(?:-\S+\s+)*)?([a-z]+)", utf8)
    return _INTERPRETERS.get(shebang[1].decode(), "") if shebang else ""


def names_definitions(language: str) -> bool:
    """Whether the grammar marks definitions in the way that `symbols` understands."""
    return language in _BUILT_IN


def parse(language: str, utf8: bytes) -> "Node | None":
    """The syntax tree's root, or None where no grammar is installed."""
    grammar = _grammar(language) if language else None
    if grammar is None:
        return None
    from tree_sitter import Parser

    if len(utf8) > _LARGE and language in ("javascript", "typescript", "tsx", "css"):
        utf8 = re.sub(_MINIFIED_LINE, _only_comments, utf8)
    require_room(utf8, b"\n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", 600)
    if (limit := _MAX_INDENTS.get(language)) and _is_deeper(utf8, limit):
        raise UnreadableError(f"it is nested more than {limit} deep")
    return Parser(grammar).parse(utf8).root_node


def _only_comments(line: re.Match[bytes]) -> bytes:
    """The tree of minified code would take a hundred times its size, and tell no more."""
    kept = bytearray(b" " * len(line[0]))
    for token in re.finditer(_STRING_OR_COMMENT, line[0]):
        if token[0][:1] == b"/":
            kept[token.start() : token.end()] = token[0]
    return bytes(kept)


def _is_deeper(utf8: bytes, limit: int) -> bool:
    if not re.search(rb"\n[-?: \t]{%d}" % limit, b"\n" + utf8):
        return False
    columns: list[int] = []
    for line in re.finditer(rb"(?m)^([ \t]*+)((?:[-?:][ \t]++)*+)[^\s#]", utf8):
        indent = len(line[1])
        while columns and columns[-1] >= indent:
            columns.pop()
        columns += [indent, *(indent + gap.end() for gap in re.finditer(rb"[ \t]+", line[2]))]
        if len(columns) > limit:
            return True
    return False


@cache
def _grammar(language: str) -> "Language | None":
    from tree_sitter import Language

    if language in _EXTRA:
        capsule = _extra_capsule(language)
        return None if capsule is None else Language(capsule)
    module, function = _SHARED_WHEELS.get(language, (language, "language"))
    return Language(getattr(importlib.import_module(f"tree_sitter_{module}"), function)())


def _extra_capsule(language: str) -> object | None:
    # The package's own loader fails on tree-sitter 0.22 and later, so its library is opened here.
    spec = find_spec("tree_sitter_languages")
    if spec is None or spec.origin is None:
        return None
    import ctypes

    name = "languages.dll" if os.name == "nt" else "languages.so"
    entry_point = ctypes.CDLL(os.path.join(os.path.dirname(spec.origin), name))[
        f"tree_sitter_{language}"
    ]
    entry_point.restype = ctypes.c_void_p
    signature = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
    )
    capsule: object = signature(("PyCapsule_New", ctypes.pythonapi))(entry_point(), _CAPSULE, None)
    return capsule
