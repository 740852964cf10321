"""The fewest patterns that take in a repository's source code."""

from collections import Counter, defaultdict

from mnemo.core.model import paths
from mnemo.formats import doc_format
from mnemo.formats.source.languages import is_code

_MANY_PATTERNS = 4


def source_paths(files: list[str], more_suffixes: set[str]) -> list[str]:
    """Whole folders where they are mostly code, since other files are scanned as plain text."""

    def is_source(path: str) -> bool:
        return is_code(path) or f".{_suffix(path)}" in more_suffixes

    folders = defaultdict(list)
    for path in files:
        if not path.startswith(".") and not doc_format(path):
            folders[path.partition("/")[0] if "/" in path else ""].append(path)
    # Each pattern, with the suffixes of the files that it takes in; empty for what is not code.
    found: dict[str, set[str]] = {}
    for folder, members in folders.items():
        code = [path for path in members if is_source(path)]
        if folder and len(code) * 2 >= len(members):
            found[f"{folder}/"] = {_suffix(path) if is_source(path) else "" for path in members}
        else:
            for suffix in filter(None, set(map(_suffix, code))):
                found[f"{folder}/**/*.{suffix}" if folder else f"*.{suffix}"] = {suffix}
    hidden = {_suffix(path) for path in files if path.startswith(".") and "/" in path}
    return sorted(_by_suffix(found, hidden))


def _by_suffix(patterns: dict[str, set[str]], hidden: set[str]) -> set[str]:
    """One glob for a suffix in place of many patterns, with no file lost."""
    uses = Counter(suffix for held in patterns.values() if "" not in held for suffix in held)
    common = {suffix for suffix, count in uses.items() if count >= _MANY_PATTERNS}
    merged = {suffix for held in patterns.values() if held <= common for suffix in held}
    found = {pattern for pattern, held in patterns.items() if not held <= merged}
    for suffix in merged:
        # Hidden folders hold tools and their bundles.
        found.add(f"[!.]*/**/*.{suffix}" if suffix in hidden else f"**/*.{suffix}")
        if suffix in hidden and f"*.{suffix}" in patterns:
            found.add(f"*.{suffix}")
    return found


def _suffix(path: str) -> str:
    _, dot, suffix = paths.name(path).rpartition(".")
    return suffix if dot else ""
