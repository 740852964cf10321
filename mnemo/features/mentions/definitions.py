"""The names that source code defines, and those that a change takes away or renames."""

import re

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import line_end, line_start
from mnemo.core.snapshot.search import files_containing
from mnemo.features.mentions.names import MENTIONED
from mnemo.formats import doc_format
from mnemo.formats.source.comments import comments_holding
from mnemo.formats.source.languages import is_code, language_of
from mnemo.prose.readers import symbols_in

_IDENTIFIER = re.compile(rb"[A-Za-z_$][\w$]{2,}")
# `tests/loom.py`, `test_loom.py` or `loom.spec.ts`.
_TEST_PATH = r"(?:\b|_)(?:tests?|spec)(?:\b|_)"
_SIGN_OF_COMMENT = rb"[`#*]|//|--"
# Prose in no doc format, such as `llms.txt` or a Cursor rule.
_OTHER_PROSE = (".txt", ".mdc")
# A rename is told from no more of the old name's places than this.
_MAX_PLACES_COMPARED = 20


def lost_definitions(change: Change) -> dict[str, list[str]]:
    """Find the definitions that the change removed, and that a doc or comment may mention.

    Map each name to the source files that defined it before, and whose code no longer has it.
    """
    before, after = change.before, change.after
    former_files: dict[str, list[str]] = {}
    for path in change.paths:
        if not is_code(path) or before.scope.is_excluded(path) or not before.snapshot.is_file(path):
            continue
        new_path = change.new_path(path)
        for name in _names_on_removed_lines(before.text(path), after.text(new_path)):
            # The cheap tests come first: the last one parses the file.
            if not after.is_defined(MENTIONED, name) or _is_used(after, new_path, name):
                continue
            if name in _defined_names(before, path):
                former_files.setdefault(name, []).append(path)
    return former_files


def _names_on_removed_lines(old_text: bytes, new_text: bytes) -> list[str]:
    """Give the identifiers on the lines that an edit removed: the names that may be gone."""
    removed_lines = set(old_text.split(b"\n")) - set(new_text.split(b"\n"))
    identifiers = set(_IDENTIFIER.findall(b"\n".join(removed_lines)))
    return sorted(map(bytes.decode, identifiers))


def _defined_names(workspace: Workspace, path: str) -> set[str]:
    """Give the names that a source file declares. In a test, only its top-level ones count."""
    symbols = symbols_in(workspace, path)
    names = set(symbols.declared)
    if re.search(_TEST_PATH, path):
        # What a test declares inside its functions is a stub of something defined elsewhere.
        return names.intersection(symbols.defined or ())
    return names


def _is_used(workspace: Workspace, path: str, name: str) -> bool:
    """Tell whether a name occurs in the file as a whole word, outside its comments."""
    text = workspace.text(path)
    word = re.escape(name.encode())
    # A pattern that starts with the word itself is searched for much faster.
    whole_word = rb"%s(?<![\w$]%s)(?![\w$])" % (word, word)
    offsets = [match.start() for match in re.finditer(whole_word, text)]
    # Most lines show that they are no comment, which spares a parse.
    for offset in offsets:
        if not re.search(_SIGN_OF_COMMENT, text[line_start(text, offset) : offset]):
            return True
    comments = Spans(comments_holding(text, language_of(path), offsets))
    return any(offset not in comments for offset in offsets)


def unused_names(workspace: Workspace, names: set[str]) -> set[str]:
    """Give those of the names that occur nowhere in the tree except in prose and comments."""
    if not names:
        return set()
    unused = names
    for path in files_containing(workspace.snapshot, names):
        if not doc_format(path) and not path.endswith(_OTHER_PROSE):
            unused = {name for name in unused if not _is_used(workspace, path, name)}
    return unused


def new_name_of(change: Change, path: str, old_name: str) -> str:
    """Give what the change renamed a file's definition to, or "" if that is not certain.

    It is the only new definition whose name replaces the old one in lines that are otherwise the
    same, as when `def fire(x)` and `fire(1)` become `def bake(x)` and `bake(1)`.
    """
    new_path = change.new_path(path)
    old_text, new_text = change.before.text(path), change.after.text(new_path)
    old_word = re.compile(rb"(?<![\w$])%s(?![\w$])" % re.escape(old_name.encode()))
    offsets = [match.start() for match in old_word.finditer(old_text)]
    passages = [_line_and_next(old_text, offset) for offset in offsets[:_MAX_PLACES_COMPARED]]
    fitting_names = []
    for name in _defined_names(change.after, new_path) - _defined_names(change.before, path):
        new_word = name.encode()
        # If the old text has the name, even within a longer word, the lines sought below may have
        # been there all along, and would not prove a rename.
        if new_word in old_text:
            continue
        if all(old_word.sub(new_word, passage) in new_text for passage in passages):
            fitting_names.append(name)
    if len(fitting_names) == 1:
        return fitting_names[0]
    return ""


def _line_and_next(text: bytes, offset: int) -> bytes:
    """Give the line at `offset` together with the line after it."""
    next_line_start = line_end(text, offset) + 1
    return text[line_start(text, offset) : line_end(text, next_line_start)]
