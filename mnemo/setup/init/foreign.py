"""The files that are not the project's own prose: fixtures, vendored files and fragments."""

import re

from mnemo.core.config.patterns import Patterns
from mnemo.core.model import paths
from mnemo.core.model.foreign import is_foreign_folder
from mnemo.core.setup.survey import Survey
from mnemo.formats import doc_format

# These link to what their user will have.
_SCAFFOLDS = ("**/create-*/template*/**/*.md", "**/*.example.md")
# The file or folder that lies directly in `src`: `docs` in `core/src/docs/intro.md`.
_ENTRY_OF_SRC = re.compile(r"(?:^|/)src/(?P<entry>[^/]+)(?P<slash>/?)")
# `#![doc = include_str!("docs/intro.md")]`.
_RUSTDOC_INCLUDE = re.compile(r'\bdoc\s*=\s*include_str!\(\s*"([^"]+)"')


def foreign_patterns(survey: Survey) -> list[str]:
    """Give the globs that `init` excludes: fixtures, vendored files, fragments and templates."""
    return [
        *_foreign_folders(survey.all_files),
        *_rustdoc_fragments(survey),
        *_scaffolds(survey.all_files),
    ]


def _foreign_folders(files: list[str]) -> list[str]:
    """Give a glob such as `**/vendor/**` for each folder name in `files` that `init` excludes.

    Those are the folders of fixtures, vendored files and changelog fragments.
    """
    folder_names = set()
    for path in files:
        folder_names.update(paths.parent(path).split("/"))
    return [f"**/{name}/**" for name in sorted(folder_names) if is_foreign_folder(name)]


def _scaffolds(files: list[str]) -> list[str]:
    """Give the globs for project templates, such as `**/*.example.md`, that match some file.

    `init` excludes them, since their links lead to files that only a generated project has.
    """
    globs = []
    for glob in _SCAFFOLDS:
        pattern = Patterns([glob])
        if any(pattern.matches(path) for path in files):
            globs.append(glob)
    return globs


def _rustdoc_fragments(survey: Survey) -> list[str]:
    """Give globs to exclude the docs below `src/` that Rust code includes in its documentation.

    rustdoc joins these into pages, so their links cannot be checked against the repository.
    """
    glob_by_doc = {}
    for path in survey.all_files:
        if not doc_format(path) or paths.stem(path).lower() == "readme":
            continue
        if match := _ENTRY_OF_SRC.search(path):
            # A doc in a subfolder of `src` excludes all the docs of that subfolder.
            below = "/**/*.md" if match["slash"] else ""
            glob_by_doc[path] = f"**/src/{match['entry']}{below}"
    if not glob_by_doc:
        return []
    included = _included_by_rustdoc(survey)
    return sorted({glob for doc, glob in glob_by_doc.items() if doc in included})


def _included_by_rustdoc(survey: Survey) -> set[str]:
    """Give the path of every file that a `doc` attribute in Rust code includes."""
    included = set()
    for path in survey.all_files:
        if not path.endswith(".rs"):
            continue
        for written in _RUSTDOC_INCLUDE.findall(survey.text(path).decode()):
            if target := paths.join(paths.parent(path), written):
                included.add(target)
    return included
