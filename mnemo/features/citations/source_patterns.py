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
    files and folders are left out. So if `.tools/` has Python, a glob for all Python is written
    `[!.]*/**/*.py`, since `**/*.py` would match there too.
    """
    files_by_top_folder = defaultdict(list)
    suffixes_in_hidden = set()
    for path in files:
        top_folder = _top_folder(path)
        if top_folder.startswith("."):
            suffixes_in_hidden.add(_suffix(path))
        elif not path.startswith(".") and not doc_format(path):
            files_by_top_folder[top_folder].append(path)

    suffixes_by_pattern = {}
    for folder, folder_files in files_by_top_folder.items():
        suffixes_by_pattern.update(_patterns_for_folder(folder, folder_files, more_suffixes))
    return sorted(_merged_by_suffix(suffixes_by_pattern, suffixes_in_hidden))


def _patterns_for_folder(
    folder: str, files: list[str], more_suffixes: set[str]
) -> dict[str, set[str]]:
    """Give `code_refs.paths` patterns for one top folder, each with the suffixes that it matches.

    A folder that is at least half code is taken whole, as `src/`, though its other files are then
    scanned as plain text. Any other has too many of those, and gives globs such as `docs/**/*.py`.
    `folder` is "" for the root.
    """
    sources = []
    for path in files:
        if is_code(path) or f".{_suffix(path)}" in more_suffixes:
            sources.append(path)
    suffixes = {_suffix(path) for path in sources}
    if folder and len(sources) >= len(files) / 2:
        if len(sources) < len(files):
            # The caller may swap `src/` for globs such as `**/*.py` if they cover all its
            # suffixes. No glob covers this marker, so the folder's other files stay in.
            suffixes.add(_NOT_CODE)
        return {f"{folder}/": suffixes}
    stem = f"{folder}/**/*" if folder else "*"
    return {f"{stem}.{suffix}": {suffix} for suffix in suffixes if suffix}


def _merged_by_suffix(
    suffixes_by_pattern: dict[str, set[str]], suffixes_in_hidden: set[str]
) -> set[str]:
    """Shorten a set of patterns: `a/`, `b/`, `c/` and `d/` with only Python become `**/*.py`.

    A pattern is dropped only if the new globs cover all its suffixes. `suffixes_in_hidden` occur in
    hidden top folders, which hold tools and their bundles, so their globs avoid those folders.
    """
    merged = _suffixes_to_merge(list(suffixes_by_pattern.values()))
    patterns = set()
    for pattern, suffixes in suffixes_by_pattern.items():
        if not suffixes.issubset(merged):
            patterns.add(pattern)
    for suffix in merged:
        if suffix not in suffixes_in_hidden:
            patterns.add(f"**/*.{suffix}")
            continue
        patterns.add(f"[!.]*/**/*.{suffix}")
        # The glob above needs a folder, so the files at the root keep their own.
        if f"*.{suffix}" in suffixes_by_pattern:
            patterns.add(f"*.{suffix}")
    return patterns


def _suffixes_to_merge(suffixes_of_patterns: list[set[str]]) -> set[str]:
    """Give the suffixes, such as `py`, for which one `**/*.py` should replace many patterns.

    The argument has, for each pattern proposed for `code_refs.paths`, the suffixes that it matches:
    `{"py", "sh"}` for `src/`. A suffix qualifies if many patterns match it, and one of them has
    only such common suffixes and so can be dropped.
    """
    uses = Counter[str]()
    for suffixes in suffixes_of_patterns:
        # A folder that also has files that are not code is never replaced, so it saves nothing.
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
