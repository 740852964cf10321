"""The words that a file's code loses in a change, and that some doc or comment may mention."""

import re

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.spans import Spans
from mnemo.features.mentions.commandline.frameworks import may_define_names
from mnemo.features.mentions.edits import edit_of, only_adds
from mnemo.features.mentions.layout import is_test
from mnemo.features.mentions.manifest_files import manifest_kind
from mnemo.features.mentions.names import MENTIONED
from mnemo.formats.source.comments import comments_holding
from mnemo.formats.source.languages import is_code, language_of

IDENTIFIER = re.compile(rb"[A-Za-z_$][\w$]{2,}")
HYPHENATED_STRING = re.compile(rb"""(?<=["'])[a-z][a-z0-9]*(?:-[a-z0-9]+)+(?=["'])""")
# A field or a key of several words: `peak_heat`, `peakHeat` or `vent.interval`.
_FIELD = rb"""[A-Za-z]\w*?(?:[a-z0-9][A-Z]|_[A-Za-z])\w*|(?<=["'])[a-z]\w*(?:[.-]\w+)+(?=["'])"""
# How far back a line is read, which in minified code may be very long.
_REACH = 400
_SIGN_OF_COMMENT = rb"[`#*]|//|--"


def may_lose_a_definition(change: Change, path: str) -> bool:
    """Tell whether an edit of a file may take away a script, a flag or any name in the index."""
    if manifest_kind(path):
        return True
    if not is_code(path) or only_adds(change, path):
        return False
    if may_define_names(path, change.before.text(path)):
        return True
    return bool(vanished_words(change, path) or lost_fields(change, path))


def vanished_words(change: Change, path: str) -> set[str]:
    """Give the words that a file's code has lost, and that some doc or comment may mention."""
    return change.once(_vanished_words, path)


def _vanished_words(change: Change, path: str) -> set[str]:
    if not change.before.snapshot.is_file(path):
        return set()
    removed, new_path = edit_of(change, path).removed, change.new_path(path)
    words = {*IDENTIFIER.findall(removed), *HYPHENATED_STRING.findall(removed)}
    vanished = set()
    for word in map(bytes.decode, words):
        # The cheap test comes first: the other may parse the file.
        if change.after.is_defined(MENTIONED, word) and not is_used(change.after, new_path, word):
            vanished.add(word)
    return vanished


def is_used(workspace: Workspace, path: str, name: str) -> bool:
    """Tell whether a name occurs in the file as a whole word, and is no mere leftover there."""
    text = workspace.text(path)
    word = re.escape(name.encode())
    # A pattern that starts with the word itself is searched for much faster.
    edge = rb"[\w$-]" if "-" in name else rb"\w"
    whole_word = rb"%s(?<!%s%s)(?![\w$])" % (word, edge, word)
    offsets = []
    for match in re.finditer(whole_word, text):
        start, end = match.span()
        before = text[max(0, start - _REACH) : start].rpartition(b"\n")[2]
        if _is_leftover(path, before, text[end : end + 2]):
            continue
        # Most lines show that they are no comment, which spares a parse.
        if len(before) < _REACH and not re.search(_SIGN_OF_COMMENT, before):
            return True
        offsets.append(start)
    return any(offset not in workspace.once_per_file(_comments, path) for offset in offsets)


def _comments(workspace: Workspace, path: str) -> Spans:
    text = workspace.text(path)
    signs = (sign.start() for sign in re.finditer(_SIGN_OF_COMMENT, text))
    return Spans(comments_holding(text, language_of(path), signs))


def _is_leftover(path: str, before: bytes, after: bytes) -> bool:
    """Tell whether a word is only a file's name in settings, or part of a sentence in a test."""
    if not is_code(path):
        return before.endswith(b"/") and bool(re.match(rb"\.\w", after))
    is_in_string = before.count(b'"') % 2 or before.count(b"'") % 2
    is_among_words = re.search(rb"\w \Z", before) or re.match(rb" \w", after)
    return bool(is_in_string and is_among_words) and is_test(path)


def lost_fields(change: Change, path: str) -> set[str]:
    """Give the fields that a file has lost, as a variable's name would end: `PEAK_HEAT`."""
    if not is_code(path) or is_test(path):
        return set()
    new_text = change.after.text(change.new_path(path))
    lost = set()
    for field in set(re.findall(_FIELD, edit_of(change, path).removed)):
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[-.]", "_", field.decode()).upper()
        if field not in new_text and change.after.is_defined(MENTIONED, words):
            lost.add(words)
    return lost
