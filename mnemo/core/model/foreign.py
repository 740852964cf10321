"""Folders whose names say that their files are not the project's own prose and code."""

import re

_FOREIGN_FOLDER = (
    # Fixtures are often broken on purpose: `fixtures`, `__snapshots__`, `test-data`.
    r"(?i)_*(?:tests?[-_]?)?(?:fixtures?|snapshots?)_*|test[-_]?data"
    # Vendored files are not the project's to repair.
    r"|node_modules|vendor|third[-_]?party"
    # Changelog fragments link as if from the file that they will join.
    r"|\.changelog|\.changeset|changelog\.d|newsfragments"
)
# `tests`, `__tests__`, `unit-test`, `e2e`.
_TEST_FOLDER = r"(?i)_*(?:(?:\w+[-_])?tests?|testing|e2e)_*"
_SAMPLE_FOLDER = r"(?i)_*(?:examples?|samples?|templates?|demos?)_*"


def is_foreign_folder(name: str) -> bool:
    """Tell whether a folder of this name holds fixtures, vendored files or changelog fragments."""
    return bool(re.fullmatch(_FOREIGN_FOLDER, name))


def is_foreign(path: str) -> bool:
    """Tell whether a file lies in such a folder."""
    return any(map(is_foreign_folder, path.split("/")[:-1]))


def is_test_folder(name: str) -> bool:
    """Tell whether a folder of this name holds a project's tests."""
    return bool(re.fullmatch(_TEST_FOLDER, name))


def is_sample(path: str) -> bool:
    """Tell whether a file lies among tests, examples or templates."""
    folders = path.split("/")[:-1]
    return any(is_test_folder(name) or re.fullmatch(_SAMPLE_FOLDER, name) for name in folders)


def is_template(path: str) -> bool:
    """Tell whether a file is named as a template is, whose text is filled in and used elsewhere.

    That is `adr-template.md`, `templates/a.md` or `{{name}}/a.md`, but not `templates.md` or
    `template-syntax.md`, which tell of templates.
    """
    return bool(re.search(r"(?i)(?<![a-z])template(?:s?/|(?:\.\w+)*\Z)|\{\{", path))
