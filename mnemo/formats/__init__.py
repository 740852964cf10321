"""The readers of file formats, and the table that picks a doc's reader by its suffix."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from mnemo.core.model.facts import Outline
    from mnemo.formats.markdown.blocks import Block

MARKDOWN, MDX, MYST, RST, OBSIDIAN = "markdown", "mdx", "myst", "rst", "obsidian"
ASCIIDOC, QUARTO = "asciidoc", "quarto"
# What mentions are read as, in place of a language: a doc, and one that instructs agents.
PROSE, INSTRUCTIONS = "prose", "instructions"
# And a file that tools run, such as a workflow, whose values name paths.
WIRING = "wiring"


class CodeBlock(NamedTuple):
    """The content of a block of code."""

    # None for a block that has no place to give one.
    language: bytes | None
    start: int
    end: int


# Each reader is imported when it is first called, since most runs parse no doc.
def _markdown_outline(utf8: bytes) -> "Outline":
    from mnemo.formats.markdown.outline import read_outline

    return read_outline(utf8)


def _markdown_blocks(utf8: bytes) -> list["Block"]:
    from mnemo.formats.markdown.blocks import read_blocks

    return read_blocks(utf8)


def _mdx_outline(utf8: bytes) -> "Outline":
    from mnemo.formats.mdx import read_outline

    return read_outline(utf8)


def _myst_outline(utf8: bytes) -> "Outline":
    from mnemo.formats.myst import read_outline

    return read_outline(utf8)


def _quarto_outline(utf8: bytes) -> "Outline":
    from mnemo.formats.quarto import read_outline

    return read_outline(utf8)


def _rst_outline(utf8: bytes) -> "Outline":
    from mnemo.formats.rst import read_outline

    return read_outline(utf8)


def _rst_blocks(utf8: bytes) -> list["Block"]:
    from mnemo.formats.rst import read_blocks

    return read_blocks(utf8)


def _asciidoc_outline(utf8: bytes) -> "Outline":
    from mnemo.formats.asciidoc.outline import read_outline

    return read_outline(utf8)


def _asciidoc_blocks(utf8: bytes) -> list["Block"]:
    from mnemo.formats.asciidoc.blocks import read_blocks

    return read_blocks(utf8)


def _asciidoc_code_blocks(utf8: bytes) -> Iterable[CodeBlock]:
    from mnemo.formats.asciidoc.blocks import read_code_blocks

    return read_code_blocks(utf8)


def _obsidian_outline(utf8: bytes) -> "Outline":
    from mnemo.formats.obsidian.note import read_note

    return read_note(utf8)


class DocFormat(NamedTuple):
    # Empty for a format that a site or a vault chooses for its Markdown files.
    suffixes: tuple[str, ...]
    read_outline: Callable[[bytes], "Outline"]
    read_blocks: Callable[[bytes], list["Block"]]
    # For a format whose links are no URLs: turns `my%20guide.org#setup` into what it writes.
    write_address: Callable[[str], str] | None = None
    # Whether a comment in code that names such a doc, as `guide.md#setup` does, is a link.
    is_linked_from_comments: bool = True
    # For a format whose code does not stand between Markdown's fences.
    read_code_blocks: Callable[[bytes], Iterable[CodeBlock]] | None = None

    @property
    def is_markdown(self) -> bool:
        return self.read_blocks is _markdown_blocks


DOC_FORMATS = {
    MARKDOWN: DocFormat(
        (".md", ".markdown", ".mdown", ".mkd"), _markdown_outline, _markdown_blocks
    ),
    MDX: DocFormat((".mdx",), _mdx_outline, _markdown_blocks),
    MYST: DocFormat((), _myst_outline, _markdown_blocks),
    QUARTO: DocFormat((".qmd",), _quarto_outline, _markdown_blocks),
    # Docstrings cite these pages with Sphinx's roles.
    RST: DocFormat((".rst",), _rst_outline, _rst_blocks, is_linked_from_comments=False),
    ASCIIDOC: DocFormat(
        (".adoc", ".asciidoc"),
        _asciidoc_outline,
        _asciidoc_blocks,
        read_code_blocks=_asciidoc_code_blocks,
    ),
    OBSIDIAN: DocFormat((), _obsidian_outline, _markdown_blocks),
}
# What a doc's mentions may be read as. Any other language is one of source code.
DOC_LANGUAGES = (PROSE, INSTRUCTIONS, *DOC_FORMATS)
# Doc formats that have no reader.
UNREAD_FORMATS = {
    ".rmd": "R Markdown",
    ".ipynb": "notebook",
    ".mdoc": "Markdoc",
    ".mediawiki": "MediaWiki",
    ".org": "Org",
    ".pod": "POD",
    ".rdoc": "RDoc",
    ".textile": "Textile",
}


def _formats_by_suffix() -> dict[str, str]:
    names = {}
    for name, row in DOC_FORMATS.items():
        for suffix in row.suffixes:
            names[suffix] = name
    return names


_BY_SUFFIX = _formats_by_suffix()
# A regex for the suffix of any doc, with its dot.
DOC_SUFFIX = r"\.(?:" + "|".join(suffix[1:] for suffix in _BY_SUFFIX) + r")\b"


def doc_format(path: str) -> str:
    """Return the name of a doc's format by its suffix, or "" for a file that is no doc."""
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower(), "")


def blocks_by_suffix(path: str, utf8: bytes) -> list["Block"]:
    """Read a file's blocks in the format that its suffix names, or else as Markdown."""
    return DOC_FORMATS[doc_format(path) or MARKDOWN].read_blocks(utf8)
