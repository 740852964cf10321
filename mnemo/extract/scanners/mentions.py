"""The paths, lines, commands and symbols that a text names without linking to them."""

import re
from collections.abc import Iterator

from mnemo.extract.formats import doc_format
from mnemo.extract.formats.source.languages import language_of
from mnemo.extract.scanners.commands import commands_in
from mnemo.model.refs import AS_CODE, FROM_FILE, IN_URL, LINES, LINKED, PATH, SYMBOL, Ref

CODE_SPAN = re.compile(rb"`([^`\s][^`\n]{0,300})`")
_LETTER = rb"[\w\x80-\xff@+-]"
# Routers name folders `[id]` and `(group)`.
_STEP = rb"(?:%s|\.|\[{1,2}[\w.]+\]{1,2}|(?<=/)\(\w+\)(?=/)|(?<=/)\$(?=[a-z]))++" % _LETTER
_NUMBERS = rb"(?:(?::|#(?=L))(?P<lines>L?[0-9]{1,7}(?:(?:-|\xe2\x80\x93)L?[0-9]{1,7})?)(?!\w))?"
_PATH = re.compile(
    rb"(?<![\w\x80-\xbf./~$:\\@+-])(?!(?<=[*>])[/.])"
    rb"(?P<path>/?%s(?:/%s)*+/?)%s(?:::?(?P<symbol>[A-Za-z_]\w*))?" % (_STEP, _STEP, _NUMBERS)
)
_URL = re.compile(rb"://[^\s<>()`\"'\]]+")
FORGE_FILE = (
    rb"://(?:raw\.githubusercontent\.com/(?P<raw>[\w.-]+/[\w.-]+)|[\w.-]+/(?P<project>[\w./-]+?)"
    rb"/(?:-/)?(?:blob|tree|raw|edit|src/branch))/(?:refs/heads/)?(?P<branch>[\w.-]+)/"
    rb"(?P<path>[^#?]*[^#?.,;:!*_])(?:\?[^#]*)?" + _NUMBERS
)
_LINK = re.compile(
    rb"\[(?:[^\[\]\n]|\[\w+\]){0,300}\]\(<?([^\s()>]*)[^()\n]*\)|(?m:^\[.+\]: +(\S+))"
)
_SYMBOL = re.compile(
    rb"(?:[^<>]* <)?[~.@]?([A-Za-z_$][\w$]*+(?:(?:\.|::|#)[A-Za-z_$][\w$]*+)*+)(?:\(.*\)|>)?"
)
# How mkdocstrings and Sphinx's autodoc name a definition.
API_REFERENCE = re.compile(rb"(?:::: +|\.\. +auto\w+:: +|\]\[)([A-Za-z_]\w*(?:\.\w+)*+)(?![\w -])")
_SUFFIX = (
    r"(?i).\.(?:txt|lock|cfg|ini|env|csv|xml|png|svg|jpg|gif|pdf|vue|svelte|astro|proto|mdc)\Z"
)


def in_prose(text: bytes, base: int) -> Iterator[Ref]:
    """In a paragraph or a comment, with the code spans, links and URLs in it."""
    for url in _URL.finditer(text):
        yield from _in_url(url, base)
    for name in API_REFERENCE.finditer(text):
        yield Ref(SYMBOL, name[1].decode(), base + name.start(1), base + name.end(1))
    for link in _LINK.finditer(text):
        group = link.lastindex or 1
        if b":" not in link[group] and (path := _PATH.match(text, *link.span(group))):
            yield from _path(path, base, LINKED)
    # A link's words are not its address, and may describe another project.
    text = _URL.sub(blanked, _LINK.sub(blanked, text))
    for span in CODE_SPAN.finditer(text):
        yield from in_code(span[1], base + span.start(1))
    for path in _PATH.finditer(CODE_SPAN.sub(blanked, text)):
        if path["path"].startswith(b"@"):
            yield from _path(path, base, FROM_FILE)
        elif b"/" in path["path"].strip(b"/.") or path["lines"]:
            yield from _path(path, base, "")


def in_code(code: bytes, base: int) -> Iterator[Ref]:
    """In a code span, or a line of shell."""
    if b"://" in code:
        yield from (ref for url in _URL.finditer(code) for ref in _in_url(url, base))
        code = _URL.sub(blanked, code)
    if b"/" in code or b"." in code:
        for path in _PATH.finditer(code):
            if b"/" in path["path"] or is_file_name(path["path"].decode(errors="replace")):
                yield from _path(path, base, AS_CODE)
    symbol = _SYMBOL.fullmatch(code)
    if symbol and not is_file_name(symbol[1].decode()):
        yield Ref(SYMBOL, symbol[1].decode(), base + symbol.start(1), base + symbol.end(1))
    elif b" " in code or b"-" in code:
        yield from commands_in(code.decode("latin-1"), base)


def is_file_name(name: str) -> bool:
    has_suffix = "." in name[1:] and bool(language_of(name) or doc_format(name))
    return has_suffix or bool(re.search(_SUFFIX, name))


def blanked(match: re.Match[bytes]) -> bytes:
    return b" " * len(match[0])


def _path(match: re.Match[bytes], base: int, tie: str) -> Iterator[Ref]:
    written, start = match["path"].rstrip(b"."), match.start("path")
    if tie == FROM_FILE:
        written, start = written[1:], start + 1
    # Of `src/test_*.py` or `src/{a,b}.py`, only the folder is a path.
    if re.match(rb"\*[\w./]|\{|<\w", match.string[match.end("path") : match.end("path") + 2]):
        written = written[: written.rfind(b"/") + 1]
    if not re.search(rb"[A-Za-z\x80-\xff]", written):
        return
    text = written.decode(errors="replace")
    yield Ref(PATH, text, base + start, base + start + len(written), tie=tie)
    for kind, group in ((LINES, "lines"), (SYMBOL, "symbol")):
        if match[group] and is_file_name(text):
            span = base + match.start(group), base + match.end(group)
            yield Ref(kind, match[group].decode(), *span, text, tie)


def _in_url(url: re.Match[bytes], base: int) -> Iterator[Ref]:
    """The context of such a mention is its project and branch."""
    if file := re.compile(FORGE_FILE).match(url.string, *url.span()):
        project = b"%s %s" % (file["raw"] or file["project"], file["branch"])
        path = file["path"].decode(errors="replace")
        for kind, group, qualifier in ((PATH, "path", ""), (LINES, "lines", path)):
            if file[group]:
                span = base + file.start(group), base + file.end(group)
                text = file[group].decode(errors="replace")
                yield Ref(kind, text, *span, qualifier, IN_URL, context=project.decode())
