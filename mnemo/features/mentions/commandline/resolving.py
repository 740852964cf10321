"""Looking up one word of a command line in the program that it follows."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import FOREIGN, Reach, Ref, Resolution, Target
from mnemo.features.mentions.commandline.facts import TAKES_ANY_FLAG, TAKES_PREFIXES
from mnemo.features.mentions.commandline.program import Position, Program, program_called
from mnemo.features.mentions.commandline.tree import UNREAD
from mnemo.features.mentions.facts import FLAG

# The frameworks add these by themselves.
BUILT_IN_FLAGS = ("--help", "--version", "--install-completion", "--show-completion")
_BUILT_IN_COMMANDS = ("help", "completion", "completions")
PASSES_FLAGS_ON = "the command passes flags on"


def locate(workspace: Workspace, ref: Ref) -> tuple[Program, Position]:
    """Give the program that a word follows, which must be the project's, and the place in it."""
    written, *words = ref.qualifier.split()
    program = program_called(workspace, written)
    assert program is not None
    return program, program.position_after(words)


def names_at(program: Program, position: Position, kind: str) -> dict[str, str]:
    """Map each flag, or each subcommand, that may stand at a place to the file that defines it."""
    if kind == FLAG:
        return {name: path for path, flag in program.flags_at(position) for name in flag.names}
    return {name: node.path for names, node in program.choices(position) for name in names}


def resolve_word(workspace: Workspace, ref: Ref) -> Resolution:
    """Find the definition of a flag or a subcommand. Another program's is `FOREIGN`."""
    if not ref.qualifier or not program_called(workspace, ref.qualifier.split()[0]):
        return FOREIGN
    program, position = locate(workspace, ref)
    if ref.kind != FLAG and position.has_stopped:
        return FOREIGN
    names = names_at(program, position, ref.kind)
    if ref.text in names:
        return Resolution(Reach.FOUND, (Target(names[ref.text], ref.text),))
    if ref.text in (*BUILT_IN_FLAGS, *_BUILT_IN_COMMANDS):
        return FOREIGN
    if ref.kind == FLAG:
        return Resolution(Reach.NO_NAME, cause=_doubt_of_flag(program, position, ref.text, names))
    return Resolution(Reach.NO_NAME, cause=_doubt_of_subcommand(program, position))


def _doubt_of_flag(program: Program, position: Position, flag: str, names: dict[str, str]) -> str:
    """Give the reason why a flag that was not found may work all the same, or ""."""
    is_go = any(path.endswith(".go") for path in program.files)
    if not is_go and flag.replace("--no-", "--") in names:
        return "the framework may add its opposite"
    if flag.replace("--", "--no-") in names and not is_go:
        return "its opposite is defined"
    traits = {trait for command in position.commands for trait in command.all_traits}
    has_operand = position.commands is not program.roots or position.has_stopped
    if TAKES_ANY_FLAG in traits and has_operand:
        return PASSES_FLAGS_ON
    takes_prefixes = any(TAKES_PREFIXES in command.all_traits for command in position.passed)
    if takes_prefixes and sum(name.startswith(flag) for name in names) == 1:
        return "it is short for another"
    # In clap, what is included and was not found is most often another crate's flags.
    has_unread_part = any(UNREAD in command.all_traits for command in position.passed)
    if has_unread_part and any(path.endswith(".rs") for path in program.files):
        return "some of its flags come from elsewhere"
    if position.has_stopped and program.placed_choices(position):
        return "the command is not known"
    return ""


def _doubt_of_subcommand(program: Program, position: Position) -> str:
    if position.follows_flag or not program.takes_only_subcommands(position):
        return "it may be an argument"
    return ""


def unread_spellings(workspace: Workspace, ref: Ref) -> list[str]:
    """Give the strings by which code may define a word in some way that no framework shows."""
    program, _ = locate(workspace, ref)
    if program.defines(ref.text):
        # It is known to belong to another command.
        return []
    words = [ref.text] if ref.kind == FLAG else []
    bare = ref.text.removeprefix("--")
    if ref.kind in program.computes:
        words.append(bare)
    spellings = [f"{quote}{word}{quote}" for word in words for quote in "\"'"]
    if ref.kind == FLAG and FLAG in program.computes and "-" in bare:
        # It may be derived from a field.
        spellings.append(f" {bare.replace('-', '_')}:")
    return spellings
