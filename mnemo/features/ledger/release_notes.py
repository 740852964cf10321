"""Finding a project's release notes, and the patterns that will take in those of new packages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.foreign import is_sample
from mnemo.core.model.roles import Role
from mnemo.formats import doc_format

_ARCHIVED = r"(?:old|legacy|archived?)"
# `CHANGELOG`, `release-notes`, `CHANGES-v2.x` or `NEWS.old`.
_NAME = (
    rf"(?i)(?:{_ARCHIVED}[-_.])?"
    r"(?P<word>change[-_]?log|changes|history|news|release[-_]?notes|releases)"
    rf"(?:[-_.](?:(?:pre[-_]?)?v?[0-9][0-9x.-]*|{_ARCHIVED}))?"
)
_UNRELEASED_TITLE = r"(?i)\[?unreleased"
# Release notes show what they are within this many characters.
_HEAD_LENGTH = 64_000
# A file of this many bytes is a title at most, as a new package's changelog is.
_STUB_SIZE = 200


def is_release_notes(workspace: Workspace, path: str) -> bool:
    """Tell whether a file is named as release notes are, and lists releases or coming changes."""
    name = paths.name(path)
    # This spares most commits the compiling of the pattern.
    if not any(word in name.lower() for word in ("change", "history", "news", "release")):
        return False
    if doc_format(name) or name.lower().endswith(".txt"):
        name = paths.stem(name)
    match = re.fullmatch(_NAME, name)
    if not match:
        return False
    head = workspace.text(path).decode()[:_HEAD_LENGTH].encode()
    # A page that is called `releases` may have a table of the versions that are supported.
    return _lists_releases(path, head, may_be_rows=match["word"].lower() != "releases")


def _lists_releases(path: str, text: bytes, *, may_be_rows: bool) -> bool:
    from mnemo.formats import blocks_by_suffix
    from mnemo.formats.markdown.blocks import HEADING
    from mnemo.prose.plain_releases import listed_releases, with_version_lines
    from mnemo.prose.releases import read_releases

    blocks = with_version_lines(text, blocks_by_suffix(path, text))
    if any(block.kind == HEADING and re.match(_UNRELEASED_TITLE, block.text) for block in blocks):
        return True
    return any(read_releases(blocks)) or (may_be_rows and any(listed_releases(blocks)))


def unguarded_release_notes(
    workspace: Workspace, files: Iterable[str]
) -> Iterator[tuple[str, str]]:
    """Yield the release notes that `ledger.releases` lacks, each after the way to list it."""
    for path in files:
        if Role.RELEASES in workspace.roles(path) or not is_release_notes(workspace, path):
            continue
        if not is_sample(workspace.show(path)):
            yield workspace.show(path), path


def release_patterns(release_notes: Sequence[str], others: Mapping[str, int]) -> list[str]:
    """Give patterns for release notes, such as `packages/*/CHANGELOG.md` for two packages' files.

    `others` has the size of each file that has one of their names, and no releases. A pattern is
    used only if most of the files that it takes in are release notes, or are about to be.
    """
    families = defaultdict(list)
    for path in release_notes:
        *folders, name = path.split("/")
        # Packages lie below one folder, as in `crates/a/`, or else at the top.
        top = folders[0] if len(folders) > 1 else ""
        families[top, len(folders), name].append(path)
    patterns = []
    for family in families.values():
        pattern = _pattern_for(family)
        is_taken_in = Patterns([pattern]).matches
        strangers = [path for path in others if is_taken_in(path) and others[path] > _STUB_SIZE]
        patterns += [pattern] if len(strangers) < len(family) else family
    return sorted(patterns)


def _pattern_for(family: list[str]) -> str:
    """Put `*` for the package's folder, and for any other in which the paths differ."""
    columns = list(zip(*(path.split("/") for path in family), strict=True))
    names = [column[0] if len(set(column)) == 1 else "*" for column in columns]
    is_a_package = len(names) > 2 and names[-1].startswith("CHANGE")
    if len(family) > 1 or is_a_package:
        names[-2] = "*"
    return "/".join(names)
