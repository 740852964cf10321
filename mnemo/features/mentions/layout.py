"""Telling a project's own code from the tests, samples and tools that lie beside it."""

import re

from mnemo.core.model import paths

# `tests/loom.py`, `test_loom.py` or `loom.spec.ts`.
_TEST_PATH = r"(?:\b|_)(?:tests?|spec)(?:\b|_)|testdata|fixtures?\b|conftest|\be2e\b"
_SAMPLE_FOLDER = r"(?i)_?(?:examples?|samples?|demos?|templates?)"
_SIDE_FOLDER = (
    r"(?i)\.(?:github|ci|venv|claude|agents)|scripts?|hack|xtask|bench\w*|docs?|website|vendor\w*|third[-_]?party|node_modules"
    r"|evals?|playgrounds?|test|e2e"
)
# `test_loom.py`, `loom_test.go` or `loom.spec.ts`. A command may well be in `test.py`.
_TEST_FOLDER = r"tests|testing|__tests__|testdata|(?:__)?fixtures(?:__)?"
_TEST_FILE = r"test_.*|.*[._](?:test|spec)\.\w+|conftest\.py"


def is_test(path: str) -> bool:
    return bool(re.search(_TEST_PATH, path))


def is_test_file(path: str) -> bool:
    """Tell whether a file is surely a test, as `commands/test.py` is not."""
    is_in_tests = re.search(rf"(?:\A|/)(?:{_TEST_FOLDER})/", path)
    return bool(is_in_tests or re.fullmatch(_TEST_FILE, paths.name(path)))


def is_vendored(path: str) -> bool:
    return bool(re.search(r"(?:\A|/)(?:node_modules|_?vendor(?:ed)?|third[-_]?party)/", path))


def is_distant_sample(source: str, target: str) -> bool:
    """Tell whether `target` lies in a folder such as `examples/`, and `source` outside it.

    A doc that says `app.py` then means the reader's own file, and not the sample's.
    """
    for folder in paths.ancestors(target):
        if re.fullmatch(_SAMPLE_FOLDER, paths.name(folder)) and not paths.is_within(source, folder):
            return True
    return False


def is_aside(path: str, package: str = "") -> bool:
    """Tell whether a file in a package's folder is no part of what the package ships.

    Below `src/` and its like, a folder such as `docs` or `templates` is a module as any other.
    """
    if is_test_file(path):
        return True
    is_in_source = False
    for name in paths.parent(paths.relative(path, package)).split("/"):
        is_beside = re.fullmatch(_SIDE_FOLDER, name) or re.fullmatch(_SAMPLE_FOLDER, name)
        if is_beside and not is_in_source:
            return True
        is_in_source |= name in ("src", "lib", "cmd", "internal", "pkg", "commands")
    return False
