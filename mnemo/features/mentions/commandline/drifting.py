"""Whether a change made a mention of a flag or a subcommand untrue, and what it is called now."""

import re

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import IN_EXAMPLE, Reach, Ref, Splice, Target
from mnemo.core.refs.kind import Drift
from mnemo.core.snapshot.search import files_containing, files_matching
from mnemo.features.mentions.commandline.files import changed_interfaces, interface_in, lost_names
from mnemo.features.mentions.commandline.frameworks import family_of
from mnemo.features.mentions.commandline.program import forest_of, is_own_program
from mnemo.features.mentions.commandline.resolving import (
    BUILT_IN_FLAGS,
    PASSES_FLAGS_ON,
    locate,
    resolve_word,
)
from mnemo.features.mentions.drift import may_mean
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.facts import FLAG, SUBCOMMAND
from mnemo.features.mentions.layout import is_aside, is_test_file
from mnemo.features.mentions.manifests import own_programs, package_folder
from mnemo.features.mentions.names import mentions_in
from mnemo.formats.source.languages import is_code
from mnemo.prose.tense import sentence_halves

# How far from a quoted flag in an example its program must be named.
_REACH = 400
# The `rsync` of "rsync's `--dry-run`".
_POSSESSOR = rb"(?<!the )(?<!this )\b([\w-]+)`?(?:'|\xe2\x80\x99)s `?\Z"


def drift_of(change: Change, path: str, ref: Ref) -> Drift | None:
    """Give the record of a stale mention of a name that some file has lost, or None."""
    if ref.text in BUILT_IN_FLAGS:
        return None
    was = resolve_word(change.before, ref)
    if was.reach == Reach.FOUND:
        defining_file = was.targets[0].path
        if not _is_lost_to_its_program(change, ref):
            return None
    else:
        defining_file = lost_names(change)[ref.text]
        if not _may_mean_it(change, path, ref, defining_file):
            return None
        if _is_defined_anywhere(change, ref.text, defining_file):
            return None
    if _is_respelled_unread(change, ref.text) or _may_be_in_a_table(change, ref, defining_file):
        return None

    drift = Drift(path, ref, Target(defining_file, ref.text))
    new_name = change.once(_renames, defining_file).get(ref.text)
    if not new_name:
        is_tied = was.reach == Reach.FOUND or not ref.qualifier
        is_shown = is_tied and _is_read_whole(change, ref, defining_file)
        return drift._replace(is_remark=not is_shown and change.once(_is_still_a_word, ref.text))
    if not _is_renamed_alike(change, ref.text, new_name):
        return drift
    repair = ref._replace(text=new_name)
    if was.reach == Reach.FOUND and resolve_word(change.after, repair).dangles:
        return drift
    splices = [Splice(ref.start, ref.end, new_name, is_shown=True)]
    return drift._replace(now=Target(defining_file, new_name), repair=repair, splices=splices)


def _is_lost_to_its_program(change: Change, ref: Ref) -> bool:
    """Tell whether a word no longer works where it stands, though the words before it do."""
    answer = resolve_word(change.after, ref)
    if answer.reach != Reach.NO_NAME:
        return False
    if answer.cause == PASSES_FLAGS_ON and _is_in_added_code(change, ref.text):
        return False
    _, was = locate(change.before, ref)
    program, now = locate(change.after, ref)
    if was.words != now.words:
        # Its command is gone, which is a finding of its own.
        return False
    if _is_defined_in_its_language(change, ref.text) and not any(
        ref.text in program.forest.interfaces[path].names() for path in program.files
    ):
        # It has moved to a file that the program may load unseen.
        return False
    is_negated = ref.text.replace("--no-", "--") != ref.text
    return not (is_negated and ref.text.replace("--no-", "--") in program.forest.names)


def _is_defined_in_its_language(change: Change, name: str) -> bool:
    language = family_of(lost_names(change)[name])
    return bool(language) and name in change.after.once_per_file(forest_of, language).names


def _is_in_added_code(change: Change, flag: str) -> bool:
    word = flag.removeprefix("--").replace("-", "_").encode()
    return any(word in edit_of(change, path).added for path in filter(is_code, change.paths))


def _may_mean_it(change: Change, path: str, ref: Ref, defining_file: str) -> bool:
    """Tell whether a name that no program's definitions explain means the one that a file lost."""
    after = change.after
    if ref.qualifier:
        # The program parses its arguments by hand.
        is_own = is_own_program(change.before, ref.qualifier.split()[0])
        return is_own and ref.kind == FLAG and not is_aside(defining_file)
    text = after.text(path)
    if not may_mean(after, path, defining_file) or _is_given_to_another_program(after, path, ref):
        return False
    if ref.surrounding == IN_EXAMPLE:
        nearby = text[max(0, ref.start - _REACH) : ref.end + _REACH]
        return any(name.encode() in nearby for name in own_programs(change.before))
    return _is_about(change.before, path, text, defining_file)


def _is_about(workspace: Workspace, doc: str, text: bytes, defining_file: str) -> bool:
    """Tell whether a doc is about the program in a file, so that a lone flag there may be its own.

    A helper script must be named. So must a package, unless the doc is inside it.
    """
    if is_aside(defining_file) or defining_file.endswith("sh"):
        return paths.stem(defining_file).encode() in text
    package = package_folder(workspace, defining_file)
    if paths.is_within(doc, package):
        return True
    names = [paths.name(package)]
    for name, declaring in own_programs(workspace).items():
        if paths.is_within(declaring, package):
            names.append(name)
    return any(name.encode() in text for name in names)


def _is_given_to_another_program(workspace: Workspace, path: str, ref: Ref) -> bool:
    """Tell whether a lone name's sentence, or all its doc's commands, give it to other programs."""
    before, after = sentence_halves(workspace.text(path), ref.start, ref.end)
    sentence = range(ref.start - len(before), ref.end + len(after))
    in_sentence = {owner.decode() for owner in re.findall(_POSSESSOR, before)}
    in_doc = set()
    for other in mentions_in(workspace, path):
        if other.kind in (FLAG, SUBCOMMAND) and other.qualifier:
            program = other.qualifier.split()[0]
            if other.start in sentence:
                in_sentence.add(program)
            if other.text == ref.text:
                in_doc.add(program)
    programs = in_sentence or in_doc
    return bool(programs) and not any(is_own_program(workspace, name.lower()) for name in programs)


def _is_defined_anywhere(change: Change, name: str, former_file: str) -> bool:
    """Tell whether any command still has a name, or any code a flag that was parsed by hand."""
    after = change.after
    was = interface_in(change.before, former_file)
    if any(name in flag.names for flag in was.compared):
        whole_flag = re.compile(rb"(?<![\w-])%s(?![\w-])" % re.escape(name.encode()))
        for path in filter(is_code, files_containing(after.snapshot, [name])):
            if not is_test_file(path) and whole_flag.search(after.text(path)):
                return True
        return False
    return _is_defined_in_its_language(change, name)


def _is_respelled_unread(change: Change, name: str) -> bool:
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
            # Code that has only been reworded has it on both sides.
            if len(re.findall(pattern, edit.added)) >= max(
                1, len(re.findall(pattern, edit.removed))
            ):
                return True
    return False


def _may_be_in_a_table(change: Change, ref: Ref, former_file: str) -> bool:
    """Tell whether a program that works out such names as it runs still has one as a string."""
    language = family_of(former_file)
    if not language or ref.kind not in change.after.once_per_file(forest_of, language).computes:
        return False
    if _is_defined_in_its_language(change, ref.text):
        # The strings are those of the commands that still have it.
        return False
    quoted = [f"{quote}{ref.text}{quote}" for quote in "\"'"]
    files = files_containing(change.after.snapshot, quoted)
    return any(family_of(path) == language and not is_test_file(path) for path in files)


def may_be_handed_on(change: Change, name: str, former_file: str) -> bool:
    """Tell whether a file that has lost its last flag may have handed this one to other code.

    That is how a move to a parser with no row looks, if the name is still a string or a key.
    """
    after, language = change.after, family_of(former_file)
    if not name.startswith("--") or interface_in(after, change.new_path(former_file)).flags:
        return False
    # A table may hold `--no-vent` as the opposite of `vent`.
    word = name.removeprefix("--").removeprefix("no-")
    spelling = re.compile(
        rb"""["'](?:--)?%s["']|(?m:^\s*%s:)""" % ((re.escape(word.encode()),) * 2)
    )
    for path in files_containing(after.snapshot, [word]):
        if family_of(path) == language and not is_test_file(path):
            is_read = name in interface_in(after, path).names()
            if not is_read and spelling.search(after.text(path)):
                return True
    return False


def _is_read_whole(change: Change, ref: Ref, former_file: str) -> bool:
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


def _is_still_a_word(change: Change, name: str) -> bool:
    """Tell whether code in any language has a name in any spelling: `dry_run` for `--dry-run`."""
    pattern = "[-_]?".join(re.findall(r"[A-Za-z0-9]+", name))
    word = re.compile(rb"(?i)(?<![a-z0-9])%s(?![a-z0-9])" % pattern.encode())
    files = filter(is_code, files_matching(change.after.snapshot, {pattern}))
    return any(not is_test_file(path) and word.search(change.after.text(path)) for path in files)


def _is_renamed_alike(change: Change, old_name: str, new_name: str) -> bool:
    """Tell whether all the code that loses a name gains one other, so that no reader is misled."""
    old, new = (
        re.compile(rb"(?<!\w)(?<!\w-)%s(?![\w-])" % re.escape(name.removeprefix("--").encode()))
        for name in (old_name, new_name)
    )
    for path in changed_interfaces(change):
        edit = edit_of(change, path)
        if old.search(edit.removed) and not old.search(edit.added) and not new.search(edit.added):
            return False
    return True


def _renames(change: Change, path: str) -> dict[str, str]:
    """Map the names that a file lost to those that took their places.

    The new definition must stand where the old one did, and differ in nothing but the name.
    """
    new_path = change.new_path(path)
    old, new = interface_in(change.before, path), interface_in(change.after, new_path)
    old_names = [definition.names[0] for definition in old.definitions()]
    new_names = [definition.names[0] for definition in new.definitions()]
    if len(old_names) != len(new_names):
        return {}
    old_text, new_text = change.before.text(path), change.after.text(new_path)
    renames: dict[str, str] = {}
    for was, now in zip(old.definitions(), new.definitions(), strict=True):
        old_name, new_name = was.names[0], now.names[0]
        if old_name == new_name or old_name in new_names or new_name in old_names:
            continue
        old_shape = _without_name(old_text[was.start : was.end], old_name, new_name)
        is_plain = old_shape == _without_name(new_text[now.start : now.end], old_name, new_name)
        if not is_plain or renames.setdefault(old_name, new_name) != new_name:
            renames[old_name] = ""
        # `--no-vent` follows `--vent`.
        for alias in was.names[1:]:
            new_alias = alias.replace(old_name.lstrip("-"), new_name.lstrip("-"))
            if is_plain and new_alias != alias and new_alias in now.names:
                renames[alias] = new_alias
    return renames


def _without_name(definition: bytes, *names: str) -> bytes:
    """Give a definition without its spaces, and without some names in any of their spellings."""
    for name in sorted(names, key=len, reverse=True):
        words = map(re.escape, re.split(r"[-_]", name.removeprefix("--")))
        definition = re.sub(b"(?i)" + "[-_]?".join(words).encode(), b"", definition)
    return re.sub(rb"[\s,]", b"", definition)
