"""MyST: Markdown with Sphinx's roles, directives and labels."""

import re

from mnemo.extract.facts import Outline
from mnemo.extract.formats import sphinx
from mnemo.extract.formats.markdown import outline
from mnemo.extract.formats.masking import body_start, code_in, fences, outside

_DIRECTIVE = re.compile(rb"\s*\{([\w:-]+)\}")
_MAX_NESTING = 8


def read_outline(utf8: bytes) -> Outline:
    found, text = Outline([], [], [], [], [], [], []), bytearray(utf8)
    _open_directives(found, utf8, text, body_start(utf8), len(utf8), 0)
    plain = bytes(text)
    code = code_in(plain)
    for colons in outside(
        rb"(?ms)^[ \t]*(:{3,})\s*\{([\w:-]+)\}(?=(.*?)(?:^[ \t]*\1|\Z))", plain, code
    ):
        sphinx.read_directive(found, colons[2], plain, *colons.span(3))
    for comment in outside(rb"(?m)^[ \t]*%.*", plain, code):
        found.html.append(comment.span())
        text[comment.start() : comment.end()] = b" " * len(comment[0])
    for role in outside(rb"\{([\w:]+)\}`([^`]+)`", bytes(text), code):
        sphinx.read_role(found, role[1], plain, *role.span(2))
    for label in outside(
        rb"(?m)^[ \t]*\(([^\n()]+)\)=[ \t]*$|\{#([\w.:-]+)[^{}\n]*\}", plain, code
    ):
        found.labels.append(sphinx.label_name((label[1] or label[2]).decode()))
    read = outline.read_outline(bytes(text))
    return read._replace(
        links=sorted(read.links + found.links, key=lambda link: link.start),
        ids=read.ids + found.ids,
        html=sorted(read.html + found.html),
        labels=found.labels,
        generated=found.generated,
    )


def _open_directives(
    found: Outline, utf8: bytes, text: bytearray, start: int, stop: int, depth: int
) -> None:
    """Take the fences off those whose content is Markdown."""
    for opening, content_end, end in fences(utf8, start, stop):
        name = _DIRECTIVE.match(utf8, *opening.span(2))
        if name and name[1] == b"eval-rst":
            from mnemo.extract.formats import rst

            rst.read_into(found, utf8, opening.end(), content_end)
        elif name and sphinx.read_directive(found, name[1], utf8, name.end(), content_end):
            text[opening.start(1) : name.end()] = b"x" * (name.end() - opening.start(1))
            text[content_end:end] = b" " * (end - content_end)
            if depth < _MAX_NESTING:
                _open_directives(found, utf8, text, opening.end(), content_end, depth + 1)
