"""Whether a record's text outlives a change that deletes its file, or most of what is in it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.decisions.decision_series import DecisionSeries
from mnemo.features.decisions.querying import title_of
from mnemo.features.decisions.scope import decision_key
from mnemo.formats import doc_format
from mnemo.prose.document import blocks_of
from mnemo.prose.records import body_texts
from mnemo.prose.status import decision_status

# A letter of Chinese or Japanese, which put no spaces between words, or any other word.
_WORD = r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+"
_COMMON_IN_TITLES = ("adr", "use", "a", "an", "the", "for", "of", "to", "in", "and", "with")
# A text that is cut to less than this share of its words is emptied, and no longer a summary.
_SUMMARY_SHARE = 0.1
# A doc that has this share of a record's phrases has taken its text over.
_MOVED_SHARE = 0.5


def lives_on(change: Change, path: str) -> bool:
    """Tell whether a record is still there, under any name, or its text is in another doc."""
    old_words = _body_words(change.before, path)
    if any(_carries_on(change, path, old_words, heir) for heir in heirs_of(change, path)):
        return True
    phrases = set(pairwise(old_words))
    if not phrases:
        return False
    for other in change.paths:
        if other != path and doc_format(other):
            taken_over = phrases & change.once(_phrases_if_longer, other)
            if len(taken_over) >= len(phrases) * _MOVED_SHARE:
                return True
    return False


def _carries_on(change: Change, path: str, old_words: list[str], heir: str) -> bool:
    """Tell whether a record's `heir` still says enough, and is about the same thing."""
    record = change.after.doc(heir).record
    if record is None:
        # It has moved to where decisions are not read, which another rule reports.
        return True
    new_words = _body_words(change.after, heir)
    if record.is_stub or len(new_words) < len(old_words) * _SUMMARY_SHARE:
        return False
    if heir != path:
        return True
    old_title, new_title = _title_words(change.before, path), _title_words(change.after, heir)
    if not old_title or old_title & new_title:
        return True
    phrases = set(pairwise(old_words))
    return len(phrases & set(pairwise(new_words))) >= len(phrases) * _SUMMARY_SHARE


def _title_words(workspace: Workspace, path: str) -> set[str]:
    """Return the words that tell what a record is about: not `ADR`, `use` or `the`."""
    return {word for word in _words(title_of(workspace, path)) if word not in _COMMON_IN_TITLES}


def heirs_of(change: Change, path: str) -> list[str]:
    """Return the files that are the record after the change: itself, moved, or a copy of it."""
    if change.after.snapshot.is_file(path):
        return [path]
    if moved := change.moved_to(path):
        return [moved]
    return list(_namesakes(change, path))


def _namesakes(change: Change, path: str) -> Iterator[str]:
    """Yield the records that are a deleted one by their names and titles, whatever their text."""
    before, after = change.before, change.after
    number = decision_key(before.scope, path)
    title = _words(title_of(before, path))
    for other, _ in DecisionSeries(after).files_defining(number):
        # `0002-gas.ko.md` is a translation of `0002-gas.md`.
        is_original = paths.name(path).startswith(f"{paths.stem(other)}.")
        is_copy = title and title == _words(title_of(after, other))
        # A new file with its number is held to no more than an edit in place is.
        shares_subject = _title_words(before, path) & _title_words(after, other)
        if is_original or is_copy or (shares_subject and not before.snapshot.node(other)):
            yield other
    # It is renumbered, and was rewritten too much to be known by its text.
    name = _words(paths.stem(path))
    for other in change.paths:
        if Role.DECISION not in after.roles(other) or before.snapshot.node(other):
            continue
        if name == _words(paths.stem(other)) and title == _words(title_of(after, other)):
            yield other


def _body_words(workspace: Workspace, path: str) -> list[str]:
    options = workspace.scope.doc_options(path)
    blocks = blocks_of(workspace.text(path), options)
    _, status_blocks = decision_status(blocks, None, options.syntax.decision_prefix)
    return _words(" ".join(body_texts(blocks, status_blocks)))


def _phrases_if_longer(change: Change, path: str) -> set[tuple[str, str]]:
    """Return the pairs of adjacent words in a doc, if the change has made it longer."""
    text = change.after.text(path)
    if len(text) <= len(change.before.text(path)):
        return set()
    return set(pairwise(_words(text.decode())))


def _words(text: str) -> list[str]:
    return re.findall(_WORD, text.casefold())
