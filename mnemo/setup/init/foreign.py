"""The files that are not the project's own prose: fixtures, vendored files and fragments."""

import re

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.decisions.naming import DECISION_FOLDER
from mnemo.features.decisions.scope import number_in_name
from mnemo.features.links.scope import site_of
from mnemo.formats import doc_format
from mnemo.formats.source.languages import language_of

_FOREIGN_FOLDER = re.compile(
    r"(?i)_*(?:tests?[-_]?)?(?:fixtures?|snapshots?)_*|test[-_]?data|node_modules|vendor|third[-_]?party"
    # Changelog fragments link as if from the file that they will join.
    r"|\.changelog|\.changeset|changelog\.d|newsfragments"
)
# These link to what their user will have.
_SCAFFOLDS = ("**/create-*/template*/**/*.md", "**/*.example.md")
_TESTS = r"(?:\w+[-_])?tests?|testing|e2e"
_TEST_FOLDER = re.compile(rf"(?i)_*(?:{_TESTS})_*")
_EXPLAINS = re.compile(r"(?i)readme|contributing|agents|claude")
SAMPLE_FOLDER = re.compile(rf"(?i)_*(?:{_TESTS}|examples?|samples?|templates?|demos?)_*")


def foreign_patterns(workspace: Workspace, root: str, files: list[str]) -> list[str]:
    found = _foreign_folders(files) + _rustdoc_fragments(workspace, root, files)
    found += (glob for glob in _SCAFFOLDS if any(map(Patterns([glob]).matches, files)))
    found += _test_inputs(workspace, root, files, Patterns(found))
    return found + _mock_projects(files, Patterns(found))


def _foreign_folders(files: list[str]) -> list[str]:
    """Fixtures are often broken on purpose, and vendored files are not the project's to repair."""
    found = {
        part for path in files for part in path.split("/")[:-1] if _FOREIGN_FOLDER.fullmatch(part)
    }
    return [f"**/{name}/**" for name in sorted(found)]


def _test_inputs(
    workspace: Workspace, root: str, files: list[str], excluded: Patterns
) -> list[str]:
    """Docs in the subfolders of a folder of tests are their input, unless they are only READMEs."""
    with_code = {folder for path in files if language_of(path) for folder in paths.ancestors(path)}
    found = set()
    for path in files:
        if (
            doc_format(path)
            and not _EXPLAINS.fullmatch(paths.stem(path))
            and not excluded.matches(path)
        ):
            above = reversed(paths.ancestors(path)[1:])
            tests = next((each for each in above if _TEST_FOLDER.fullmatch(paths.name(each))), "")
            # A manual may have a chapter on testing.
            is_chapter = site_of(
                workspace.scope, paths.child(root, f"{tests}/index.md")
            ) or re.search(r"(?i)(?:\A|/)docs?/", tests)
            if tests and tests in with_code and not is_chapter:
                found.add(f"{tests}/*/**/*.{path.rpartition('.')[2]}")
    return sorted(found)


def _mock_projects(files: list[str], excluded: Patterns) -> list[str]:
    """A folder among the tests that has decision records of its own is their input."""
    found = set()
    for path in files:
        if doc_format(path) and number_in_name(path, "ADR") and not excluded.matches(path):
            *above, last = paths.parent(path).split("/")
            tests = [i for i, name in enumerate(above[:-1]) if _TEST_FOLDER.fullmatch(name)]
            if tests and DECISION_FOLDER.fullmatch(last):
                project = above[: tests[-1] + 2]
                if project[-1] not in ("doc", "docs"):
                    found.add(f"{'/'.join(project)}/**/*.md")
    return sorted(found)


def _rustdoc_fragments(workspace: Workspace, root: str, files: list[str]) -> list[str]:
    """rustdoc joins these into pages, so their links lead where the tree cannot show."""
    inside = re.compile(r"(?:^|/)src/([^/]+)(/?)")
    docs = {path: at for path in files if doc_format(path) and (at := inside.search(path))}
    found = set()
    if docs:
        for path in (path for path in files if path.endswith(".rs")):
            text = workspace.text(paths.child(root, path)).decode()
            for included in re.findall(r'\bdoc\s*=\s*include_str!\(\s*"([^"]+)"', text):
                at = docs.get(paths.join(paths.parent(path), included) or "")
                if at and paths.stem(at.string).lower() != "readme":
                    found.add(f"**/src/{at[1]}" + ("/**/*.md" if at[2] else ""))
    return sorted(found)
