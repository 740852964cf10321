"""MDX: Markdown with JSX and imports, and without indented code."""

import re

from mnemo.extract.facts import Outline
from mnemo.extract.formats import doc_format
from mnemo.extract.formats.imports import imports_in
from mnemo.extract.formats.markdown import html, outline
from mnemo.extract.formats.masking import code_in, dedented, indent_of, outside
from mnemo.model.refs import AS_TEXT, IN_HTML, INCLUDE, LINK, LOOSE, Ref
from mnemo.model.text import line_start

_BRACES = rb"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
_SYNTAX = (
    # A comment that is only `#id` gives a heading its anchor.
    rb"(?P<comment>\{\s*/\*(?! *#[\w-]+ *\*/)(?s:.*?)(?:\*/\s*\}|\Z))"
    rb"|\{`(?:[^`\\]++|\\.)*+`\}"
    rb"|(?m:^(?P<module>(?:import|export) .*+(?:\n.*\S.*+)*+))"
    rb"""|(?<!\]\()(?<!\]: )(?<!\\)</?(?P<tag>[A-Za-z][\w.-]*+(?![:@]))?"""
    rb"""(?(tag)(?:[^<>{}"']++|"[^"]*+"|'[^']*+'|%s)*+)>""" % _BRACES
)
_ATTRIBUTE = rb"""(?<![\w-])(href|to|link|src|id|name)=\{?["']([^"'\n]*)["']|%s""" % _BRACES
# The components that are known to give a page no anchor of their own.
_PLAIN = re.compile(
    rb"[a-z].*|Admonition|Aside|Badge|Callout|Card(?:Grid|Group)?|Check|Code(?:Block|Group)?"
    rb"|Columns|Details|DocCardList|FileTree|Frame|Icon|Image|Info|Link(?:Button|Card)?|Note|Steps"
    rb"|TabItem|Tabs|Tip|Tooltip|Warning"
)


def read_outline(utf8: bytes) -> Outline:
    text, found = bytearray(utf8), Outline([], [], [], [], [], [], [])
    partials = {b""}
    for match in outside(_SYNTAX, utf8, code_in(utf8)):
        start, end = match.span()
        if match["comment"]:
            found.html.append((start, end))
        elif match["module"]:
            partials |= _read_imports(found, utf8, start, end)
        elif match["tag"]:
            _read_tag(found, utf8, match)
            if match["tag"] not in partials and not _PLAIN.fullmatch(match["tag"]):
                found.generated[:] = [""]
        # What a tag holds is Markdown, with or without a blank line before it.
        above = line_start(utf8, start)
        if start - above < 200 and not text[above:start].strip():
            text[start:end] = b"\n" * (end - start)
        elif end - start >= len(b"<!---->"):
            text[start:end] = b"<!--" + b" " * (end - start - 7) + b"-->"
    plain = dedented(bytes(text), lambda _, line: indent_of(line))
    read = outline.read_outline(plain)
    return read._replace(
        links=sorted(read.links + found.links, key=lambda link: link.start),
        ids=read.ids + found.ids,
        html=sorted(read.html + found.html),
        generated=found.generated,
    )


def _read_imports(found: Outline, utf8: bytes, start: int, end: int) -> set[bytes]:
    """Gives the names under which other docs are imported."""
    names = set()
    for name, ref in imports_in(utf8, start, end):
        if doc_format(ref.text):
            ref = ref._replace(kind=INCLUDE, tie=AS_TEXT)
            names.add(name)
        found.links.append(ref)
    return names


def _read_tag(found: Outline, utf8: bytes, tag: re.Match[bytes]) -> None:
    is_html = tag["tag"][:1].islower()
    if b"require(" in tag[0]:
        found.links.extend(ref for _, ref in imports_in(utf8, *tag.span()))
    for attribute in re.compile(_ATTRIBUTE).finditer(utf8, tag.end("tag"), tag.end()):
        name, value = attribute[1], html.unescape((attribute[2] or b"").decode())
        if name in (b"id", b"name"):
            found.ids.append(value)
        elif name and outline.is_local(value):
            # A component may make anything of its properties.
            is_link = name == b"href" and tag["tag"] != b"use"
            tie = IN_HTML if is_link or (is_html and name == b"src") else LOOSE
            found.links.append(Ref(LINK, value, *attribute.span(2), tie=tie))
