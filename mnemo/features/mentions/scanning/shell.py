"""The scripts and targets that a line of shell runs."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mnemo.core.model.refs import COMMAND, IN_OTHER_PACKAGE, Ref, Surrounding

# What defines the name. It is a command's `qualifier`.
PACKAGE, MAKE, JUST, PROGRAM = "package", "make", "just", "program"

_NAME = r"\w(?:[\w:./-]*\w)?"
_PACKAGE_TOOLS = ("npm", "pnpm", "yarn", "bun")
# Python's tools, whose `run` starts a program.
_RUNNERS = ("uv", "poetry", "pdm", "hatch", "pipenv")
# Without `run`, these are the tool's own commands.
_BUILT_IN = frozenset(
    "add audit ci create dlx exec i info init install link list outdated pack publish remove "
    "update upgrade version why x".split()
)
_BUILT_INTO_BUN = ("test", "build")
# The only scripts that npm runs without `run`.
_NPM_SHORTCUTS = ("test", "start", "stop", "restart")
# These send the tool to another package. Most take a value.
_ELSEWHERE = ("--filter", "-F", "-C", "--dir", "--cwd", "--prefix", "--workspace", "workspace")
_ELSEWHERE_FLAG = r"--(?:filter|dir|directory|cwd|prefix|workspaces?|recursive|justfile)\b.*|-[rf]"
_COMMAND = r"[^;&|()]+"
# What may stand before the program: a prompt, a wrapper, or a variable such as `CI=1`.
_PREAMBLE = r"[$>%]|sudo|time|\w+=\S*"

_Word = re.Match[str]


def commands_in(line: str, base: int) -> Iterator[Ref]:
    """Yield a reference to each script, target or program that a line of shell runs.

    `line` starts at the offset `base`. It is decoded as Latin-1, so that its offsets are those of
    its bytes. What runs in another folder or package is marked `IN_OTHER_PACKAGE`.
    """
    has_changed_folder = False
    without_comment = line.partition(" #")[0]
    for command in re.finditer(_COMMAND, without_comment):
        words = list(re.compile(r"\S+").finditer(line, *command.span()))
        while words and re.fullmatch(_PREAMBLE, words[0].group()):
            del words[0]
        if not words:
            continue
        if words[0].group() == "cd":
            has_changed_folder = True
        surrounding: Surrounding = (
            IN_OTHER_PACKAGE if has_changed_folder or _runs_elsewhere(words) else ""
        )
        for family, word in _names_run(words):
            if re.fullmatch(_NAME, word.group(), re.ASCII):
                start, end = word.span()
                yield Ref(
                    COMMAND, word.group(), base + start, base + end, family, surrounding=surrounding
                )


def _runs_elsewhere(words: list[_Word]) -> bool:
    """Say whether an option, such as `--filter`, sends the command to another package."""
    is_npm = words[0].group() == "npm"
    for word in words:
        text = word.group()
        if text in _ELSEWHERE or re.fullmatch(_ELSEWHERE_FLAG, text) or (is_npm and text == "-w"):
            return True
    return False


def _names_run(words: list[_Word]) -> Iterator[tuple[str, _Word]]:
    """Yield each word of a command that names a script, target or program, with its kind.

    `npm run lint` gives (PACKAGE, `lint`), and `make a b` gives (MAKE, `a`) and (MAKE, `b`).
    """
    tool = words[0].group()
    operands = _operands(words)
    has_run = bool(operands) and operands[0].group() in ("run", "run-script")
    if tool in _PACKAGE_TOOLS or tool in _RUNNERS:
        family = PACKAGE if tool in _PACKAGE_TOOLS else PROGRAM
        if has_run:
            if len(operands) > 1:
                yield family, operands[1]
        elif family == PACKAGE and operands and _is_script_without_run(tool, operands[0].group()):
            yield PACKAGE, operands[0]
    elif tool == MAKE:
        for target in operands:
            yield MAKE, target
    elif tool == JUST:
        # The other operands are the recipe's arguments.
        if operands:
            yield JUST, operands[0]
    elif len(words) > 1 or "-" in tool:
        # A single word without a hyphen could be anything, and is not taken for a program.
        yield PROGRAM, words[0]


def _operands(words: list[_Word]) -> list[_Word]:
    """Return the words after the tool that are no option, option's value or assignment."""
    takes_value = {*_ELSEWHERE, "-f", "--justfile"}
    if words[0].group() == "npm":
        takes_value.add("-w")
    operands = []
    for previous, word in pairwise(words):
        text = word.group()
        is_option = text.startswith("-") or text in takes_value
        if not is_option and "=" not in text and previous.group() not in takes_value:
            operands.append(word)
    return operands


def _is_script_without_run(tool: str, name: str) -> bool:
    """Say whether `TOOL NAME` runs a script, as `yarn lint` does and `yarn add` does not."""
    if tool == "npm":
        return name in _NPM_SHORTCUTS
    if tool == "bun" and name in _BUILT_INTO_BUN:
        return False
    return name not in _BUILT_IN
