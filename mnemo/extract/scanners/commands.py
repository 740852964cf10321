"""The scripts and targets that a line of shell runs."""

import re
from collections.abc import Iterator

from mnemo.model.refs import COMMAND, LOOSE, Ref

# What defines the name. It is a command's `qualifier`.
PACKAGE, MAKE, JUST, PROGRAM = "package", "make", "just", "program"

_NAME = r"\w(?:[\w:./-]*\w)?"
_PACKAGE_TOOLS = ("npm", "pnpm", "yarn", "bun")
_RUNNERS = ("uv", "poetry", "pdm", "hatch", "pipenv")
# Without `run`, these are the tool's own commands.
_BUILT_IN = "add audit ci create dlx exec i info init install link list outdated pack publish"
_BUILT_IN += " remove update upgrade version why x"
_SHORTCUTS = ("test", "start", "stop", "restart")
# These send the tool to another package. Most take a value.
_ELSEWHERE = ("--filter", "-F", "-C", "--dir", "--cwd", "--prefix", "--workspace", "workspace")
_ELSEWHERE_FLAG = r"--(?:filter|dir|directory|cwd|prefix|workspaces?|recursive|justfile)\b.*|-[rf]"

_Word = re.Match[str]


def commands_in(line: str, base: int) -> Iterator[Ref]:
    """`line` is decoded as Latin-1, so that its offsets are those of its bytes."""
    has_left = False
    for command in re.finditer(r"[^;&|()]+", line.partition(" #")[0]):
        words = list(re.compile(r"\S+").finditer(line, *command.span()))
        while words and re.fullmatch(r"[$>%]|sudo|time|\w+=\S*", words[0][0]):
            del words[0]
        if words:
            has_left |= words[0][0] == "cd"
            is_elsewhere = has_left or any(_leads_elsewhere(words[0][0], w[0]) for w in words)
            for family, word in _named(words[0], words[1:]):
                if re.fullmatch(_NAME, word[0], re.ASCII):
                    span = base + word.start(), base + word.end()
                    yield Ref(COMMAND, word[0], *span, family, LOOSE * is_elsewhere)


def _leads_elsewhere(tool: str, word: str) -> bool:
    is_flag = re.fullmatch(_ELSEWHERE_FLAG, word)
    return word in _ELSEWHERE or bool(is_flag) or (tool, word) == ("npm", "-w")


def _named(first: _Word, rest: list[_Word]) -> Iterator[tuple[str, _Word]]:
    tool = first[0]
    takes_value = (*_ELSEWHERE, "-f", "--justfile", *["-w"] * (tool == "npm"))
    plain = [
        word
        for before, word in zip((first, *rest), rest, strict=False)
        if word[0][0] != "-" and "=" not in word[0] and not {before[0], word[0]} & {*takes_value}
    ]
    is_run = bool(plain) and plain[0][0] in ("run", "run-script")
    if tool in _PACKAGE_TOOLS:
        for word in plain[is_run : is_run + 1]:
            own = _BUILT_IN.split() + ["test", "build"] * (tool == "bun")
            if is_run or (word[0] in _SHORTCUTS if tool == "npm" else word[0] not in own):
                yield PACKAGE, word
    elif tool in (MAKE, JUST):
        yield from ((tool, word) for word in (plain if tool == MAKE else plain[:1]))
    elif tool in _RUNNERS:
        yield from ((PROGRAM, word) for word in plain[1:2] if is_run)
    elif rest or "-" in tool:
        yield PROGRAM, first
