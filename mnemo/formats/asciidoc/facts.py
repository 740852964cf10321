"""What is cached about an AsciiDoc file, besides what every doc has."""

from typing import NamedTuple


class Step(NamedTuple):
    """One thing that a file adds to its document. `steps.py` lists the actions."""

    action: str
    name: str = ""
    text: str = ""
    # The words by which a cross reference may name a section or an anchor.
    reftext: str = ""
    is_conditional: bool = False


class Steps(NamedTuple):
    steps: tuple[Step, ...] = ()
    # It opens with a document's title, as `= Title` is.
    has_title: bool = False
