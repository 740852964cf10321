"""Test with the lowest versions that pyproject.toml allows.

Any arguments go to pytest, in place of the tests that are chosen here.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from environment import BIN, ROOT, SCRIPTS, TEST_EXTRAS, prepare, variables_with

# For each library, the tests that lean on it most. `tree-sitter` stands for its grammars too.
TESTS = {
    "click": "tests/cli/test_help.py",
    "detect-secrets": "tests/core/test_secret_formats.py",
    "filelock": "tests/core/test_faults.py",
    "pathspec": "tests/features/links/test_moves.py",
    "pydantic": "tests/features/vault/test_upkeep.py",
    "pygit2": "tests/core/test_git.py",
    "pygls": "tests/lsp/test_protocol.py",
    "pyromark": "tests/formats",
    "PyYAML": "tests/rewriting",
    "rapidfuzz": "tests/core/test_follow.py",
    "tomlkit": "tests/setup/test_init.py",
    "tree-sitter": "tests/features/citations/test_code.py",
    "wcmatch": "tests/core/test_globs.py",
    "mcp": "tests/mcp",
}
_TEST_TOOLS = ("docutils", "hypothesis", "pytest", "pytest-lsp", "pytest-xdist")


def _uv(*arguments: str | Path) -> None:
    subprocess.run([BIN / "uv", "--quiet", *arguments], check=True)


def _install_lowest(venv: Path, extra: str) -> None:
    """Install mnemo's libraries. `--upgrade` replaces one that is there by its lowest version."""
    lowest = ("--upgrade", "--resolution", "lowest-direct")
    # On a newer Python, an old release may have no wheel, and its source may not compile.
    wheels = ("--only-binary", ":all:")
    libraries = ("--requirements", str(ROOT / "pyproject.toml"), "--extra", extra)
    _uv("pip", "install", "--python", venv, *lowest, *wheels, *libraries)


def _passes(venv: Path, arguments: list[str]) -> bool:
    command = [str(venv / SCRIPTS / "python"), "-m", "pytest", "-q", "-n", "auto", *arguments]
    done = subprocess.run(command, cwd=ROOT, env=variables_with(venv / SCRIPTS))
    return done.returncode == 0


def _run(venv: Path, arguments: list[str]) -> bool:
    """Make the environment `venv`, run the tests in it, and tell whether they pass."""
    _uv("venv", "--python", sys.executable, venv)
    _uv("pip", "install", "--python", venv, *_TEST_TOOLS)
    _uv("pip", "install", "--python", venv, "--no-deps", "--editable", ROOT)
    # The `mcp` extra comes last, since it needs a newer pydantic than mnemo itself does.
    _install_lowest(venv, "lsp")
    if arguments:
        return _passes(venv, arguments)
    without_mcp = [tests for library, tests in TESTS.items() if library != "mcp"]
    if not _passes(venv, ["-m", "not slow", *without_mcp]):
        return False
    _install_lowest(venv, "mcp")
    return _passes(venv, ["-m", "not slow", TESTS["mcp"]])


if __name__ == "__main__":
    prepare(*TEST_EXTRAS)
    with tempfile.TemporaryDirectory() as folder:
        has_passed = _run(Path(folder, "venv"), sys.argv[1:])
    sys.exit(0 if has_passed else 1)
