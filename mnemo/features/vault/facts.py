"""What is cached about a vault's files that are not notes."""

from typing import NamedTuple

from mnemo.core.model.refs import Ref
from mnemo.core.model.secrets import Secret


class CompiledDay(NamedTuple):
    """A day of raw captures that `vault compile` has processed, as its state file lists it."""

    day: str
    # Of the day's captures when they were compiled.
    hash: str
    # The pages that were created or updated from them.
    pages: tuple[str, ...] = ()


class Attachment(NamedTuple):
    """A vault's text file that is not Markdown."""

    secrets: tuple[Secret, ...] = ()
    refs: tuple[Ref, ...] = ()
    days: tuple[CompiledDay, ...] = ()
    is_transcript: bool = False
