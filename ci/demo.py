"""Make a small repository, install the hook, and try to commit a bad change."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import BIN, prepare

FILES = {
    "mnemosyne.toml": (
        '[workspace]\ndocs = ["SPEC.md", "HISTORY.md"]\ndefault_doc = "SPEC.md"\n\n'
        '[code_refs]\npaths = ["src/"]\n'
    ),
    "SPEC.md": "# Kiln\n\n## 1. Heating\n\nRamp slowly.\n\n## 2. Cooling\n\nKeep the door shut.\n",
    "HISTORY.md": "## Changelog\n\n- Round 1: choose the fuel\n  - Gas, for even heat.\n",
    "src/kiln.py": "COOLING_HOURS = 12  # See §2.\n",
}
EDITS = {
    "SPEC.md": ("\n## 2. Cooling\n\nKeep the door shut.\n", ""),
    "HISTORY.md": ("even heat", "low cost"),
}


def main() -> int:
    variables = {key: value for key, value in prepare().items() if not key.startswith("GIT_")}
    variables["GIT_CONFIG_GLOBAL"] = os.devnull
    git = ["git", "-c", "user.name=Demo", "-c", "user.email=demo@example.com"]
    with tempfile.TemporaryDirectory() as folder:

        def run(*command: str, quiet: bool = True) -> int:
            done = subprocess.run(
                command, cwd=folder, env=variables, check=quiet, capture_output=quiet
            )
            return done.returncode

        for name, text in FILES.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        run(*git, "init")
        run(str(BIN / "mnemo"), "install-hooks")
        run(*git, "add", "--all")
        run(*git, "commit", "--message", "Describe the kiln")
        for name, (old, new) in EDITS.items():
            Path(folder, name).write_text(FILES[name].replace(old, new), encoding="utf-8")
        print("An agent has dropped a section from SPEC.md and reworded HISTORY.md.\n")
        print('$ git commit -am "Tidy the docs"', flush=True)
        refused = run(*git, "commit", "--all", "--message", "Tidy the docs", quiet=False) != 0
    return 0 if refused else 1


if __name__ == "__main__":
    sys.exit(main())
