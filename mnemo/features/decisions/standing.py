"""What the index keeps about each id of a series."""

from typing import NamedTuple

from mnemo.core.model.facts import ACTIVE, Status
from mnemo.prose.members import FILE


class IdStatus(NamedTuple):
    """Whether an id is in force, and what replaced it.

    It has no position, so an edit that only moves the id disturbs none of its citers.
    """

    state: str = ACTIVE
    # The words that open the status, in lower case.
    phrase: str = ""
    successors: tuple[str, ...] = ()
    # The destinations of links that name successors.
    links: tuple[str, ...] = ()
    # What defines the id: a file's name, a heading, a list item or a table row.
    form: str = FILE
    # A checksum of its text, so that its citers are rechecked if the id is given to other text.
    digest: int = 0
    # Its file records no decision, and may not even have a word.
    is_stub: bool = False
    is_blank: bool = False

    @classmethod
    def of(cls, status: Status) -> "IdStatus":
        """Give what the index keeps of a status, which is all but its position in the file."""
        return cls(status.state, status.phrase, status.successors, status.links)
