"""What one source file says of a command line.

A *handle* names a command within that file. `@120` is the one that is made at that offset. Any
other handle is a name that the file takes from elsewhere, such as `app` or `cloud.app`. An empty
handle is a command that cannot be told, such as a function's parameter.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

# A word after the command may be a value, and not a subcommand.
TAKES_ARGUMENTS: Final = "arguments"
# It accepts flags that it does not declare, as one does that passes them on.
TAKES_ANY_FLAG: Final = "any flag"
# A flag may be cut short, as argparse allows.
TAKES_PREFIXES: Final = "prefixes"
# Its help leaves it out.
HIDDEN: Final = "hidden"
# It opens a trait that is one more name, for the command that includes this one.
ALIAS: Final = "alias "


class Command(NamedTuple):
    """One with no names is the program itself, or a group of flags for others to include."""

    handle: str
    # Its own name, and then its aliases.
    names: tuple[str, ...] = ()
    start: int = 0
    end: int = 0


class Flag(NamedTuple):
    # With their dashes. The first is its own name, and the others are aliases.
    names: tuple[str, ...]
    # The handle of the command that takes it.
    owner: str
    start: int
    end: int
    is_hidden: bool = False


class Mount(NamedTuple):
    """`child` is a subcommand of `parent`. If neither gives it a name, `parent` includes it."""

    parent: str
    child: str
    names: tuple[str, ...] = ()
    start: int = 0
    end: int = 0


class Trait(NamedTuple):
    handle: str
    trait: str


class Binding(NamedTuple):
    """A name by which other files can reach a command."""

    name: str
    handle: str


class Placement(NamedTuple):
    """A flag or a subcommand, under the command of some name."""

    parent: str
    name: str
    # The name is a handle, and stands for whatever that command brings.
    is_handle: bool = False


class Interface(NamedTuple):
    commands: tuple[Command, ...] = ()
    flags: tuple[Flag, ...] = ()
    mounts: tuple[Mount, ...] = ()
    traits: tuple[Trait, ...] = ()
    bindings: tuple[Binding, ...] = ()
    # The flags that it compares its arguments with by hand, as in `case "--dry-run":`.
    compared: tuple[Flag, ...] = ()
    # `FLAG`, `SUBCOMMAND` or both, if some such names are worked out as the program runs.
    computes: tuple[str, ...] = ()
    is_malformed: bool = False

    def definitions(self) -> list[Command | Flag | Mount]:
        """List all that gives a flag or a subcommand a name, in the order of the file."""
        everything: list[Command | Flag | Mount] = [*self.commands, *self.mounts]
        everything += self.flags + self.compared
        return sorted((each for each in everything if each.names), key=lambda each: each.start)

    def names(self) -> list[str]:
        """List every flag and subcommand, as often as the file defines it."""
        return [name for definition in self.definitions() for name in definition.names]

    def placements(self) -> Iterator[Placement]:
        """Yield where each name stands, in terms that an edit of other lines does not change."""
        labels = {handle: name for name, handle in self.bindings}
        labels |= {command.handle: command.names[0] for command in self.commands if command.names}

        def label(handle: str) -> str:
            return labels.get(handle, "" if handle.startswith("@") else handle)

        for name in self.names():
            yield Placement("", name)
        for flag in self.flags:
            yield from (Placement(label(flag.owner), name) for name in flag.names)
        own_names = {command.handle: command.names for command in self.commands}
        for mount in self.mounts:
            names = mount.names or own_names.get(mount.child, ())
            yield from (Placement(label(mount.parent), name) for name in names)
            if not names and label(mount.child):
                yield Placement(label(mount.parent), label(mount.child), is_handle=True)
