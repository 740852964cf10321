"""Mentions of a flag or a subcommand. The program is read only when one is in question."""

from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import Ref, Resolution, Target
from mnemo.core.refs.kind import Drift
from mnemo.features.mentions.commandline import files
from mnemo.features.mentions.drift import UNPARSABLE, Obstacle, fate_of_name
from mnemo.features.mentions.facts import FLAG, SUBCOMMAND
from mnemo.features.mentions.manifests import own_programs
from mnemo.features.mentions.program_name import ProgramName
from mnemo.features.mentions.scanning.words import HAS_FLAGS

_UNREAD = Obstacle(
    "no longer declares flags in a way that mnemo reads", "check that the program still takes them"
)


class CommandLineMention(ProgramName):
    """Its qualifier is the command line before it, and is empty if it stands alone."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        from mnemo.features.mentions.commandline.resolving import resolve_word

        return resolve_word(workspace, ref)

    def find_drift(self, change: Change) -> Iterator[Drift]:
        lost = files.lost_names(change)
        for path, ref in self.unedited_mentions(change, lost, lambda ref: ref.text in lost):
            from mnemo.features.mentions.commandline.drifting import drift_of

            if drift := drift_of(change, path, ref):
                yield drift

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        return f"the {self.name} {fate_of_name(change, gone, drift)}"

    def obstacle(self, change: Change, drift: Drift) -> Obstacle | None:
        from mnemo.features.mentions.commandline.traces import may_be_handed_on

        was = files.interface_in(change.before, drift.was.path)
        now = files.interface_in(change.after, change.new_path(drift.was.path))
        if now.is_malformed and not was.is_malformed:
            return UNPARSABLE
        return _UNREAD if may_be_handed_on(change, drift.was.name, drift.was.path) else None

    def index_words(self, workspace: Workspace) -> Iterable[str]:
        return map(paths.index_word, own_programs(workspace))

    def family(self, workspace: Workspace, path: str, ref: Ref) -> str:
        """Give the name of the program that the name follows, if it is one of the project's."""
        from mnemo.features.mentions.commandline.program import program_called

        written = ref.qualifier.partition(" ")[0]
        program = program_called(workspace, written) if written else None
        if program is None or (self.name == FLAG and not program.uses_a_framework):
            return ""
        return program.name

    def needs_a_known_peer(self) -> bool:
        return True

    def absence(self, workspace: Workspace, path: str, ref: Ref) -> str:
        from mnemo.features.mentions.commandline.resolving import locate

        _, position = locate(workspace, ref)
        return f"`{' '.join(position.words)}` has no {self.name} `{ref.text}`"

    def alternatives(self, workspace: Workspace, path: str, ref: Ref) -> Iterable[str]:
        from mnemo.features.mentions.commandline.resolving import locate, names_at

        return names_at(*locate(workspace, ref), self.name)

    def spellings(self, workspace: Workspace, path: str, ref: Ref) -> Iterable[str]:
        from mnemo.features.mentions.commandline.resolving import unread_spellings

        return unread_spellings(workspace, ref)

    def defining_files(self, workspace: Workspace, path: str, ref: Ref) -> list[str]:
        from mnemo.features.mentions.commandline.resolving import locate

        program, _ = locate(workspace, ref)
        # A file that defined it may be gone, and most likely lay beside the others.
        return sorted({paths.parent(file) or file for file in program.files})

    def names_defined_in(self, data: bytes, path: str) -> set[str]:
        return set(files.read_interface(data, files.languages_of(path)).names())


class FlagMention(CommandLineMention):
    name = FLAG
    rule = "stale-flag"

    def index_words(self, workspace: Workspace) -> Iterable[str]:
        # A script's flags count too, and any file may be a script.
        return [HAS_FLAGS]


class SubcommandMention(CommandLineMention):
    name = SUBCOMMAND
    rule = "stale-subcommand"
