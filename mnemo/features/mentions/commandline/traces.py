"""The traces of a lost flag or subcommand in the code, which may mean that it still works."""

import re

from mnemo.core.index.change import Change
from mnemo.core.model.refs import Ref
from mnemo.core.snapshot.search import files_containing, files_matching
from mnemo.features.mentions.commandline.files import changed_interfaces, interface_in, lost_names
from mnemo.features.mentions.commandline.frameworks import family_of
from mnemo.features.mentions.commandline.program import forest_of, is_own_program
from mnemo.features.mentions.commandline.resolving import locate
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.facts import FLAG, SUBCOMMAND
from mnemo.features.mentions.layout import is_test_file
from mnemo.formats.source.languages import is_code

_STRING_OR_KEY = rb"""["'](?:--)?NAME["']|(?m:^\s*NAME:)"""


def is_defined_in_its_language(change: Change, name: str) -> bool:
    language = family_of(lost_names(change)[name])
    return bool(language) and name in change.after.once_per_file(forest_of, language).names


def is_defined_anywhere(change: Change, name: str, former_file: str) -> bool:
    """Tell whether any command still has a name, or any code a flag that was parsed by hand."""
    after = change.after
    was = interface_in(change.before, former_file)
    if any(name in flag.names for flag in was.compared):
        whole_flag = re.compile(rb"(?<![\w-])%s(?![\w-])" % re.escape(name.encode()))
        for path in filter(is_code, files_containing(after.snapshot, [name])):
            if not is_test_file(path) and whole_flag.search(after.text(path)):
                return True
        return False
    return is_defined_in_its_language(change, name)


def is_respelled_unread(change: Change, name: str) -> bool:
    """Tell whether the change writes a name anew, in code that is not read as its definition.

    It may have moved into a table, or to a framework that has no row.
    """
    for path in changed_interfaces(change):
        now = interface_in(change.after, change.new_path(path)).names()
        if name in now and edit_of(change, path).added:
            return False
    word = re.escape(name.removeprefix("--")).replace(r"\-", "[-_]?").encode()
    quoted = rb"""["'`](?:--)?%s["'`]""" % word
    is_compound = "-" in name.removeprefix("--")
    pattern = quoted + rb"|(?im:^\s*(?:pub +)?%s\??:)" % word if is_compound else quoted
    for path in change.paths:
        if is_code(path) and not is_test_file(path):
            edit = edit_of(change, path)
            times_added = len(re.findall(pattern, edit.added))
            times_removed = len(re.findall(pattern, edit.removed))
            # Code that has only been reworded has it on both sides.
            if times_added > 0 and times_added >= times_removed:
                return True
    return False


def may_be_in_a_table(change: Change, name: str) -> bool:
    """Tell whether a program that works out such names as it runs still has one as a string."""
    language = family_of(lost_names(change)[name])
    kind = FLAG if name.startswith("--") else SUBCOMMAND
    if not language or kind not in change.after.once_per_file(forest_of, language).computes:
        return False
    if is_defined_in_its_language(change, name):
        # The strings are those of the commands that still have it.
        return False
    files = files_containing(change.after.snapshot, [f'"{name}"', f"'{name}'"])
    return any(family_of(path) == language and not is_test_file(path) for path in files)


def may_be_handed_on(change: Change, name: str, former_file: str) -> bool:
    """Tell whether a file that has lost its last flag may have handed this one to other code.

    That is how a move to a parser with no row looks, if the name is still a string or a key.
    """
    if not name.startswith("--") or interface_in(change.after, change.new_path(former_file)).flags:
        return False
    return change.once(_is_a_string_or_key, name)


def _is_a_string_or_key(change: Change, flag: str) -> bool:
    after, language = change.after, family_of(lost_names(change)[flag])
    # A table may hold `--no-vent` as the opposite of `vent`.
    word = flag.removeprefix("--").removeprefix("no-")
    spelling = re.compile(_STRING_OR_KEY.replace(b"NAME", re.escape(word.encode())))
    for path in files_containing(after.snapshot, [word]):
        if family_of(path) == language and not is_test_file(path):
            is_read = flag in interface_in(after, path).names()
            if not is_read and spelling.search(after.text(path)):
                return True
    return False


def is_read_whole(change: Change, ref: Ref, former_file: str) -> bool:
    """Tell whether the program that has lost a name declares all its others in plain sight."""
    after, new_path = change.after, change.new_path(former_file)
    is_kept = bool(after.find(new_path))
    if is_kept and not interface_in(after, new_path).names():
        return False
    if ref.qualifier:
        is_own = is_own_program(after, ref.qualifier.split()[0])
        return is_own and ref.kind not in locate(after, ref)[0].computes
    language = family_of(former_file)
    if not is_kept or not language:
        return False
    return ref.kind not in after.once_per_file(forest_of, language).computes


def is_still_a_word(change: Change, name: str) -> bool:
    """Tell whether code in any language has a name in any spelling: `dry_run` for `--dry-run`."""
    pattern = "[-_]?".join(re.findall(r"[A-Za-z0-9]+", name))
    word = re.compile(rb"(?i)(?<![a-z0-9])%s(?![a-z0-9])" % pattern.encode())
    files = filter(is_code, files_matching(change.after.snapshot, {pattern}))
    return any(not is_test_file(path) and word.search(change.after.text(path)) for path in files)
