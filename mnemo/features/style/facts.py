"""What is cached about the style of a doc."""

from typing import NamedTuple

from mnemo.core.model.facts import DocOptions


class StyleOptions(NamedTuple):
    locale: str
    # The most characters that each of these may have.
    paragraph: int
    sentence: int
    section: int
    # Each variant, and the term to use instead.
    glossary: tuple[tuple[str, str], ...]
    doc: DocOptions = DocOptions()


class Remark(NamedTuple):
    """A style problem as it is cached for a file's content, and so without a path."""

    rule: str
    subject: str
    message: str
    hint: str
    start: int = 0
    end: int = 0
    # In text that is frozen once it is committed.
    frozen: bool = False


class StyleRemarks(NamedTuple):
    remarks: tuple[Remark, ...] = ()
