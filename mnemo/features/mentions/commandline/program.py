"""One program of the project, and where a command line leads in it."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from mnemo.core.index.listing import files_by_name
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.mentions.commandline.facts import TAKES_ARGUMENTS, Flag
from mnemo.features.mentions.commandline.files import framework_files, interface_in
from mnemo.features.mentions.commandline.frameworks import JAVASCRIPT, PYTHON, RUST, family_of
from mnemo.features.mentions.commandline.tree import Forest, Node, descendants
from mnemo.features.mentions.layout import is_aside
from mnemo.features.mentions.manifests import own_programs
from mnemo.formats.source.languages import is_code

_MANIFEST_LANGUAGES = {"pyproject.toml": PYTHON, "package.json": JAVASCRIPT, "Cargo.toml": RUST}
_IMPORT = rb"(?:\bfrom|\bimport|\brequire)[ (]\S+"


class Position(NamedTuple):
    """How far the words of a command line lead into a program."""

    # The program's name, and the subcommands among the words.
    words: list[str]
    # The commands that the last of those may mean, and all those on the way.
    commands: list[Node]
    passed: list[Node]
    # A word was no subcommand, so those after it are arguments.
    has_stopped: bool = False
    # The last word was a flag, whose value the next one may be.
    follows_flag: bool = False


class Program:
    def __init__(self, name: str, forest: Forest, is_own: Callable[[str], bool]) -> None:
        """Take the commands of one program from a forest. `is_own` tells its files."""
        self.name = name
        self.forest = forest
        self.files = list(filter(is_own, forest.interfaces))
        unplaced = [node for node in forest.nodes if not node.has_parent and is_own(node.path)]
        # The program may be any command that has no parent, whatever that calls itself.
        self.roots = unplaced
        self.loose_commands = [(node.names, node) for node in unplaced if node.names]
        self.loose_flags = [(path, flag) for path, flag in forest.loose_flags if is_own(path)]
        self._has_default = any(map(is_own, forest.program_traits.get(TAKES_ARGUMENTS, ())))

    @cached_property
    def computes(self) -> set[str]:
        """The kinds of name of which it works some out as it runs."""
        return {kind for path in self.files for kind in self.forest.interfaces[path].computes}

    @cached_property
    def uses_a_framework(self) -> bool:
        """Whether any flag is declared. A parser that is written by hand is never read whole."""
        return any(self.forest.interfaces[path].flags for path in self.files)

    @cached_property
    def every_flag(self) -> list[tuple[str, Flag]]:
        return self.loose_flags + [flag for n in descendants(self.roots) for flag in n.all_flags]

    def defines(self, name: str) -> bool:
        """Tell whether any of its files has a flag or a subcommand, under whatever command."""
        return any(name in self.forest.interfaces[path].names() for path in self.files)

    def position_after(self, words: Sequence[str]) -> Position:
        """Follow the words that come after the program's name. A flag is `-`, or `-=`."""
        position = Position([self.name], self.roots, self.roots)
        for word in words:
            if word.startswith("-"):
                position = position._replace(follows_flag=word == "-")
            elif commands := [node for names, node in self.choices(position) if word in names]:
                position = Position([*position.words, word], commands, position.passed + commands)
            elif position.follows_flag:
                position = position._replace(follows_flag=False)
            else:
                return position._replace(has_stopped=True)
        return position

    def choices(self, position: Position) -> list[tuple[tuple[str, ...], Node]]:
        """List the subcommands that may come next, each with its names."""
        return self.placed_choices(position) + self.loose_commands

    def placed_choices(self, position: Position) -> list[tuple[tuple[str, ...], Node]]:
        return [child for command in position.commands for child in command.subcommands]

    def takes_only_subcommands(self, position: Position) -> bool:
        """Tell whether the next word must be a subcommand, since all its other children are."""
        groups = [command for command in position.commands if command.subcommands]
        if position.commands is self.roots:
            # The program may itself be among the loose commands.
            has_loose = len(self.loose_commands) > 1
            if self._has_default or not (groups or has_loose):
                return False
        elif len(groups) < len(position.commands):
            return False
        return not any(TAKES_ARGUMENTS in group.all_traits for group in groups)

    def flags_at(self, position: Position) -> list[tuple[str, Flag]]:
        """List the flags that may follow a command line, each with its file."""
        is_astray = position.has_stopped and self.placed_choices(position)
        if is_astray or position.commands is self.roots:
            return self.every_flag
        # Prose may leave a subcommand out, and some frameworks take its flags before it.
        commands = (*position.passed, *descendants(position.commands))
        return self.loose_flags + [flag for command in commands for flag in command.all_flags]


def program_called(workspace: Workspace, written: str) -> Program | None:
    """Give the project's program that a command's first word means, or None for any other.

    The word is the program's name, or a path to it or to a script.
    """
    return workspace.once_per_file(_find_program, written)


def is_own_program(workspace: Workspace, written: str) -> bool:
    """Tell, without reading any code, whether a command's first word may be the project's."""
    return bool(_declared_name(workspace, written) or _script(workspace, written))


def _declared_name(workspace: Workspace, written: str) -> str:
    # `python -m kiln_tools` runs what is installed as `kiln-tools`.
    name = paths.name(written).removesuffix(".exe")
    spellings = (written, name, name.replace("_", "-"))
    return next((each for each in spellings if each in own_programs(workspace)), "")


def _script(workspace: Workspace, written: str) -> str:
    """Give the one source file whose path ends as a command's first word does, or ""."""
    if not is_code(written):
        return ""
    tail = "/" + written.removeprefix("./")
    same_name = workspace.once_per_file(files_by_name, "").get(paths.name(written), ())
    matches = [path for path in same_name if f"/{path}".endswith(tail)]
    return matches[0] if len(matches) == 1 else ""


def _find_program(workspace: Workspace, written: str) -> Program | None:
    if name := _declared_name(workspace, written):
        return workspace.once_per_file(_declared_program, name)
    if script := _script(workspace, written):
        forest = Forest({script: interface_in(workspace, script)})
        return Program(paths.name(script), forest, lambda _: True)
    return None


def _declared_program(workspace: Workspace, name: str) -> Program:
    """Give an installed program. Its files are those of its package, or else of its language."""
    declaring = own_programs(workspace)[name]
    language = _MANIFEST_LANGUAGES.get(paths.name(declaring)) or family_of(declaring)
    forest = workspace.once_per_file(forest_of, language)
    folder = re.sub(r"(?:\A|/)cmd/[^/]+\Z", "", paths.parent(declaring))
    # The other programs of a module of Go.
    others = [paths.parent(path) for path in own_programs(workspace).values() if "cmd/" in path]
    others = [other for other in others if other != paths.parent(declaring)]

    def own_files(package: str) -> set[str]:
        files = _files_in(forest.interfaces, package)
        return {path for path in files if not any(paths.is_within(path, o) for o in others)}

    files = own_files(folder)
    if not any(forest.interfaces[path].commands for path in files):
        files = own_files("")
    files.update(_imported_by(workspace, files, forest.interfaces.keys() - files))
    return Program(name, forest, files.__contains__)


def _imported_by(workspace: Workspace, files: Iterable[str], others: Iterable[str]) -> list[str]:
    """List those of the `others`, such as helper scripts, that one of these files imports."""
    lines = [line for path in files for line in re.findall(_IMPORT, workspace.text(path))]
    imports = b"\n".join(lines).replace(b".", b"/")
    return [
        path
        for path in others
        if f"{paths.name(paths.parent(path))}/{paths.stem(path)}".encode() in imports
    ]


def _files_in(files: Iterable[str], package: str) -> list[str]:
    return [
        path for path in files if paths.is_within(path, package) and not is_aside(path, package)
    ]


def forest_of(workspace: Workspace, language: str) -> Forest:
    files = framework_files(workspace, language)
    return Forest({path: interface_in(workspace, path) for path in files})
