"""The formats that are read. A file's role picks one or, for a doc, its suffix."""

from importlib import import_module
from typing import Any, NamedTuple

MARKDOWN, MDX, MYST, RST, OBSIDIAN = "markdown", "mdx", "myst", "rst", "obsidian"
SOURCE, STORE, PAGE, ATTACHMENT = "source", "store", "page", "attachment"
# A file that is read only for its mentions.
MENTIONS = "mentions"
# What mentions are read as, in place of a language: a doc, and one that instructs agents.
PROSE, INSTRUCTIONS = "prose", "instructions"


class DocFormat(NamedTuple):
    suffixes: tuple[str, ...]
    # The functions in this package that take a text, and give its `Outline` and its `Block`s.
    outline: str
    blocks: str = "markdown.blocks.read_blocks"


DOC_FORMATS = {
    MARKDOWN: DocFormat((".md", ".markdown", ".mdown", ".mkd"), "markdown.outline.read_outline"),
    MDX: DocFormat((".mdx",), "mdx.read_outline"),
    MYST: DocFormat((), "myst.read_outline"),
    RST: DocFormat((".rst",), "rst.read_outline", "rst.read_blocks"),
    OBSIDIAN: DocFormat((), "obsidian.note.read_note"),
}
# Doc formats that have no reader.
UNREAD_FORMATS = {
    **dict.fromkeys((".adoc", ".asciidoc"), "AsciiDoc"),
    **dict.fromkeys((".qmd", ".rmd"), "Quarto or R Markdown"),
    ".ipynb": "notebook",
    ".mdoc": "Markdoc",
    ".mediawiki": "MediaWiki",
    ".org": "Org",
    ".pod": "POD",
    ".rdoc": "RDoc",
    ".textile": "Textile",
}
_BY_SUFFIX = {suffix: name for name, row in DOC_FORMATS.items() for suffix in row.suffixes}


def doc_format(path: str) -> str:
    """Empty for a file that is no doc."""
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower(), "")


def reader(name: str) -> Any:
    """A function by its dotted name in `mnemo`, imported only when there is something to read."""
    module, _, function = name.rpartition(".")
    return getattr(import_module(f"mnemo.{module}"), function)
