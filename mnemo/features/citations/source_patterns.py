"""The patterns that take in a repository's source code, and the code that is still to come."""

import os
import re
from collections import defaultdict

from mnemo.core.model import paths
from mnemo.core.setup.survey import Survey
from mnemo.formats import UNREAD_FORMATS, doc_format
from mnemo.formats.source.languages import is_code

# With this many top folders, those that the globs cover are not listed besides.
_MANY_FOLDERS = 20
# Some language's comment marker, and a decision later on that line: `-- See ADR 7`.
_CITING_COMMENT = re.compile(rb"(?m)(?://|#|--|;|%|/\*|\(\*|^\s*[*!'])[^\n]{0,200}\bADR[-_ ]?[0-9]")
# Data and output, which may quote such a comment.
_DATA_SUFFIX = re.compile(
    r"\.(?:txt|log|csv|tsv|patch|diff|snap|lock|svg|json\w?|map|golden|out|html?)"
)


def citing_suffixes(survey: Survey) -> set[str]:
    """Give the suffixes, such as `.vhd`, of unknown languages whose comments cite decisions."""
    suffixes = set()
    for path in survey.files:
        _, suffix = os.path.splitext(path)
        if not suffix or suffix in suffixes or path.startswith("."):
            continue
        is_doc = doc_format(path) or suffix in UNREAD_FORMATS
        if is_doc or is_code(path) or _DATA_SUFFIX.fullmatch(suffix):
            continue
        text = survey.text(path)
        # The plain search is much faster, and rules out most files.
        if b"ADR" in text and _CITING_COMMENT.search(text):
            suffixes.add(suffix)
    return suffixes


def source_paths(files: list[str], more_suffixes: set[str]) -> list[str]:
    """Give the globs and folders, for `code_refs.paths`, that cover the source code.

    Each language gets a glob such as `**/*.py`, which covers a new folder too. Files with one of
    `more_suffixes`, such as `.vhd`, count as code. Hidden top folders hold tools and their bundles,
    so if `.tools/` has Python, the glob is `[!.]*/**/*.py`, and `*.py` for any at the top.
    """
    files_by_top_folder = defaultdict(list)
    suffixes_in_hidden = set()
    for path in files:
        top_folder = _top_folder(path)
        if top_folder.startswith("."):
            suffixes_in_hidden.add(_suffix(path))
        elif not path.startswith(".") and not doc_format(path):
            files_by_top_folder[top_folder].append(path)

    patterns = set()
    for folder, folder_files in files_by_top_folder.items():
        sources = [path for path in folder_files if _is_source(path, more_suffixes)]
        with_suffix = [path for path in sources if _suffix(path)]
        # A folder that is mostly code is taken whole, for its other files and its next language.
        is_mostly_code = folder and len(sources) >= len(folder_files) / 2
        is_worth_a_line = with_suffix != folder_files or len(files_by_top_folder) < _MANY_FOLDERS
        if is_mostly_code and is_worth_a_line:
            patterns.add(f"{folder}/")
        for suffix in map(_suffix, with_suffix):
            if suffix not in suffixes_in_hidden:
                patterns.add(f"**/*.{suffix}")
            elif folder:
                patterns.add(f"[!.]*/**/*.{suffix}")
            else:
                patterns.add(f"*.{suffix}")
    return sorted(patterns)


def _is_source(path: str, more_suffixes: set[str]) -> bool:
    return is_code(path) or f".{_suffix(path)}" in more_suffixes


def _top_folder(path: str) -> str:
    """Give `src` for `src/a/b.py`, and nothing for a file at the root."""
    folder, slash, _ = path.partition("/")
    if not slash:
        return ""
    return folder


def _suffix(path: str) -> str:
    """Give `py` for `src/a.py`, and nothing for a name with no dot."""
    _, dot, suffix = paths.name(path).rpartition(".")
    if not dot:
        return ""
    return suffix
