"""What a kind of mention must say if the program's source can show that a name does not exist."""

from collections.abc import Iterable

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Ref
from mnemo.features.mentions.drift import Mention


class ProgramName(Mention):
    """A name that can be unknown from the day it is written, such as a flag.

    `resolve` gives `NO_NAME` if it is not defined, with a `cause` if it may be right all the same.
    """

    def is_about_the_past(self, workspace: Workspace, path: str, ref: Ref) -> bool:
        from mnemo.features.mentions.voice import tells_of_the_past

        return tells_of_the_past(workspace, path, ref)

    def index_words(self, workspace: Workspace) -> Iterable[str]:
        """Give the words under which the index lists all the docs that may have such a name."""
        raise NotImplementedError

    def family(self, workspace: Workspace, path: str, ref: Ref) -> str:
        """Give what the name shares with its peers, such as its program.

        It is empty if the text does not tie the name to this project, or nothing can be told of it.
        """
        raise NotImplementedError

    def absence(self, workspace: Workspace, path: str, ref: Ref) -> str:
        """Say, for a finding, what lacks the name: "`kiln fire` has no flag `--wet`"."""
        raise NotImplementedError

    def missing_word(self, workspace: Workspace, path: str, ref: Ref) -> str:
        """Give the part of the name that does not exist."""
        return ref.text

    def alternatives(self, workspace: Workspace, path: str, ref: Ref) -> Iterable[str]:
        """Give the names that would be right in this one's place."""
        return ()

    def needs_a_known_peer(self) -> bool:
        """Tell whether only another name that resolves shows that the right source was read."""
        return False

    def spellings(self, workspace: Workspace, path: str, ref: Ref) -> Iterable[str]:
        """Give the strings that, anywhere in the code, may define the name in a way not read."""
        return ()

    def defining_files(self, workspace: Workspace, path: str, ref: Ref) -> list[str]:
        """List the files and folders whose history may show when the name was removed."""
        return []

    def names_defined_in(self, data: bytes, path: str) -> set[str]:
        """Give the names of this kind that a past version of a file defined."""
        return set()
