"""Make a small repository, install the hook, and try to commit two bad changes."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import BIN, prepare

FILES = {
    "AGENTS.md": "Read `docs/setup.md` before you change the build.\n",
    "CHANGELOG.md": "## 1.0.0 - 2026-05-04\n\n- Fire with gas.\n- Add a damper to the flue.\n",
    "docs/.vitepress/config.js": "export default { title: 'Kiln' }\n",
    "docs/index.md": "# Kiln\n\nFirst, [set it up](/setup).\n",
    "docs/setup.md": "# Setup\n\nLevel the floor.\n",
}
# Each command, and the exit status that it should have.
MOVE = [
    ("git mv docs/setup.md docs/install.md", 0),
    ('git commit -m "Rename the setup page"', 1),
    ("mnemo fix --apply", 0),
    ('git commit -qam "Rename the setup page"', 0),
]
REWRITE = [('git commit -am "Tidy the changelog"', 1)]


class Shell:
    """Runs commands in one folder, with none of the user's own git settings."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        variables = {key: value for key, value in prepare().items() if not key.startswith("GIT_")}
        variables["GIT_CONFIG_GLOBAL"] = os.devnull
        for role in ("AUTHOR", "COMMITTER"):
            variables |= {f"GIT_{role}_NAME": "Demo", f"GIT_{role}_EMAIL": "demo@example.com"}
        self._variables = variables

    def run(self, command: str, *, quiet: bool = False) -> int:
        """Run a command and return its exit status. A quiet one is not shown, and must succeed."""
        program, *arguments = shlex.split(command)
        if program == "mnemo":
            program = str(BIN / program)
        if not quiet:
            print(f"$ {command}", flush=True)
        words = [program, *arguments]
        process = subprocess.run(
            words, cwd=self._folder, env=self._variables, check=quiet, capture_output=quiet
        )
        return process.returncode


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        shell = Shell(folder)
        for name, text in FILES.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        for command in ("git init", "mnemo init", "mnemo install-hooks", "git add --all"):
            shell.run(command, quiet=True)
        shell.run('git commit -m "Describe the kiln"', quiet=True)
        as_expected = [shell.run(command) == status for command, status in MOVE]
        print("\nNow an agent drops an item from a release that has shipped.\n")
        notes = FILES["CHANGELOG.md"].replace("- Fire with gas.\n", "")
        Path(folder, "CHANGELOG.md").write_text(notes, encoding="utf-8")
        as_expected += [shell.run(command) == status for command, status in REWRITE]
    if all(as_expected):
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main())
