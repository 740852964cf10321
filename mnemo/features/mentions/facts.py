"""What is cached about mentions, and about the scripts that they may name."""

from typing import NamedTuple

from mnemo.core.model.facts import Waiver
from mnemo.core.model.refs import Ref


class Mentioned(NamedTuple):
    """The symbols and path stems that a file may mention. The index lists it under each."""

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
    # Any other name may be a script too: the file has a `%` rule.
    is_open: bool = False
    # It does not parse, so each of its words is listed as a script.
    is_malformed: bool = False
