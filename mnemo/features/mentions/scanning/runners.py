"""The tools that run a project's scripts and programs, and how each is told which."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from mnemo.core.model.refs import COMMAND, IN_OTHER_PACKAGE, Ref, Surrounding

Word = re.Match[str]
# A family, and the span of a name within its line.
_Named = tuple[str, int, int]

# What defines a name is its family, which is a command's `qualifier`. Most are called as their
# tool is. That of an extra or a feature may be followed by a package's name.
PACKAGE, PROGRAM, EXTRA, FEATURE = "package", "program", "extra", "feature"
# As `PACKAGE`, for a tool that runs an installed program if there is no such script.
PACKAGE_OR_PROGRAM = "package-or-program"

_NAME = r"\w(?:[\w:./-]*\w)?"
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
_ELSEWHERE_FLAG = (
    r"--(?:filter|dir|directory|cwd|prefix|workspaces?|recursive|justfile|if-present)\b.*|-[rf]"
)
_TAKES_VALUE = frozenset(
    "-f --justfile -p --package --python --from --with --extra --group --project --directory "
    "--env-file --features -j -t --taskfile -d".split()
).union(_ELSEWHERE)
# `uv run X` and its like start the program `X`.
_LAUNCHER = (
    r"(?:uv|uv tool|poetry|pdm|hatch|pipenv|pipx|go|deno|bun) run|(?:p?npm|yarn) (?:exec|dlx)"
    r"|uvx|p?npx|bunx|pnpm|yarn|bun|python[\d.]*|node|tsx|bash|sh"
)
_INSTALLS = r"\b(?:install|add|uvx|pipx)\b"


def tasks_run(words: Sequence[Word], base: int, is_launched: bool) -> Iterator[Ref]:
    """Yield a reference to each script, extra or program that one command names.

    What an option sends to another package is marked `IN_OTHER_PACKAGE`. If the command
    `is_launched` by another, that one has named its program already.
    """
    line, tool = words[0].string, words[0].group()
    named = list(_extras(words))
    if tool in _RUNNERS:
        named += _RUNNERS[tool](words)
    elif not is_launched and (len(words) > 1 or "-" in tool):
        # A single word without a hyphen could be anything, and is not taken for a program.
        named.append((PROGRAM, *words[0].span()))
    is_elsewhere = tool != "cargo" and _runs_elsewhere(words)
    surrounding: Surrounding = IN_OTHER_PACKAGE if is_elsewhere else ""
    for family, start, end in named:
        name = line[start:end]
        if re.fullmatch(_NAME, name, re.ASCII):
            yield Ref(COMMAND, name, base + start, base + end, family, surrounding=surrounding)


def launched(words: Sequence[Word]) -> list[Word]:
    """Give the words of the command that a launcher starts: `kiln fire` for `uv run kiln fire`."""
    texts = [word.group() for word in words[:3]]
    for length in (3, 2, 1):
        if re.fullmatch(_LAUNCHER, " ".join(texts[:length])):
            operands = _operands(words[length - 1 :])
            return list(words[words.index(operands[0]) :]) if operands else []
    return []


def package_family(family: str, package: str) -> str:
    """Give the family of one package's extras or features, however its name is spelt."""
    return f"{family} {re.sub(r'[-_.]+', '-', package).lower()}"


def _runs_elsewhere(words: Sequence[Word]) -> bool:
    """Say whether an option, such as `--filter`, sends the command to another package."""
    is_npm = words[0].group() == "npm"
    for word in words:
        text = word.group()
        if text in _ELSEWHERE or re.fullmatch(_ELSEWHERE_FLAG, text) or (is_npm and text == "-w"):
            return True
    return False


def _operands(words: Sequence[Word]) -> list[Word]:
    """Return the words after the tool that are no option, option's value or assignment."""
    takes_value = _TAKES_VALUE | {"-w"} if words and words[0].group() == "npm" else _TAKES_VALUE
    operands = []
    for previous, word in pairwise(words):
        text = word.group()
        is_option = text.startswith("-") or text in takes_value
        if not is_option and "=" not in text and previous.group() not in takes_value:
            operands.append(word)
    return operands


def _listed_after(words: Sequence[Word], options: str, family: str) -> Iterator[_Named]:
    """Yield the names that some options are given, as in `-e lint,docs` or `--features=a`."""
    line, start, end = words[0].string, words[0].end(), words[-1].end()
    option = re.compile(rf"""\s(?:{options})(?:\s+|=)(["']?)([\w,.-]+)\1(?!\S)""")
    for listed in option.finditer(line, start, end):
        # A quoted list has had its spaces turned into `_`.
        name = re.compile(r"[^,_]+" if listed[1] else r"[^,]+")
        if not (listed[1] and "_" in listed[2]):
            yield from ((family, *each.span()) for each in name.finditer(line, *listed.span(2)))


def _after_run(words: Sequence[Word], family: str) -> Iterator[_Named]:
    operands = _operands(words)
    if len(operands) > 1 and operands[0].group() in ("run", "run-script"):
        yield family, *operands[1].span()


def _javascript_script(words: Sequence[Word]) -> Iterator[_Named]:
    """Yield the script of `npm run lint`, or of `yarn lint`. `yarn add` runs none."""
    tool, operands = words[0].group(), _operands(words)
    if not operands:
        return
    name = operands[0].group()
    if name in ("run", "run-script"):
        yield from _after_run(words, PACKAGE if tool in ("npm", "pnpm") else PACKAGE_OR_PROGRAM)
    elif tool == "npm":
        if name in _NPM_SHORTCUTS:
            yield PACKAGE, *operands[0].span()
    elif name not in _BUILT_IN and not (tool == "bun" and name in _BUILT_INTO_BUN):
        yield PACKAGE_OR_PROGRAM, *operands[0].span()


def _every_operand(words: Sequence[Word]) -> Iterator[_Named]:
    return ((words[0].group(), *operand.span()) for operand in _operands(words))


def _first_operand(words: Sequence[Word]) -> Iterator[_Named]:
    """Yield the task of a tool that passes it the other operands."""
    return ((words[0].group(), *operand.span()) for operand in _operands(words)[:1])


def _own_script(words: Sequence[Word]) -> Iterator[_Named]:
    return _after_run(words, words[0].group())


def _python_program(words: Sequence[Word]) -> Iterator[_Named]:
    yield from _after_run(words, PROGRAM)
    if "add" not in (word.group() for word in words):
        yield from _listed_after(words, "--extras?", EXTRA)


def _cargo(words: Sequence[Word]) -> Iterator[_Named]:
    """Yield an alias of cargo, and the features that it is asked for."""
    operands = [word.group() for word in _operands(words)]
    yield from _first_operand(words)
    if operands[:1] not in (["add"], ["install"], ["binstall"]) or "--path" in words[0].string:
        yield from _listed_after(words, "--features|-F", FEATURE)
    elif len(operands) > 1:
        yield from _listed_after(words, "--features|-F", package_family(FEATURE, operands[1]))


def _extras(words: Sequence[Word]) -> Iterator[_Named]:
    """Yield the extras of `pip install 'kiln[plots,web]'`, or of `pip install -e .[dev]`."""
    line = words[0].string
    if "[" not in line or not re.search(_INSTALLS, line):
        return
    for word in words[1:]:
        asked = re.compile(r"""["']?([\w.-]+)\[([\w,-]+)\]""").match(line, *word.span())
        if asked:
            family = EXTRA if asked[1] == "." else package_family(EXTRA, asked[1])
            names = re.compile(r"[\w-]+").finditer(line, *asked.span(2))
            yield from ((family, *name.span()) for name in names)


_RUNNERS: dict[str, Callable[[Sequence[Word]], Iterator[_Named]]] = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _javascript_script),
    **dict.fromkeys(("uv", "poetry", "pipenv"), _python_program),
    **dict.fromkeys(("pdm", "hatch", "mise"), _own_script),
    **dict.fromkeys(("just", "poe", "task"), _first_operand),
    "make": _every_operand,
    "tox": lambda words: _listed_after(words, "-r?e", "tox"),
    "nox": lambda words: _listed_after(words, "-r?[se]|--sessions?", "nox"),
    "cargo": _cargo,
}
