"""The fewest patterns that take in a repository's source code."""

import os
import re
from collections import Counter, defaultdict

from mnemo.core.model import paths
from mnemo.core.setup.survey import Survey
from mnemo.formats import UNREAD_FORMATS, doc_format
from mnemo.formats.source.languages import is_code

# A suffix that this many patterns take in gets one glob of its own instead.
_MANY_PATTERNS = 4
# Among the suffixes that a pattern takes in, this stands for files that are not code.
_NOT_CODE = ""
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
    """Give a short list of folders and globs, for `code_refs.paths`, that covers the source code.

    Files with one of `more_suffixes`, such as `.vhd`, count as code too. Docs and top-level hidden
    files and folders are left out.
    """
    files_by_top_folder = defaultdict(list)
    hidden_suffixes = set()
    for path in files:
        top_folder = _top_folder(path)
        if top_folder.startswith("."):
            hidden_suffixes.add(_suffix(path))
        elif not path.startswith(".") and not doc_format(path):
            files_by_top_folder[top_folder].append(path)

    suffixes_by_pattern = {}
    for folder, folder_files in files_by_top_folder.items():
        suffixes_by_pattern.update(_patterns_for_folder(folder, folder_files, more_suffixes))
    return sorted(_merged_by_suffix(suffixes_by_pattern, hidden_suffixes))


def _patterns_for_folder(
    folder: str, files: list[str], more_suffixes: set[str]
) -> dict[str, set[str]]:
    """Give patterns for the code in one top folder, each with the file suffixes that it matches.

    A folder that is mostly code gives `src/`. Any other gives globs such as `docs/**/*.py`, since
    files that are not code would be scanned as plain text. `folder` is "" for the root.
    """
    sources = []
    for path in files:
        if is_code(path) or f".{_suffix(path)}" in more_suffixes:
            sources.append(path)
    suffixes = {_suffix(path) for path in sources}
    if folder and len(sources) >= len(files) / 2:
        if len(sources) < len(files):
            # This keeps the pattern from being replaced by globs, which would lose those files.
            suffixes.add(_NOT_CODE)
        return {f"{folder}/": suffixes}
    stem = f"{folder}/**/*" if folder else "*"
    return {f"{stem}.{suffix}": {suffix} for suffix in suffixes if suffix}


def _merged_by_suffix(
    suffixes_by_pattern: dict[str, set[str]], hidden_suffixes: set[str]
) -> set[str]:
    """Shorten a set of patterns: `a/`, `b/`, `c/` and `d/` with only Python become `**/*.py`.

    A pattern is dropped only if the new globs cover all its suffixes. `hidden_suffixes` also occur
    in hidden top folders, which hold tools and their bundles, so their globs avoid those folders.
    """
    merged = _suffixes_to_merge(list(suffixes_by_pattern.values()))
    patterns = set()
    for pattern, suffixes in suffixes_by_pattern.items():
        if not suffixes.issubset(merged):
            patterns.add(pattern)
    for suffix in merged:
        if suffix not in hidden_suffixes:
            patterns.add(f"**/*.{suffix}")
            continue
        patterns.add(f"[!.]*/**/*.{suffix}")
        # The glob above needs a folder, so the files at the root keep their own.
        if f"*.{suffix}" in suffixes_by_pattern:
            patterns.add(f"*.{suffix}")
    return patterns


def _suffixes_to_merge(suffixes_of_patterns: list[set[str]]) -> set[str]:
    """Give the suffixes, such as `py`, that should each get one `**/*.py` glob.

    The argument has the suffixes that each present pattern matches. A suffix qualifies if many
    patterns match it, and some pattern with it has only such common suffixes and so can be dropped.
    """
    uses = Counter[str]()
    for suffixes in suffixes_of_patterns:
        if _NOT_CODE not in suffixes:
            uses.update(suffixes)
    common = {suffix for suffix, count in uses.items() if count >= _MANY_PATTERNS}
    merged = set()
    for suffixes in suffixes_of_patterns:
        if suffixes.issubset(common):
            merged.update(suffixes)
    return merged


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
