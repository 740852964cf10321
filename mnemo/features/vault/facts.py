"""What is cached about a vault's files that are not notes."""

from typing import NamedTuple

from mnemo.core.model.refs import Ref
from mnemo.core.model.secrets import Secret


class CompiledDay(NamedTuple):
    """What a preset's record says about a day."""

    day: str
    hash: str
    pages: tuple[str, ...] = ()


class Attachment(NamedTuple):
    """A vault's text file that is not Markdown."""

    secrets: tuple[Secret, ...] = ()
    refs: tuple[Ref, ...] = ()
    days: tuple[CompiledDay, ...] = ()
    is_transcript: bool = False
