"""Whether a change made a mention of a flag or a subcommand untrue."""

import re

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import IN_EXAMPLE, Reach, Ref, Splice, Target
from mnemo.core.refs.kind import Drift
from mnemo.features.mentions.commandline.files import lost_names
from mnemo.features.mentions.commandline.program import is_own_program
from mnemo.features.mentions.commandline.renames import new_name_of
from mnemo.features.mentions.commandline.resolving import (
    BUILT_IN_FLAGS,
    PASSES_FLAGS_ON,
    locate,
    resolve_word,
)
from mnemo.features.mentions.commandline.traces import (
    is_defined_anywhere,
    is_defined_in_its_language,
    is_read_whole,
    is_respelled_unread,
    is_still_a_word,
    may_be_in_a_table,
)
from mnemo.features.mentions.drift import may_mean
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.facts import FLAG, SUBCOMMAND
from mnemo.features.mentions.layout import is_aside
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
        if is_defined_anywhere(change, ref.text, defining_file):
            return None
    if change.once(is_respelled_unread, ref.text) or change.once(may_be_in_a_table, ref.text):
        return None

    drift = Drift(path, ref, Target(defining_file, ref.text))
    new_name = new_name_of(change, defining_file, ref.text)
    if not new_name:
        is_tied = was.reach == Reach.FOUND or not ref.qualifier
        is_shown = is_tied and is_read_whole(change, ref, defining_file)
        return drift._replace(is_remark=not is_shown and change.once(is_still_a_word, ref.text))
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
    if is_defined_in_its_language(change, ref.text) and not program.defines(ref.text):
        # It has moved to a file that the program may load unseen.
        return False
    is_negated = ref.text.replace("--no-", "--") != ref.text
    return not (is_negated and ref.text.replace("--no-", "--") in program.forest.names)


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
