"""Cutting a line of shell into its commands, and finding the names that each one uses."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.model.refs import IN_CODE, IN_EXAMPLE, Ref
from mnemo.features.mentions.facts import EXPORT, FLAG, SUBCOMMAND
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
# Among plain words, these make "kiln fires the pots" a sentence and no command.
_WORDS_OF_PROSE = frozenset("the an is are was will has you your for with of".split())


def commands_in(line: str, base: int) -> Iterator[Ref]:
    """Yield the scripts that a line of shell runs, and the subcommands and flags that it passes.

    `line` starts at the offset `base`. It is decoded as Latin-1, so that its offsets are those of
    its bytes.
    """
    for words in _commands(line):
        is_launched = False
        while words:
            yield from tasks_run(words, base, is_launched)
            if [word.group() for word in words[1:2]] == ["-m"] and len(words) > 2:
                yield from _python_module(words[2], base)
            yield from _arguments(words, base)
            words = launched(words)
            is_launched = True


def _python_module(word: Word, base: int) -> Iterator[Ref]:
    """Yield the `kiln.fire` of `python -m kiln.fire`."""
    if re.fullmatch(r"\w+(?:\.\w+)+", word.group(), re.ASCII):
        span = base + word.start(), base + word.end()
        yield Ref(EXPORT, word.group(), *span, "python", surrounding=IN_EXAMPLE)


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


def entered_folders(line: str, folder: str) -> list[tuple[int, str]]:
    """List the folders that a line of shell is in, each with the offset from which that holds.

    `folder` is where the shell was before the line. The last item is where it is afterwards.
    """
    folders = [(0, folder)]
    for words in _commands(line) if re.search(r"cd |pushd|popd", line) else ():
        program, *arguments = (word.group() for word in words)
        if program == "popd" or [program, *arguments] == ["cd", "-"]:
            folders.append((words[-1].end(), ""))
        elif program in ("cd", "pushd") and arguments:
            folders.append((words[-1].end(), _entered(folders[-1][1], arguments[0])))
    if line.lstrip("$ ").startswith("(") and ")" in line:
        # A subshell's folder ends with it.
        folders.append((line.rindex(")"), folder))
    return folders


def _entered(folder: str, step: str) -> str:
    if re.fullmatch(r"[\w.][\w./-]*", step):
        return f"{folder}/{step}".strip("/")
    if re.search(r"(?i)root|\A\$\Z", step):
        # `cd "$REPO_ROOT"`, or `cd $(git rev-parse --show-toplevel)`.
        return ""
    # Of `~/src/kiln`, only the last name can tell whether it is this repository.
    return step.strip("\"'/").rpartition("/")[2] or VALUE


def _arguments(words: Sequence[Word], base: int) -> Iterator[Ref]:
    """Yield each flag of a command, and each of its first words that may be a subcommand.

    What the program may pass on to another is left out: all after `--`, `-m`, `run X` or `exec X`.
    """
    # `npx kiln@latest` runs `kiln`.
    program = re.sub(r"(?<=\w)@[\w.^]+\Z", "", words[0].group())
    if not re.fullmatch(_PROGRAM, program) or program.startswith("-"):
        return
    texts = [word.group() for word in words[1:]]
    if not _WORDS_OF_PROSE.isdisjoint(texts[:4]) and all(map(str.isalpha, texts[:-1])):
        return
    before = [program]
    depth = 0
    is_running_another = False
    for word in words[1:]:
        text = word.group()
        # A lone dash sets a command apart from its description.
        if text in ("--", "-m", "-") or re.match(r"[0-9]?>|<(?!\w)", text):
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
