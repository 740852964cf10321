"""The paths, lines, commands and symbols that a text names without linking to them."""

import re
from collections.abc import Iterator

from mnemo.core.model.refs import (
    COMMAND,
    IN_CODE,
    IN_DIRECTIVE,
    IN_IMPORT,
    IN_LINK,
    IN_URL,
    LINES,
    PATH,
    SYMBOL,
    Ref,
    Surrounding,
)
from mnemo.features.mentions.facts import ADDRESS, EXPORT, FLAG, SUBCOMMAND, VARIABLE
from mnemo.features.mentions.scanning.shell import commands_in, entered_folders
from mnemo.formats import doc_format
from mnemo.formats.source.languages import language_of

CODE_SPAN = re.compile(rb"`([^`\s][^`\n]{0,300})`")
_LETTER = rb"[\w\x80-\xff@+-]"
# The name of one folder or file. Routers name folders `[id]` and `(group)`.
_STEP = rb"(?:%s|\.|\[{1,2}[\w.]+\]{1,2}|(?<=/)\(\w+\)(?=/)|(?<=/)\$(?=[a-z]))++" % _LETTER
# `:12`, `:12-20` or `#L12-L20`.
_LINE_NUMBERS = (
    rb"(?:(?::|#(?=L))(?P<lines>L?[0-9]{1,7}(?:(?:-|\xe2\x80\x93)L?[0-9]{1,7})?)(?!\w))?"
)
# `src/kiln.py`, `src/kiln.py:12` or `src/kiln.py::fire`.
_PATH = (
    rb"(?<![\w\x80-\xbf./~$:\\@+-])(?!(?<=[*>])[/.])"
    rb"(?P<path>/?%s(?:/%s)*+/?)%s(?:::?(?P<symbol>[A-Za-z_]\w*))?" % (_STEP, _STEP, _LINE_NUMBERS)
)
_URL = re.compile(rb"://[^\s<>()`\"'\]]+")
# `://github.com/owner/project/blob/main/src/kiln.py#L12`, and the like on other forges.
_FORGE_FILE = (
    rb"://(?:raw\.githubusercontent\.com/(?P<raw>[\w.-]+/[\w.-]+)|[\w.-]+/(?P<project>[\w./-]+?)"
    rb"/(?:-/)?(?:blob|tree|raw|edit|src/branch))/(?:refs/heads/)?(?P<branch>[\w.-]+)/"
    rb"(?P<path>[^#?]*[^#?.,;:!*_])(?:\?[^#]*)?" + _LINE_NUMBERS
)
# `[words](destination)` or `[label]: destination`. Each form has a group for its destination.
_LINK = rb"\[(?:[^\[\]\n]|\[\w+\]){0,300}\]\(<?([^\s()>]*)[^()\n]*\)|(?m:^\[.+\]: +(\S+))"
# `Kiln.fire`, `kiln::fire(cone)`, `@fire`, or Sphinx's `title <kiln.fire>`.
_SYMBOL = rb"(?:[^<>]* <)?[~.@]?([A-Za-z_$][\w$]*+(?:(?:\.|::|#)[A-Za-z_$][\w$]*+)*+)(?:\(.*\)|>)?"
# How mkdocstrings and Sphinx's autodoc name a definition.
API_REFERENCE = re.compile(rb"(?:::: +|\.\. +auto\w+:: +|\]\[)([A-Za-z_]\w*(?:\.\w+)*+)(?![\w -])")
# Common files that are neither source nor docs.
_OTHER_SUFFIX = (
    r"(?i).\.(?:txt|lock|cfg|ini|env|csv|xml|png|svg|jpg|gif|pdf|vue|svelte|astro|proto|mdc)\Z"
)
# What follows the path in `src/test_*.py`, `src/{a,b}.py` or `src/<name>.py`.
_WILDCARD = rb"\*[\w./]|\{|<\w"
FLAG_NAME = re.compile(rb"--(?<![\w<-]--)[A-Za-z][\w-]*+(?<!-)(?![<{*])")
# `KILN_PEAK`, but not `KILN_<NAME>`, a placeholder in brackets, or the file `KILN_PEAK.md`.
VARIABLE_NAME = re.compile(
    rb"(?<![\w<./-])(?<!(?<!\$)\{)[A-Z][A-Z0-9]*+(?:_++[A-Z0-9]++)++(?![\w*{<:-]|\.\w)"
)
# What no word of plain prose looks like: `cool_down`, `fire()` or `build-matrix.py`.
PROSE_NAME = re.compile(
    rb"(?<![\w./$@#:-])(?:(?P<file>\w++(?:[-_]\w++)*+\.[a-z]{1,4}+)(?!\.?[\w/(])"
    rb"|(?P<symbol>[A-Za-z][A-Za-z0-9]*+(?:(?:_[A-Za-z0-9]++)++|(?=\(\))))(?![\w-]|[./]\w))"
)
_HYPHENATED = rb"[a-z][a-z0-9]*+(?:-[a-z0-9]++)++"
# A skill or a tool, by a name with a hyphen: in bold, or opening an item or a row.
NAME_IN_LIST = re.compile(
    rb"(?m)(?:\*\*|^[ \t]*+(?:[-*+|]|[0-9]++\.) ++)(%s)(?=\*\*| *[-:|\xe2] ?|$)" % _HYPHENATED
)
# The same in a code span, where it may be a slash command: `fix-build` or `/kiln:fire`.
_SKILL = rb"(?:/?[\w-]+:|/)?(%s)|/(?:[\w-]+:)?(\w+)" % _HYPHENATED
_SUBCOMMAND_IN_PROSE = re.compile(rb"`([a-z][\w-]*)`(?= (?:sub-?)?command\b)")


def in_prose(text: bytes, base: int) -> Iterator[Ref]:
    """Yield the mentions in a paragraph or a comment, and in its code spans, links and URLs.

    `text` starts at the offset `base` of its file.
    """
    yield from _in_urls(text, base)
    for name in API_REFERENCE.finditer(text):
        is_directive = not name[0].startswith(b"]")
        yield from _symbol_refs(name, base, IN_DIRECTIVE if is_directive else "")
    yield from _in_link_destinations(text, base)
    text = _without_links(text)
    for span in CODE_SPAN.finditer(text):
        yield from in_code(span[1], base + span.start(1))
    for path in re.finditer(_PATH, CODE_SPAN.sub(blanked, text)):
        if text.endswith((b'= "', b'("'), 0, path.start()):
            # It is a string in code that is commented out.
            continue
        if path["path"].startswith(b"@"):
            yield from _path_refs(path, base, IN_IMPORT)
        # In prose, a word is a path only if it has a slash inside it, or line numbers.
        elif b"/" in path["path"].strip(b"/.") or path["lines"]:
            yield from _path_refs(path, base, surrounding="")


def names_in_doc(prose: bytes) -> Iterator[Ref]:
    """Yield the names that count in a doc and not in a comment, such as those in plain words."""
    for url in re.finditer(rb"://([\w.-]+)(/[\w./%~-]*[\w/])", prose):
        yield Ref(ADDRESS, url[2].decode(), *url.span(2), url[1].decode(), surrounding=IN_URL)
    # A link's label may be a name, such as a flag that links to its section.
    text = re.sub(rb"(?<=\])\([^()\n]*\)|://\S+", blanked, prose)
    for span in CODE_SPAN.finditer(text):
        if span[1].startswith(b"-"):
            yield from named_by(FLAG, FLAG_NAME, text, *span.span(1))
        elif skill := re.compile(_SKILL).fullmatch(text, *span.span(1)):
            yield _ref(SYMBOL, skill, skill.lastindex or 1)
        yield from variables_in(text, *span.span(1), is_whole=b" " not in span[1])
    for name in _SUBCOMMAND_IN_PROSE.finditer(text):
        yield _ref(SUBCOMMAND, name, 1)

    words = CODE_SPAN.sub(blanked, _without_links(prose))
    yield from named_by(FLAG, FLAG_NAME, words, 0, len(words))
    for name in NAME_IN_LIST.finditer(words):
        yield _ref(SYMBOL, name, 1)
    for name in PROSE_NAME.finditer(words):
        if name["symbol"]:
            yield _ref(SYMBOL, name, "symbol")
        elif re.search(rb"[-_]", name["file"]) and is_file_name(name["file"].decode()):
            yield _ref(PATH, name, "file")


def named_by(
    kind: str, pattern: re.Pattern[bytes], text: bytes, start: int, end: int
) -> Iterator[Ref]:
    """Yield a mention of some kind for each match of a pattern in a span."""
    return (_ref(kind, name, 0) for name in pattern.finditer(text, start, end))


def variables_in(text: bytes, start: int, end: int, is_whole: bool = False) -> Iterator[Ref]:
    """Yield the variables in some code, as symbols too, unless the code `is_whole` a symbol."""
    for ref in named_by(VARIABLE, VARIABLE_NAME, text, start, end):
        yield ref
        if not (is_whole and (ref.start, ref.end) == (start, end)):
            yield ref._replace(kind=SYMBOL, surrounding=IN_CODE)


def _ref(kind: str, match: re.Match[bytes], group: int | str) -> Ref:
    return Ref(kind, match[group].decode(), *match.span(group))


def _without_links(text: bytes) -> bytes:
    """Blank out links and URLs. A link's label is not its address, and may be another project's."""
    return _URL.sub(blanked, re.sub(_LINK, blanked, text))


def in_code(code: bytes, base: int, folder: str = "") -> Iterator[Ref]:
    """Yield the mentions in a code span or a line of shell that starts at the offset `base`.

    `folder` is the one that earlier lines have entered.
    """
    folders = entered_folders(code.decode("latin-1"), folder)
    for ref in _in_one_folder(code, base):
        entered = [name for offset, name in folders if offset <= ref.start - base][-1]
        counts_from_there = ref.kind in (PATH, LINES, COMMAND) and ref.surrounding != IN_URL
        yield ref._replace(folder=entered) if entered and counts_from_there else ref


def _in_one_folder(code: bytes, base: int) -> Iterator[Ref]:
    if code.startswith(b"+") and code.endswith(b"+"):
        # AsciiDoc writes `+src/kiln.py+` to keep markup in it from being read.
        code, base = code[1:-1], base + 1
    if b"://" in code:
        yield from _in_urls(code, base)
        code = _URL.sub(blanked, code)
    if b"/" in code or b"." in code:
        yield from paths_in(code, base, IN_CODE)
    symbol = re.fullmatch(_SYMBOL, code)
    if symbol and not is_file_name(symbol[1].decode()):
        yield from _symbol_refs(symbol, base, surrounding="")
    # `kiln fire <pot>` reads both as Sphinx's titled symbol and as a command.
    if (b" " in code or b"-" in code) and (symbol is None or code.endswith(b">")):
        # Latin-1 keeps the offsets of characters equal to those of bytes.
        yield from commands_in(code.decode("latin-1"), base)


def paths_in(code: bytes, base: int, surrounding: Surrounding) -> Iterator[Ref]:
    """Yield the words of some code that have a slash or end like a file's name."""
    for path in re.finditer(_PATH, code):
        if b"/" in path["path"] or is_file_name(path["path"].decode(errors="replace")):
            yield from _path_refs(path, base, surrounding)


def _symbol_refs(match: re.Match[bytes], base: int, surrounding: Surrounding) -> Iterator[Ref]:
    """Yield a symbol and, if it may start with a module, the same as an export of that."""
    text = match[1].decode()
    ref = Ref(SYMBOL, text, base + match.start(1), base + match.end(1), surrounding=surrounding)
    yield ref
    if re.fullmatch(r"[a-z_]\w*(?:\.\w+)+", text) or surrounding == IN_DIRECTIVE:
        yield ref._replace(kind=EXPORT, qualifier="python")
    elif re.fullmatch(r"[a-z_]\w*(?:::\w+)+", text):
        yield ref._replace(kind=EXPORT, qualifier="rust")


def is_file_name(name: str) -> bool:
    """Say whether a name ends like a file's, as `kiln.py` does and `kiln.fire` does not."""
    if "." in name[1:] and (language_of(name) or doc_format(name)):
        return True
    return bool(re.search(_OTHER_SUFFIX, name))


def blanked(match: re.Match[bytes]) -> bytes:
    """Return spaces to put in place of a match, so that offsets stay."""
    return b" " * len(match[0])


def _in_link_destinations(text: bytes, base: int) -> Iterator[Ref]:
    """Yield the paths that Markdown links lead to, unless they have a scheme."""
    for link in re.finditer(_LINK, text):
        destination_group = link.lastindex or 1
        if b":" in link[destination_group]:
            continue
        if path := re.compile(_PATH).match(text, *link.span(destination_group)):
            yield from _path_refs(path, base, IN_LINK)


def _path_refs(match: re.Match[bytes], base: int, surrounding: Surrounding) -> Iterator[Ref]:
    """Yield the path in a match of `_PATH`, then the lines or symbol that it names in that file."""
    written = match["path"].rstrip(b".")
    start, end = match.span("path")
    if surrounding == IN_IMPORT:
        written = written.removeprefix(b"@")
        start += 1
    # Of `src/test_*.py` or `src/{a,b}.py`, only the folder is a path.
    if re.match(_WILDCARD, match.string[end : end + 2]):
        written = written[: written.rfind(b"/") + 1]
    has_letter = re.search(rb"[A-Za-z\x80-\xff]", written)
    if not has_letter:
        return
    path = written.decode(errors="replace")
    yield Ref(PATH, path, base + start, base + start + len(written), surrounding=surrounding)
    for kind, group in ((LINES, "lines"), (SYMBOL, "symbol")):
        if match[group] and is_file_name(path):
            span = base + match.start(group), base + match.end(group)
            yield Ref(kind, match[group].decode(), *span, path, surrounding=surrounding)


def _in_urls(text: bytes, base: int) -> Iterator[Ref]:
    """Yield the path and the lines of each URL that shows a file on a forge such as GitHub."""
    for url in _URL.finditer(text):
        match = re.compile(_FORGE_FILE).match(text, *url.span())
        if match is None:
            continue
        project = match["raw"] or match["project"]
        project_and_branch = f"{project.decode()} {match['branch'].decode()}"
        path = match["path"].decode(errors="replace")
        for kind, group, qualifier in ((PATH, "path", ""), (LINES, "lines", path)):
            if match[group]:
                span = base + match.start(group), base + match.end(group)
                written = match[group].decode(errors="replace")
                yield Ref(
                    kind,
                    written,
                    *span,
                    qualifier,
                    project_and_branch=project_and_branch,
                    surrounding=IN_URL,
                )
