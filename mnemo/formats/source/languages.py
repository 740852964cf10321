"""Which tree-sitter grammar reads a file, and loading it."""

import os
import re
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mnemo.core.model import paths
from mnemo.core.model.errors import UnreadableError
from mnemo.formats.headroom import require_room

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
_DATA_SUFFIX = r"(?i)\.(?:json[c5]?|ya?ml|toml|html?|css|dot|gv|mod)\Z"
# The program in `#!/bin/sh` or `#!/usr/bin/env -S python3`.
_SHEBANG = rb"#!\s*\S*/(?:env\s+(?:-\S+\s+)*)?([a-z]+)"
_INTERPRETERS = {
    **{name: name for name in ("python", "ruby", "perl", "lua", "php")},
    **dict.fromkeys(("sh", "bash", "zsh", "dash"), "bash"),
    "node": "javascript",
}
# Not far past these depths, the grammar overruns a buffer and takes the process with it.
_MAX_INDENTS = {"python": 300, "yaml": 120, "rst": 90}
# A line's indent, and the `- `, `? ` and `: ` by which YAML nests within one line.
_LINE_OPENING = rb"(?m)^([ \t]*+)((?:[-?:][ \t]++)*+)[^\s#]"
# The characters that may start a node, and the memory that each of those takes.
_MARKS, _BYTES_PER_MARK = b"\n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", 600
# In a file of these languages that is this large, a line this long is minified code.
_MINIFIED_LANGUAGES = ("javascript", "typescript", "tsx", "css")
_LARGE_BYTES = 500_000
_MINIFIED_LINE = rb"(?m)^.{20000,}+"
_STRING_OR_COMMENT = (
    rb""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`|\\.|/\*.*?(?:\*/|\Z)|//.*"""
)
# The capsule keeps a pointer to its name, so the name must outlive it.
_CAPSULE_NAME = b"tree_sitter.Language"


def _languages_by_name() -> dict[str, str]:
    """Return the language for each file name and extension."""
    languages = {}
    for language, names in (_BUILT_IN | _EXTRA).items():
        for name in names.split():
            languages[name] = language
    return languages


_BY_NAME = _languages_by_name()


def language_of(path: str) -> str:
    """Return the language of a file by its name or extension, or "" if it is not known."""
    name = paths.name(path).lower()
    if "." not in name:
        # `Makefile` has a language, but a program called `go` is not Go.
        return _BY_NAME.get(name, "") if name.endswith("file") else ""
    if name in _BY_NAME:
        return _BY_NAME[name]
    _, _, extension = name.rpartition(".")
    if extension in _BY_NAME:
        return _BY_NAME[extension]
    if name.startswith("dockerfile."):
        return "dockerfile"
    return ""


def is_code(path: str) -> bool:
    """Tell whether a file is a program, as against data or markup."""
    return bool(language_of(path)) and not re.search(_DATA_SUFFIX, path)


def language_of_script(utf8: bytes) -> str:
    """Return the language that a script's `#!` line names, or "" if it is not known."""
    shebang = re.match(_SHEBANG, utf8)
    if shebang is None:
        return ""
    return _INTERPRETERS.get(shebang[1].decode(), "")


def can_read_definitions(language: str) -> bool:
    """Tell whether the names that a file defines can be read from this language's syntax tree.

    Only the built-in grammars are known to label definitions as `read_symbols` expects.
    """
    return language in _BUILT_IN


def parse(language: str, utf8: bytes) -> "Node | None":
    """Return the root of a text's syntax tree, or None if the language has no grammar installed."""
    if not language:
        return None
    grammar = _grammar(language)
    if grammar is None:
        return None
    from tree_sitter import Parser

    if len(utf8) > _LARGE_BYTES and language in _MINIFIED_LANGUAGES:
        # Minified lines are blanked except for their comments, to keep the tree small.
        utf8 = re.sub(_MINIFIED_LINE, _only_comments, utf8)
    # Raise `MemoryError` now if the tree would not fit in memory, which would crash the parser. Its
    # size is estimated from the number of punctuation marks.
    require_room(utf8, _MARKS, _BYTES_PER_MARK)
    limit = _MAX_INDENTS.get(language)
    # Some grammars overrun a buffer on very deep indentation, and crash the process.
    if limit and _is_nested_deeper(utf8, limit):
        raise UnreadableError(f"it is nested more than {limit} deep")
    return Parser(grammar).parse(utf8).root_node


def node_text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def _only_comments(line: re.Match[bytes]) -> bytes:
    """Return a minified line with spaces for all but its comments.

    The tree of minified code would take a hundred times its size, and tell no more.
    """
    kept = bytearray(b" " * len(line[0]))
    for token in re.finditer(_STRING_OR_COMMENT, line[0]):
        if token[0].startswith(b"/"):
            kept[token.start() : token.end()] = token[0]
    return bytes(kept)


def _is_nested_deeper(utf8: bytes, limit: int) -> bool:
    """Tell whether more than `limit` levels of indentation are ever open at once.

    Some grammars crash on that. Each marker in a YAML line such as `- - - a` opens a level too.
    """
    # Each level takes at least one column, which rules out nearly every file.
    if not re.search(rb"\n[-?: \t]{%d}" % limit, b"\n" + utf8):
        return False
    open_columns: list[int] = []
    for line in re.finditer(_LINE_OPENING, utf8):
        indent, markers = len(line[1]), line[2]
        while open_columns and open_columns[-1] >= indent:
            open_columns.pop()
        open_columns.append(indent)
        for gap in re.finditer(rb"[ \t]+", markers):
            open_columns.append(indent + gap.end())
        if len(open_columns) > limit:
            return True
    return False


@cache
def _grammar(language: str) -> "Language | None":
    """Load a language's grammar. None if it is in the `languages` extra, which is not installed."""
    from tree_sitter import Language

    if language not in _EXTRA:
        return Language(_built_in_capsule(language))
    capsule = _extra_capsule(language)
    if capsule is None:
        return None
    return Language(capsule)


def _built_in_capsule(name: str) -> object:
    """Import the wheel of one grammar, and return the pointer that tree-sitter takes for it."""
    match name:
        case "bash":
            from tree_sitter_bash import language
        case "c":
            from tree_sitter_c import language
        case "c_sharp":
            from tree_sitter_c_sharp import language
        case "cpp":
            from tree_sitter_cpp import language
        case "go":
            from tree_sitter_go import language
        case "java":
            from tree_sitter_java import language
        case "javascript":
            from tree_sitter_javascript import language
        case "kotlin":
            from tree_sitter_kotlin import language
        case "lua":
            from tree_sitter_lua import language
        case "php":
            from tree_sitter_php import language_php as language
        case "python":
            from tree_sitter_python import language
        case "rst":
            from tree_sitter_rst import language
        case "ruby":
            from tree_sitter_ruby import language
        case "rust":
            from tree_sitter_rust import language
        case "scala":
            from tree_sitter_scala import language
        case "swift":
            from tree_sitter_swift import language
        case "toml":
            from tree_sitter_toml import language
        case "tsx":
            from tree_sitter_typescript import language_tsx as language
        case "typescript":
            from tree_sitter_typescript import language_typescript as language
        case "yaml":
            from tree_sitter_yaml import language
        case _:
            raise ValueError(f"no grammar is called {name}")
    return language()


def _extra_capsule(language: str) -> object | None:
    """Return the pointer to a grammar of the `languages` extra, or None if that is not installed.

    The package's own loader fails on tree-sitter 0.22 and later, so its library is opened here.
    """
    spec = find_spec("tree_sitter_languages")
    if spec is None or spec.origin is None:
        return None
    import ctypes

    name = "languages.dll" if os.name == "nt" else "languages.so"
    library = ctypes.CDLL(os.path.join(os.path.dirname(spec.origin), name))
    entry_point = library[f"tree_sitter_{language}"]
    entry_point.restype = ctypes.c_void_p
    signature = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
    )
    new_capsule = signature(("PyCapsule_New", ctypes.pythonapi))
    capsule: object = new_capsule(entry_point(), _CAPSULE_NAME, None)
    return capsule
