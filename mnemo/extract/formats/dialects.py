"""What each site generator adds to Markdown: includes, links in templates, and explicit ids."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mnemo.extract.facts import Outline
from mnemo.extract.formats.imports import imports_in
from mnemo.extract.formats.markdown.outline import is_local
from mnemo.extract.formats.masking import body_start, code_in, dedented, indent_of, outside
from mnemo.extract.spans import Spans
from mnemo.model.refs import AS_CODE, AS_TEXT, FROM_ROOT, IMPORT, INCLUDE, LINK, LOOSE, PAGE, Ref

_ATTRIBUTE_ID = (
    rb"\{:?[ \t]*(?:[^{}\n]{0,200}[ \t])?(?:#|id=[\"']?)([\w.:\x80-\xff-]+)[^{}\n]{0,200}\}"
)
_TEMPLATE = rb"\{\{|\{%"
_IN_FRONT_MATTER = rb"""(?m)^[ \t-]*(?:link|href):[ \t]*["']?(/[^\s"']*)"""
# A picture or a layout. A decision's status may name a doc there, and has its own reader.
_FILE_IN_FRONT_MATTER = (
    rb"""(?m)^[ \t-]*\w+:[ \t]*["']?(\.\.?/[^\n"'\\#]*\.(?!md\b)\w+)["']?[ \t]*$"""
)


class Notation(NamedTuple):
    """One way to write a reference. Its pattern captures a `path`, and maybe a `part` of it."""

    pattern: bytes
    kind: str
    tie: str = ""
    # The generator expands it before it reads the Markdown, so also in code.
    is_raw: bool = False


class Dialect(NamedTuple):
    notations: tuple[Notation, ...] = ()
    # What may give a page anchors when it is built. A group says how they start.
    generators: bytes = b""
    has_attributes: bool = False
    mask: Callable[[bytes], bytes] = bytes
    # Text that the generator leaves alone.
    verbatim: bytes = b""
    # The JavaScript in a page.
    scripts: bytes = b""


def _unnest_admonitions(utf8: bytes) -> bytes:
    """The indented body of an admonition, a tab or a definition is prose, and not code."""
    code, open_at, text = code_in(utf8), list[int](), bytearray(utf8)
    markers = rb"(?m)^[ \t]*+(!!!|\?\?\?\+?|===[+!]{0,2}(?= +\")|:(?= {3}))[ \t]*[\w\"\[*`]"
    openings = {match.start(): match for match in outside(markers, utf8, code)}
    for match in openings.values():
        text[match.start(1) : match.end(1)] = b"x" * len(match[1])

    def width(offset: int, line: bytes) -> int:
        indent = len(line[: indent_of(line)].expandtabs(4))
        while line.strip() and open_at and indent < open_at[-1] + 4:
            open_at.pop()
        cut = min(indent_of(line), len(open_at) * (1 if line[:1] == b"\t" else 4))
        open_at.extend([indent] * (offset in openings))
        return cut

    return dedented(bytes(text), width)


def _join_templates(utf8: bytes) -> bytes:
    """The spaces of a template are gone by the time that a link's destination is read."""
    destination = rb"(?:\]\(|\]:[ \t]*)[^\s{()]*+(?:\{[{%][^{}\n]*+\}\}?[^\s{()]*+)++"
    return re.sub(destination, lambda m: re.sub(rb"(?<!\]:) ", b"_", m[0]), utf8)


_QUOTED_ROUTE = rb"""["'](?P<path>[^"'\s{}]+)["']"""
DIALECTS = {
    "vitepress": Dialect(
        (
            Notation(
                rb"<!--\s*@include:\s*(?P<path>[^\s{#]+?)(?:#(?P<part>[\w-]+))?(?:\{[\d,]*\})?\s*-->",
                INCLUDE,
                AS_TEXT,
            ),
            Notation(
                rb"(?m)^[ \t]*<<<[ \t]*(?P<path>[^\s{#\[]+)(?:#(?P<part>[\w-]+))?", INCLUDE, AS_CODE
            ),
        ),
        rb"<(?!Badge)[A-Z]\w*[\s/>]|<[a-z]+-[a-z-]+[\s/>]|\sv-for=",
        has_attributes=True,
        scripts=rb"(?ms)^<script\b.*?(?:</script>|\Z)",
    ),
    "mkdocs": Dialect(
        (
            Notation(
                rb"""(?m)^[ \t]*-+8<-+[ \t]+["'](?P<path>[^"':\n;]+)(?::"""
                rb"""(?P<part>[A-Za-z][\w-]*)|[:\d,-]*)["']""",
                INCLUDE,
                AS_TEXT,
                is_raw=True,
            ),
            Notation(
                rb"""\{%-?\s*include(?:-markdown)?\s+["'](?P<path>\.[^"'*\n]+)["']""",
                INCLUDE,
                AS_TEXT,
            ),
        ),
        rb"(?m)^[ \t]*::: *([\w.]*)|^[ \t]*-+8<-+[ \t]*$|\{!|" + _TEMPLATE,
        has_attributes=True,
        mask=_unnest_admonitions,
    ),
    "hugo": Dialect(
        (
            Notation(
                rb"""\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?["`]?"""
                rb"""(?P<path>(?<=["`])[^"`\n]+(?=["`])|[^"`\s<>%]+)["`]?\s*[>%]\}\}""",
                PAGE,
                is_raw=True,
            ),
            Notation(
                rb"""\{\{[<%]\s*\w[^{}]{0,500}?\s(?:link|href|url|src)="(?P<path>[^"\s]+)\"""",
                LINK,
                LOOSE,
            ),
        ),
        rb"\{\{[<%]\s*(?!/|(?:rel)?ref\b|figure\b|highlight\b|youtube\b)\w",
        has_attributes=True,
        mask=_join_templates,
    ),
    "mdbook": Dialect(
        (
            Notation(
                rb"(?<!\\)\{\{\s*#(?:include|rustdoc_include|playground)\s+(?P<path>[^\s:}]+)(?::(?P<part>[A-Za-z_][\w-]*))?[^}\n]*\}\}",
                INCLUDE,
                AS_TEXT,
                is_raw=True,
            ),
        ),
        rb"(?<!\\)\{\{(?!\s*#(?:include|rustdoc_include|playground|title))",
    ),
    "jekyll": Dialect(
        (
            Notation(
                rb"""\{%-?\s*(?:link|post_url)\s+["']?(?P<path>[^\s"'{}%]+)["']?\s*-?%\}""",
                PAGE,
                is_raw=True,
            ),
            Notation(
                rb"\{%-?\s*include_relative\s+(?P<path>[^\s{}%]+)\s", INCLUDE, AS_TEXT, is_raw=True
            ),
            Notation(rb"\{%-?\s*include\s+(?P<path>[^\s{}%]+)\s", INCLUDE, AS_CODE, is_raw=True),
            Notation(
                rb"\{\{-?\s*%s\s*\|\s*(?:relative_url|absolute_url|prepend: *site\.\w+)\s*-?\}\}"
                % _QUOTED_ROUTE,
                LINK,
                FROM_ROOT,
            ),
            Notation(
                rb"""\{\{\s*site\.(?:baseurl|url)\s*\}\}(?P<path>/[^\s"'(){}<>]*+)(?!\{)""",
                LINK,
                FROM_ROOT,
            ),
        ),
        rb"\{%-?\s*(?:include|for|assign|capture)\b",
        has_attributes=True,
        mask=_join_templates,
        verbatim=rb"(?s)\{%-?\s*(raw|comment)\s*-?%\}.*?(?:\{%-?\s*end\1\s*-?%\}|\Z)",
    ),
    "generic": Dialect(has_attributes=True),
}


def read_page(utf8: bytes, name: str, read: Callable[[bytes], Outline]) -> Outline:
    """`read` is the reader of the page's format."""
    dialect = DIALECTS.get(name, Dialect())
    outline, code = read(dialect.mask(utf8)), code_in(utf8)
    kept = Spans(m.span() for m in re.finditer(dialect.verbatim or b"(?!)", utf8))
    unread = Spans((*code, *kept))
    for notation in dialect.notations:
        outline.links.extend(_refs(notation, utf8, kept if notation.is_raw else unread))
    for link in re.compile(_IN_FRONT_MATTER).finditer(utf8, 0, body_start(utf8)):
        outline.links.append(Ref(LINK, link[1].decode(), *link.span(1), tie=LOOSE))
    for file in re.compile(_FILE_IN_FRONT_MATTER).finditer(utf8, 0, body_start(utf8)):
        outline.links.append(Ref(IMPORT, file[1].decode(), *file.span(1)))
    for script in outside(dialect.scripts or b"(?!)", utf8, code):
        outline.links.extend(ref for _, ref in imports_in(utf8, *script.span()))
    if dialect.has_attributes:
        outline.ids.extend(match[1].decode() for match in outside(_ATTRIBUTE_ID, utf8, code))
    for match in outside(dialect.generators or b"(?!)", utf8, unread):
        outline.generated.append(match[1].decode() if match.lastindex == 1 else "")
    outline.links.sort(key=lambda link: link.start)
    return outline


def _refs(notation: Notation, utf8: bytes, unread: Spans) -> Iterator[Ref]:
    for match in outside(notation.pattern, utf8, unread):
        part = match.groupdict().get("part") or b""
        if is_local(path := match["path"].decode()):
            yield Ref(notation.kind, path, *match.span("path"), part.decode(), notation.tie)
