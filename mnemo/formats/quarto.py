"""Quarto's Markdown, in which code and cross references make anchors that the source lacks."""

from mnemo.core.model.facts import Outline
from mnemo.formats.markdown import outline as markdown


def read_outline(utf8: bytes) -> Outline:
    """Return a doc's outline as Markdown, with any other anchor allowed."""
    outline = markdown.read_outline(utf8)
    markdown.allow_any_anchor(outline)
    return outline
