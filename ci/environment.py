"""The checkout's own virtual environment, which the scripts here make and keep up to date."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
BIN = VENV / SCRIPTS
TEST_EXTRAS = ("dev", "languages", "lsp", "mcp")


def prepare(*extras: str) -> dict[str, str]:
    """Install mnemo with `extras` unless that is done, and return the variables to run it with."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("mnemo needs Python 3.11 or later")
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:12]
    stamps = [VENV / f"installed-{project}-{extra}" for extra in ("base", *extras)]
    if not all(stamp.exists() for stamp in stamps):
        print(f"Installing mnemo into {VENV} ...", flush=True)
        if not (VENV / "pyvenv.cfg").exists():
            venv.create(VENV, with_pip=True)
        target = f"{ROOT}[{','.join(extras)}]" if extras else str(ROOT)
        install = [str(BIN / "python"), "-m", "pip", "install", "-qq", "--editable", target]
        subprocess.run(install, check=True)
        for stamp in stamps:
            stamp.touch()
    return variables_with(BIN)


def variables_with(programs: Path) -> dict[str, str]:
    """Return the environment's variables, with this folder of programs first on `PATH`."""
    variables = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    if os.name == "nt":
        # The tests' sample texts are UTF-8, and Windows defaults to a legacy code page.
        variables["PYTHONUTF8"] = "1"
    return variables


if __name__ == "__main__":
    prepare(*TEST_EXTRAS)
