"""New citations of a doc that does not exist, though one with nearly that name does."""

import string
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import PART, Ref
from mnemo.features.sections.parts.numbers import SIGN
from mnemo.features.sections.parts.resolving import (
    doc_called,
    docs_with_stem,
    resolve_part,
)
from mnemo.prose.parts import says_section

# Shorter names, such as `api` and `abi`, are a letter apart by chance.
_MIN_LETTERS = 4


def mistyped_problem(change: Change, path: str, ref: Ref) -> Problem | None:
    """Return the problem for `SPECS.md §9` where there is only a `SPEC.md`, or else None."""
    workspace, written = change.after, ref.doc_in_sentence
    if doc_called(workspace, path, written) or _may_exist(workspace, path, written):
        return None
    # A doc that this change renamed was rightly named, and an old typo is not this change's.
    old_path = change.old_path(path)
    if doc_called(change.before, old_path, written):
        return None
    if written in [old.doc_in_sentence for old in change.before.refs(old_path) if old.kind == PART]:
        return None
    meant = _name_meant(workspace, path, written)
    if meant is None:
        return None
    is_section = ref.text.startswith(SIGN) or says_section(ref.text)
    corrected = ref._replace(doc_in_sentence=meant)
    if not is_section and not resolve_part(workspace, path, corrected).found:
        return None
    subject = workspace.kind_of(ref).subject(workspace, ref)
    message = f"`{subject}` is said to be in {written}, but there is no such doc"
    place = Place(path, ref.start, ref.end)
    return Problem("mistyped-doc", place, written, message, f"did you mean `{meant}`?")


def _may_exist(workspace: Workspace, source: str, written: str) -> bool:
    """Tell whether several docs have this name, or git ignores a file that would have it."""
    if any(
        paths.name(doc) == paths.name(written)
        for doc in docs_with_stem(workspace, paths.stem(written))
    ):
        return True
    places = [paths.join(folder, written) for folder in paths.ancestors(source)]
    return any(is_ignored(workspace, place) for place in places if place)


def _name_meant(workspace: Workspace, source: str, written: str) -> str | None:
    """Return the written name with its one slip put right, if that makes it a doc's."""
    stem = paths.stem(written).lower()
    if len(stem) < _MIN_LETTERS:
        return None
    for respelt in _one_slip_from(stem):
        for doc in docs_with_stem(workspace, respelt):
            name = written.removesuffix(paths.name(written)) + paths.name(doc)
            if doc_called(workspace, source, name):
                return name
    return None


def _one_slip_from(stem: str) -> Iterator[str]:
    """Yield a name, and then that name with a letter dropped, added, changed or swapped.

    A digit or a letter that stands alone is no slip: `plan-2` and `plan-b` are other docs.
    """
    yield stem
    for index in range(len(stem) + 1):
        head, tail = stem[:index], stem[index:]
        for letter in string.ascii_lowercase:
            yield head + letter + tail
        if tail[:1].isalpha() and (head[-1:].isalpha() or tail[1:2].isalpha()):
            yield head + tail[1:]
            yield head + tail[1:2] + tail[0] + tail[2:]
            for letter in string.ascii_lowercase:
                yield head + letter + tail[1:]
