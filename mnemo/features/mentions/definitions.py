"""The definitions that a change removed from source files, and the names that they have now."""

import re
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.text import line_end, line_start
from mnemo.core.snapshot.search import files_containing
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.layout import is_aside, is_test
from mnemo.features.mentions.losses import HYPHENATED_STRING, IDENTIFIER, is_used, vanished_words
from mnemo.features.mentions.variables import prefix_of
from mnemo.formats import doc_format
from mnemo.formats.source.languages import is_code, language_of
from mnemo.prose.readers import symbols_in

# `beat_weft`, `beatWeft`, `BEAT_WEFT` or `beat-weft`.
COMPOUND_NAME = r".*(?:[a-z0-9][A-Z]|[A-Za-z0-9][-_][A-Za-z]).*"
# A variable that is read from the environment, or that a script or a Makefile lets users set.
_VARIABLE = (
    rb"""(?i:env|var)[^"'\n]*["']NAME["']|\benv\.NAME\b"""
    rb"""|\$\{NAME:?[-=]|(?m:^(?:export +NAME=|NAME +[:?]?=|NAME\?=))"""
)
# A key or a string gives a name only to something that does work: `list_glazes: tool({...})`,
# `name: "list_glazes"` or `server.tool("list_glazes", ...)`. Any other may be a library's word.
_REGISTERED = (
    rb"""\bNAME["']?: *(?:async\b|function\b|[\w.]*(?i:tool|command|handler)\w*\()"""
    rb"""|\b[Nn]ame["']? *[:=] *["']NAME["']"""
    rb"""|(?i:tool|command|register\w*)\(\s*["']NAME["']"""
)
# `settings["peak_heat"]`, `config.get("peak_heat")`, or a field's tag such as `yaml:"peak_heat"`.
_LOOKED_UP = (
    rb"""(?i:settings?|conf\w*|cfg|options?|opts|viper)\W?(?:\[|\.get\w*\(|\.Get\w*\()["']NAME["']"""
    rb"""|(?:yaml|toml|mapstructure):"NAME[",]|rename *= *"NAME\""""
)
_CAMEL_CASE = r"[a-z]+(?:[A-Z][a-z0-9]*)+"
# How serde and pydantic are told to spell each field so.
_WRITES_CAMEL_CASE = rb'rename_all *= *"camelCase"|\bto_camel\b'
# Prose in no doc format, such as `llms.txt` or a Cursor rule.
_OTHER_PROSE = (".txt", ".mdc")
# A file that makes an agent's skill, command or helper, which is called as the file is.
_SKILL_FILE = r"(?:.*/)?(?:([\w-]+)/SKILL|(?:commands|agents)/(?:[\w-]+/)?([\w-]+))\.md"
# A rename is told from no more of the old name's places than this.
_MAX_PLACES_COMPARED = 20


class Former(NamedTuple):
    """A file that defined a name before the change, and no longer does."""

    path: str
    # The name was seen only inside a function, so an example's word is not likely to mean it.
    is_local: bool = False
    # The code read it from the environment.
    is_variable: bool = False


def lost_definitions(change: Change) -> dict[str, list[Former]]:
    """Map each definition that the change removed, and that some text may mention, to its files."""
    lost: dict[str, list[Former]] = {}
    for path in change.paths:
        if change.before.scope.is_excluded(path) or not change.before.snapshot.is_file(path):
            continue
        if (skill := skill_name(path)) and not change.after.snapshot.node(path):
            lost.setdefault(skill, []).append(Former(path))
        elif is_code(path):
            for name in sorted(vanished_words(change, path)):
                if former := _as_definition(change.before, path, name):
                    lost.setdefault(name, []).append(former)
    return lost


def skill_name(path: str) -> str:
    """Give the name of the skill, the command or the helper that a file makes, or ""."""
    match = re.fullmatch(_SKILL_FILE, path) if path.endswith(".md") else None
    if match is None or (match[2] and not re.search(r"(?:\A|/)\.\w|plugin|\A\w+/[^/]+\Z", path)):
        return ""
    return match[1] or match[2]


def _as_definition(workspace: Workspace, path: str, name: str) -> Former | None:
    """Tell how a file defines a name: by declaring it, or as a key, a string or a variable."""
    # A script's own variables are no part of any interface, unless users may set them.
    is_shell_variable = name.isupper() and language_of(path) == "bash"
    if name in _defined_names(workspace, path) and not is_shell_variable:
        return Former(path, is_local=name in symbols_in(workspace, path).local)
    if is_test(path) or not re.fullmatch(COMPOUND_NAME, name):
        return None
    text, word = workspace.text(path), re.escape(name.encode())
    if not is_used(workspace, path, name):
        return None
    if name.isupper():
        if is_aside(path) or path.startswith("."):
            return None
        # Any other word in capitals may be the code of an error.
        if not prefix_of(workspace, name) and not re.search(_VARIABLE.replace(b"NAME", word), text):
            return None
        return Former(path, is_variable=language_of(path) != "make")
    if re.search(_REGISTERED.replace(b"NAME", word), text):
        return Former(path)
    if re.search(_LOOKED_UP.replace(b"NAME", word), text) and not is_aside(path):
        return Former(path)
    return None


def _defined_names(workspace: Workspace, path: str) -> set[str]:
    """Give the names that a source file declares. In a test, only its top-level ones count."""
    symbols = symbols_in(workspace, path)
    names = set(symbols.declared)
    if is_test(path):
        # What a test declares inside its functions is a stub of something defined elsewhere.
        return names.intersection(symbols.defined or ())
    return names


def unused_names(workspace: Workspace, names: set[str]) -> set[str]:
    """Give those of the names that occur nowhere in the tree except in prose and comments."""
    if not names:
        return set()
    unused = names
    for path in files_containing(workspace.snapshot, names):
        if not doc_format(path) and not path.endswith(_OTHER_PROSE):
            unused = {name for name in unused if not is_used(workspace, path, name)}
    return unused - _derived_from_fields(workspace, unused)


def _derived_from_fields(workspace: Workspace, names: set[str]) -> set[str]:
    """Give those of the names, such as `peakHeat`, that a serialiser makes of `peak_heat`."""
    fields = {
        re.sub(r"[A-Z]", lambda letter: f"_{letter[0].lower()}", name): name
        for name in names
        if re.fullmatch(_CAMEL_CASE, name)
    }
    derived: set[str] = set()
    for path in files_containing(workspace.snapshot, fields) if fields else ():
        if is_code(path) and re.search(_WRITES_CAMEL_CASE, workspace.text(path)):
            derived.update(fields[field] for field in fields if is_used(workspace, path, field))
    return derived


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
    for name in _names_added(change, path, passages):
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


def _names_added(change: Change, path: str, passages: list[bytes]) -> set[str]:
    """Give the words that a file gains and that may be a definition's new name."""
    if not passages:
        return set()
    edit = edit_of(change, path)
    added = {*IDENTIFIER.findall(edit.added), *HYPHENATED_STRING.findall(edit.added)}
    names = {word.decode() for word in added if word not in edit.removed}
    return {name for name in names if _as_definition(change.after, change.new_path(path), name)}


def _line_and_next(text: bytes, offset: int) -> bytes:
    """Give the line at `offset` together with the line after it."""
    next_line_start = line_end(text, offset) + 1
    return text[line_start(text, offset) : line_end(text, next_line_start)]
