"""Running git."""

import os
import subprocess
from collections.abc import Collection, Mapping
from typing import NamedTuple

from mnemo.model import paths
from mnemo.model.errors import MnemoError

# A user's own settings must not change what git prints.
_SETTINGS = [
    word
    for setting in (
        "i18n.logOutputEncoding=UTF-8",
        "log.showSignature=false",
        "log.showRoot=true",
        "log.follow=false",
        "color.ui=false",
    )
    for word in ("-c", setting)
]


class Git(NamedTuple):
    """Runs git in one folder, with `env` laid over the process's environment."""

    folder: str
    env: Mapping[str, str] = {}

    def start(self, *args: str) -> "subprocess.Popen[bytes]":
        # Replacement objects are local, so honouring them would split the verdict between clones.
        fixed = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_REPLACE_OBJECTS": "1"}
        try:
            return subprocess.Popen(
                ["git", *_SETTINGS, *args],
                cwd=self.folder,
                env={**os.environ, **self.env, **fixed},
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
        process = self.start(*args)
        out, err = process.communicate(given.encode(errors="surrogateescape"))
        return (
            process.returncode,
            out.decode(errors="surrogateescape"),
            err.decode(errors="replace"),
        )

    def run(self, *args: str, given: str = "") -> str:
        code, out, err = self.attempt(*args, given=given)
        if code:
            raise MnemoError(f"git {args[0]} failed: {err.strip()}")
        return out

    def ask(self, *args: str) -> str | None:
        """The command's answer, or None if it has none."""
        code, out, _ = self.attempt(*args)
        return None if code else out.removesuffix("\n")

    def records(self, *args: str) -> list[str]:
        """The NUL-terminated records that the command prints."""
        return self.run(*args).split("\0")[:-1]

    def files_under(self, places: Collection[str], *options: str) -> list[str]:
        """What `git ls-files` lists at or below these paths. With none, nothing."""
        specs = [f":(literal){place or '.'}" for place in places]
        return self.records("ls-files", "-z", *options, "--", *specs) if specs else []

    def tracked_with_folders(self, places: Collection[str]) -> set[str]:
        """The files of git's index that are at or below these, and the folders above them."""
        files = self.files_under(places)
        return {each for file in files for each in (file, *paths.ancestors(file))}
