"""What a language must say of its modules, and the lookup that is the same for them all."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Reach, Resolution, Target
from mnemo.features.mentions.modules.facts import exports_in

# Why a name that was not found may be right all the same.
NOT_OURS = "the module may be another project's"
# A module passes on the names of no more others than this.
_MAX_MODULES = 400


class Module(NamedTuple):
    # Its file, or its folder if it has no file of its own.
    path: str
    # The files whose exports are its names.
    files: tuple[str, ...]
    # The folder that holds its submodules, if it may have any.
    folder: str | None = None


class Start(NamedTuple):
    """Where the lookup of a name begins."""

    module: Module
    # The words that are left to look up.
    words: Sequence[str]
    # The text surely means this module, as it does the project's own package.
    is_ours: bool = True


class Language:
    # What stands between the words of a module's name.
    separator = "."

    def package_names(self, workspace: Workspace) -> Iterable[str]:
        """Give the names under which the project's own packages are imported."""
        raise NotImplementedError

    def starts(self, workspace: Workspace, module: str, name: str) -> list[Start]:
        """List the places in the project that `name` in `module` may mean. Either may be empty."""
        raise NotImplementedError

    def submodule(self, workspace: Workspace, module: Module, name: str) -> Module | None:
        return None

    def starred(
        self, workspace: Workspace, module: Module, file: str, written: str
    ) -> Module | None:
        """Give the module whose names a file passes on, or None if it is not in the project."""
        return None

    def may_be_built(self, workspace: Workspace, module: Module, name: str) -> bool:
        """Tell whether a build may add a submodule that git does not hold."""
        return False

    def members(self, workspace: Workspace, module: Module) -> tuple[set[str], bool]:
        """Give a module's names, with those that it passes on, and whether it may have others."""
        names: set[str] = set()
        is_open = False
        modules = [module]
        for current in modules:
            for file in current.files:
                exports = exports_in(workspace, file)
                names.update(exports.names)
                is_open |= exports.is_open
                for written in exports.stars:
                    starred = self.starred(workspace, current, file, written)
                    if starred is None or len(modules) > _MAX_MODULES:
                        is_open = True
                    elif starred not in modules:
                        modules.append(starred)
        return names, is_open

    def descend(self, workspace: Workspace, start: Start) -> tuple[Module, Sequence[str]]:
        """Follow a name's words through submodules. Give the last one, and the words left."""
        module, words = start.module, start.words
        while words and (inner := self.submodule(workspace, module, words[0])):
            module, words = inner, words[1:]
        return module, words

    def look_up(self, workspace: Workspace, start: Start) -> Resolution:
        """Find a module, or a name in one. What follows that name is its own affair."""
        module, words = self.descend(workspace, start)
        if not words:
            return Resolution(Reach.FOUND, (Target(module.path),))
        target = Target(module.path, words[0])
        names, is_open = self.members(workspace, module)
        if words[0] in names or words[0].startswith("__"):
            return Resolution(Reach.FOUND, (target,))
        if is_open or self.may_be_built(workspace, module, words[0]):
            return Resolution(Reach.UNKNOWN, (target,))
        return Resolution(Reach.NO_NAME, (target,), cause="" if start.is_ours else NOT_OURS)
