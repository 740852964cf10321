"""What is cached about mentions, and about the scripts that they may name."""

from typing import NamedTuple

from mnemo.core.model.facts import Waiver
from mnemo.core.model.refs import Ref

# The kinds of mention that only this feature speaks of.
# Its qualifier is the command line before it, such as `kiln fire`, or empty if it stands alone.
FLAG = "flag"
SUBCOMMAND = "subcommand"
# A module, or a name in one. Its qualifier is the language, and then any module that it is from.
EXPORT = "export"
VARIABLE = "variable"
# The path of a full address, whose qualifier is the host.
ADDRESS = "address"


class Mentioned(NamedTuple):
    """The symbols and path stems that a file may mention. The index lists it under each."""

    mentioned: tuple[str, ...] = ()


class Mentions(NamedTuple):
    refs: tuple[Ref, ...] = ()
    waivers: tuple[Waiver, ...] = ()


class Script(NamedTuple):
    """A script, a target, a task, an extra or a feature."""

    name: str
    # How it is run or asked for, such as `make` or `extra kiln`. Empty if that cannot be told.
    family: str
    # What it runs. Empty for a name that works without being defined here, as a dependency's does.
    body: str = ""


class Scripts(NamedTuple):
    scripts: tuple[Script, ...] = ()
    # The families that the file speaks for, even if it has no script of them.
    families: tuple[str, ...] = ()
    # It takes more scripts from a file or a program that is not read.
    is_partial: bool = False
    # Any other name may be a script too, or one that matches a pattern such as `test-*`.
    is_open: bool = False
    patterns: tuple[str, ...] = ()
    # It does not parse, so each of its words is listed as a script.
    is_malformed: bool = False
    # The name of the package that it describes, and the programs that the package installs.
    package: str = ""
    programs: tuple[str, ...] = ()
