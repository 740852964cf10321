"""Running git."""

import os
import subprocess
from collections.abc import Collection, Mapping
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError

# A user's own settings must not change what git prints.
_SETTINGS = (
    *("-c", "i18n.logOutputEncoding=UTF-8"),
    *("-c", "log.showSignature=false"),
    *("-c", "log.showRoot=true"),
    *("-c", "log.follow=false"),
    *("-c", "color.ui=false"),
)
_VARIABLES = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    # Replacement objects are local, so honouring them would split the verdict between clones.
    "GIT_NO_REPLACE_OBJECTS": "1",
    # A hook inherits these from a command such as `git --literal-pathspecs commit`.
    **{f"GIT_{kind}_PATHSPECS": "0" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")},
}


class Git(NamedTuple):
    """Runs git in one folder, with `env` laid over the process's environment."""

    folder: str
    env: Mapping[str, str] = {}

    def start(self, *args: str) -> "subprocess.Popen[bytes]":
        """Start git with pipes for all three streams, and return without waiting for it."""
        try:
            return subprocess.Popen(
                ["git", *_SETTINGS, *args],
                cwd=self.folder,
                env={**os.environ, **self.env, **_VARIABLES},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                # Past a limit on file size, git then fails cleanly and leaves no lock behind.
                restore_signals=False,
            )
        except OSError as error:
            raise MnemoError(
                f"cannot run git: {error.strerror}", "install git and put it on PATH"
            ) from None

    def attempt(self, *args: str, given: str = "") -> tuple[int, str, str]:
        """Run git with `given` as its input, and return its exit code, output and errors."""
        process = self.start(*args)
        out, err = process.communicate(given.encode(errors="surrogateescape"))
        return (
            process.returncode,
            out.decode(errors="surrogateescape"),
            err.decode(errors="replace"),
        )

    def run(self, *args: str, given: str = "") -> str:
        """Run git with `given` as its input, and return its output. Raise if it fails."""
        code, out, err = self.attempt(*args, given=given)
        if code:
            raise MnemoError(f"git {args[0]} failed: {err.strip()}")
        return out

    def ask(self, *args: str) -> str | None:
        """Run git and return its output without the last line break, or None if it fails."""
        code, out, _ = self.attempt(*args)
        if code:
            return None
        return out.removesuffix("\n")

    def records(self, *args: str) -> list[str]:
        """Run git and return the NUL-terminated records that it prints."""
        return self.run(*args).split("\0")[:-1]

    def files_under(self, prefixes: Collection[str], *options: str) -> list[str]:
        """Return what `git ls-files` lists at or below these paths. No paths give no files."""
        if not prefixes:
            return []
        pathspecs = [f":(literal){prefix or '.'}" for prefix in prefixes]
        return self.records("ls-files", "-z", *options, "--", *pathspecs)

    def tracked_with_folders(self, prefixes: Collection[str]) -> set[str]:
        """Return the files of git's index at or below these paths, and the folders above them."""
        tracked = set()
        for file in self.files_under(prefixes):
            tracked.add(file)
            tracked.update(paths.ancestors(file))
        return tracked
