"""What is cached about mentions, and about the scripts that they may name."""

from typing import NamedTuple

from mnemo.core.model.facts import Waiver
from mnemo.core.model.refs import Ref


class Mentioned(NamedTuple):
    """The words under which the index lists a file for its mentions."""

    mentioned: tuple[str, ...] = ()


class Mentions(NamedTuple):
    refs: tuple[Ref, ...] = ()
    waivers: tuple[Waiver, ...] = ()


class Script(NamedTuple):
    name: str
    # What it runs. Empty for a dependency, whose program some tools run by the same words.
    body: str = ""


class Scripts(NamedTuple):
    scripts: tuple[Script, ...] = ()
    # There may be more, as a pattern rule or a malformed file has.
    is_open: bool = False
