"""Searching any text for the last names of paths and routes, and reading what surrounds each."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.text import line_end, line_start
from mnemo.core.snapshot.search import files_containing

# How many bytes are read on each side of a name.
CONTEXT_BYTES = 300
# How a program may separate the segments of a path: `a\b`, `"a" / "b"` or `"a" + "/b"`.
_SEPARATOR = r"""\\+|["']\s*[/+]\s*["']/?"""
# The same in a call, as in `join("a", "b")`.
_ARGUMENT_SEPARATOR = r"""["'], *["']"""
# The start of a path or URL up to a slash, written backwards: `/scod//:sptth`.
_REVERSED_LEAD = r"/(?:[\w%@+~./-]|(?<=//):)*"


class NameMatch(NamedTuple):
    """A name in a text, with the rest of the path or URL around it."""

    file: str
    start: int
    end: int
    # The text of its line on each side of it, as far as `CONTEXT_BYTES`.
    before: str
    after: str
    # The segments before it, each with its slash: the `docs/` of `docs/setup.md`.
    lead: str
    name: str
    # What follows it, such as a suffix or more segments.
    rest: str

    @property
    def is_quoted(self) -> bool:
        return self.before.endswith(("'", '"')) and self.after.startswith(self.before[-1])

    @property
    def is_key(self) -> bool:
        """Whether a colon or an equals sign follows."""
        return bool(re.match(r"""["']? *[:=]""", self.after))


def find_names(
    workspace: Workspace, names: Collection[str], within: Collection[str] = ("",)
) -> Iterator[NameMatch]:
    """Yield each place that has one of the names, `within` some files and folders or anywhere."""
    if not names:
        return
    spellings = {*names, *map(quote, names)}
    pattern = _any_whole_name(spellings)
    for file in files_containing(workspace.snapshot, spellings, within):
        if file == workspace.inputs.baseline_path:
            # Its rows follow their files by themselves.
            continue
        text = workspace.text(file)
        if file.endswith(CONFIG_NAMES):
            # The comments that `init` writes about its settings name no folder of the user's.
            text = re.sub(rb"(?m)^#.*", lambda comment: b" " * len(comment[0]), text)
        for match in pattern.finditer(text):
            yield _read_name_match(file, match)


def _any_whole_name(names: set[str]) -> re.Pattern[bytes]:
    """Compile a pattern for any of the names, the longest first, but not inside a longer name."""
    longest_first = sorted(names, key=len, reverse=True)
    alternatives = "|".join(map(re.escape, longest_first))
    pattern = rf"(?<![\w.-])(?:{alternatives})(?![\w-])"
    return re.compile(pattern.encode(errors="surrogateescape"))


def _read_name_match(file: str, match: re.Match[bytes]) -> NameMatch:
    """Split the text around a match for a name into the path before it and what follows."""
    text = match.string
    start, end = match.span()
    context_start = max(line_start(text, start), start - CONTEXT_BYTES)
    context_end = min(line_end(text, end), end + CONTEXT_BYTES)
    before = text[context_start:start].decode(errors="ignore")
    after = text[end:context_end].decode(errors="ignore")
    rest = re.match(r"[\w./-]*", after)
    assert rest is not None
    lead = unquote(path_at_end(_with_slashes(before)))
    name = unquote(match[0].decode(errors="surrogateescape"))
    return NameMatch(file, start, end, before, after, lead, name, rest[0])


def _with_slashes(text: str) -> str:
    """Respell `"a" / "b"`, `join("a", "b")` and a path with backslashes as `a/b`."""
    separator = _SEPARATOR
    if "(" in text:
        separator += f"|{_ARGUMENT_SEPARATOR}"
    return re.sub(separator, "/", text)


def path_at_end(text: str) -> str:
    """Return the path segments that a text ends with: `see docs/api/` gives `docs/api/`."""
    # A pattern can only be matched forwards, so the text is turned around.
    reversed_path = re.match(_REVERSED_LEAD, text[::-1])
    if reversed_path is None:
        return ""
    return reversed_path[0][::-1]
