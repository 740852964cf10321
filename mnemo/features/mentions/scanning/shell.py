"""Cutting a line of shell into its commands, and finding the names that each one uses."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.model.refs import IN_CODE, Ref
from mnemo.features.mentions.facts import FLAG, SUBCOMMAND
from mnemo.features.mentions.scanning.runners import Word, launched, tasks_run

_COMMAND = r"[^;&|()`]+"
_QUOTED = r""""[^"]*"|(?<!\w)'[^']*'"""
# What may stand before the program: a prompt, a wrapper, a keyword or a variable such as `CI=1`.
_PREAMBLE = r"[$>%!]|sudo|time|env|if|then|do|\w+=\S*"
_PROGRAM = r"[\w@./-]*\w"
# `--cone`, also in a usage's `[--cone=<n>]`. One that a placeholder continues is no whole name.
_FLAG = r"[\[{]*(--[A-Za-z][\w.-]*(?<![.-]))(?:[=\],:}].*|\[=.*|\.*)"
_SUBCOMMAND = r"[a-z][a-z0-9]*(?:[-_:][a-z0-9]+)*"
# In a qualifier, this stands for any word that can only be a value.
VALUE = "_"
# No program nests its subcommands deeper, and each name repeats the words before it.
_MAX_DEPTH = 4
_MAX_WORDS = 40


def commands_in(line: str, base: int) -> Iterator[Ref]:
    """Yield the scripts that a line of shell runs, and the subcommands and flags that it passes.

    `line` starts at the offset `base`. It is decoded as Latin-1, so that its offsets are those of
    its bytes.
    """
    has_changed_folder = False
    for words in _commands(line):
        has_changed_folder |= words[0].group() == "cd"
        is_launched = False
        while words:
            yield from tasks_run(words, base, has_changed_folder, is_launched)
            yield from _arguments(words, base)
            words = launched(words)
            is_launched = True


def _commands(line: str) -> Iterator[list[Word]]:
    """Yield the words of each command. A quoted string is one word, whatever it holds."""
    line = re.sub(_QUOTED, lambda text: re.sub(r"[\s;&|()`#]", "_", text[0]), line)
    without_comment = re.split(r"(?:\A|\s)#", line)[0]
    for command in re.finditer(_COMMAND, without_comment):
        words = list(re.compile(r"\S+", re.ASCII).finditer(line, *command.span()))[:_MAX_WORDS]
        while words and re.fullmatch(_PREAMBLE, words[0].group()):
            del words[0]
        if words:
            yield words


def folder_after(line: str, folder: str) -> str:
    """Give the folder that a shell is in after a line, if it was in `folder` before."""
    for words in _commands(line) if "cd " in line else ():
        if words[0].group() == "cd" and len(words) > 1:
            step = words[1].group().rstrip("/")
            is_plain = re.fullmatch(r"[\w.][\w./-]*", step)
            folder = f"{folder}/{step}".lstrip("/") if is_plain else ""
    return folder


def _arguments(words: Sequence[Word], base: int) -> Iterator[Ref]:
    """Yield each flag of a command, and each of its first words that may be a subcommand.

    What the program may pass on to another is left out: all after `--`, `-m`, `run X` or `exec X`.
    """
    # `npx kiln@latest` runs `kiln`.
    program = re.sub(r"(?<=\w)@[\w.^]+\Z", "", words[0].group())
    if not re.fullmatch(_PROGRAM, program) or program.startswith("-"):
        return
    before = [program]
    depth = 0
    is_running_another = False
    for word in words[1:]:
        text = word.group()
        if text in ("--", "-m") or re.match(r"[0-9]?>|<(?!\w)", text):
            return
        qualifier = " ".join(before)
        if flag := re.fullmatch(_FLAG, text):
            start = base + word.start() + flag.start(1)
            yield Ref(FLAG, flag[1], start, start + len(flag[1]), qualifier, surrounding=IN_CODE)
        if text.lstrip("[").startswith("-"):
            # The next word may be its value, unless it has one.
            before.append("-=" if "=" in text else "-")
            continue
        is_name = bool(re.fullmatch(_SUBCOMMAND, text)) and depth < _MAX_DEPTH
        # Columns of text are set apart by more than one space.
        if is_name and depth == 0 and word.string[: word.start()].endswith("   "):
            return
        if is_name:
            depth += 1
            span = base + word.start(), base + word.end()
            yield Ref(SUBCOMMAND, text, *span, qualifier, surrounding=IN_CODE)
        if is_running_another:
            return
        is_running_another = text in ("run", "exec")
        before.append(text if is_name else VALUE)
