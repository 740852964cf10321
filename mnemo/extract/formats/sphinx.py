"""Sphinx's roles and directives, which reStructuredText and MyST write in two ways."""

import re

from mnemo.extract.facts import Outline
from mnemo.extract.formats.markdown.outline import is_local
from mnemo.model.refs import AS_CODE, AS_TEXT, INCLUDE, LABEL, PAGE, Ref

_ROLES = {b"doc": PAGE, b"download": INCLUDE, b"ref": LABEL, b"numref": LABEL}
_FILE_DIRECTIVES = {
    **dict.fromkeys((b"include", b"mdinclude"), AS_TEXT),
    **dict.fromkeys((b"literalinclude", b"image", b"figure"), AS_CODE),
}
# Their content is not prose.
_VERBATIM = re.compile(
    rb"code(?:-\w+)?|sourcecode|doctest|test(?:code|output|setup|cleanup)|ipython|math|raw|plot"
    rb"|(?:di)?graph(?:viz)?|mermaid|uml|toctree|autosummary|productionlist|prompt|jupyter-execute"
    rb"|[\w-]*example|highlight|index|meta|tikz"
)
# These make no anchor that the text does not show.
_PLAIN = re.compile(
    rb"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning"
    rb"|version\w+|deprecated|contents|container|only|rubric|sidebar|topic|[\w-]*tab[\w-]*|replace"
    rb"|currentmodule|eval-rst|rst-class|epigraph"
)
_TITLED = rb"(?:[^<]*<)?\s*([^<>]*?)\s*>?\s*\Z"


def label_name(written: str) -> str:
    return " ".join(written.lower().split())


def read_role(found: Outline, name: bytes, utf8: bytes, start: int, end: int) -> None:
    """The span is what stands between the backticks: a target, or `words <target>`."""
    kind, target = (
        _ROLES.get(name.removeprefix(b"std:")),
        re.compile(_TITLED).match(utf8, start, end),
    )
    if (
        kind
        and target
        and not utf8.startswith(b"!", start)
        and is_local(text := target[1].decode())
    ):
        found.links.append(Ref(kind, text, *target.span(1), tie=AS_CODE * (kind == INCLUDE)))


def read_directive(found: Outline, name: bytes, utf8: bytes, start: int, end: int) -> bool:
    """The span runs from its argument to the end of its content. Gives whether that is prose."""
    argument = re.compile(rb"[ \t]*([^\n]*?)[ \t]*(?:\n|\Z)").match(utf8, start, end)
    assert argument is not None
    options = re.compile(rb"(?:[ \t]*:[\w-]+:.*\n?|---\n(?:.*\n)*?---\n)*").match(
        utf8, argument.end(), end
    )
    assert options is not None
    found.labels.extend(
        label_name(n.decode()) for n in re.findall(rb"(?m)^\s*:?name: +(.+)", options[0])
    )
    if name in _FILE_DIRECTIVES and is_local(path := argument[1].decode()) and "*" not in path:
        tie = AS_CODE if re.search(rb":(?:code|literal):", options[0]) else _FILE_DIRECTIVES[name]
        found.links.append(Ref(INCLUDE, path, *argument.span(1), tie=tie))
    elif name == b"toctree":
        for line in re.compile(rb"(?m)^[ \t]*([^\s:%].*)").finditer(utf8, options.end(), end):
            entry = re.compile(_TITLED).match(utf8, *line.span(1))
            if (
                entry
                and is_local(page := entry[1].decode())
                and not re.search(r"[*?\[]|^\.\. ", page)
            ):
                found.links.append(Ref(PAGE, page, *entry.span(1)))
    elif name not in _FILE_DIRECTIVES and not (_VERBATIM.fullmatch(name) or _PLAIN.fullmatch(name)):
        found.generated[:] = [""]
    return not _VERBATIM.fullmatch(name)
