"""Sphinx's roles and directives, which reStructuredText and MyST write in two ways."""

import re
from collections.abc import Iterator

from mnemo.core.model.facts import Outline
from mnemo.core.model.refs import AS_CODE, AS_TEXT, IN_LINK, INCLUDE, LABEL, PAGE, Inclusion, Ref
from mnemo.formats.markdown.outline import allow_any_anchor, is_local

_ROLES = {b"doc": PAGE, b"download": INCLUDE, b"ref": LABEL, b"numref": LABEL}
_FILE_DIRECTIVES: dict[bytes, Inclusion] = {
    **dict.fromkeys((b"include", b"mdinclude"), AS_TEXT),
    **dict.fromkeys((b"literalinclude", b"image", b"figure", b"graphviz"), AS_CODE),
}
# The directives that name a file in an option, and that option.
_FILE_OPTIONS = {b"csv-table": b"file", b"raw": b"file", b"literalinclude": b"diff"}
# The directives whose content is not prose.
_VERBATIM = re.compile(
    rb"code(?:-\w+)?|sourcecode|doctest|test(?:code|output|setup|cleanup)|ipython|math|raw|plot"
    rb"|(?:di)?graph(?:viz)?|mermaid|uml|toctree|autosummary|productionlist|prompt|jupyter-execute"
    rb"|[\w-]*example|highlight|index|meta|tikz"
)
# The directives that make no anchor that the text does not show.
_ANCHORLESS = re.compile(
    rb"admonition|attention|caution|danger|error|hint|important|note|seealso|tip|todo|warning"
    rb"|version\w+|deprecated|contents|container|only|rubric|sidebar|topic|[\w-]*tab[\w-]*|replace"
    rb"|currentmodule|eval-rst|rst-class|epigraph"
)
# The target in `target` or `words <target>`.
_TARGET = rb"(?:[^<]*<)?\s*([^<>]*?)\s*>?\s*\Z"
_ARGUMENT = rb"[ \t]*([^\n]*?)[ \t]*(?:\n|\Z)"
# Lines such as `:name: value`, or MyST's block of YAML.
_OPTIONS = rb"(?:[ \t]*:[\w-]+:.*\n?|---\n(?:.*\n)*?---\n)*"
_NAME_OPTION = rb"(?m)^\s*:?name: +(.+)"
_AS_CODE_OPTION = rb":(?:code|literal):"
# A line that is no option and no MyST comment.
_TOCTREE_ENTRY = rb"(?m)^[ \t]*([^\s:%].*)"
_GLOB_OR_COMMENT = r"[*?\[]|^\.\. "


def label_name(written: str) -> str:
    """Return a label as Sphinx compares it: in lower case, with single spaces."""
    return " ".join(written.lower().split())


def read_role(outline: Outline, name: bytes, utf8: bytes, start: int, end: int) -> None:
    """Add the link of a role such as `doc` or `ref` to the outline. Other roles have none.

    The span is what stands between the backticks: a target, or `words <target>`.
    """
    kind = _ROLES.get(name.removeprefix(b"std:"))
    # A leading `!` tells Sphinx to make no link.
    if kind is None or utf8.startswith(b"!", start):
        return
    target = re.compile(_TARGET).match(utf8, start, end)
    if target is None:
        return
    address = target[1].decode()
    if is_local(address):
        # A `download` names a file whose text does not become part of the page.
        inclusion: Inclusion = AS_CODE if kind == INCLUDE else ""
        ref = Ref(kind, address, *target.span(1), inclusion=inclusion)
        # Unlike an entry of a `toctree`, a `doc` role may not have its page's suffix.
        outline.links.append(ref._replace(surrounding=IN_LINK) if kind == PAGE else ref)


def holds_prose(directive: bytes) -> bool:
    """Tell whether the content of the directive of this name is text that may have links."""
    return not _VERBATIM.fullmatch(directive)


def read_directive(outline: Outline, name: bytes, utf8: bytes, start: int, end: int) -> None:
    """Add a directive's label, and the file or pages that it names, to the outline.

    The span runs from its argument to the end of its content.
    """
    argument = re.compile(_ARGUMENT).match(utf8, start, end)
    assert argument is not None
    options = re.compile(_OPTIONS).match(utf8, argument.end(), end)
    assert options is not None
    for label in re.findall(_NAME_OPTION, options[0]):
        outline.labels.append(label_name(label.decode()))
    if name in _FILE_OPTIONS:
        outline.links.extend(_files_in_option(_FILE_OPTIONS[name], utf8, *options.span()))
    if name in _FILE_DIRECTIVES:
        path = argument[1].decode()
        # With `figure.*`, Sphinx picks the suffix.
        if is_local(path) and "*" not in path:
            # `AS_TEXT` makes the file part of the page. With `:code:` or `:literal:` it is only
            # shown.
            inclusion: Inclusion = (
                AS_CODE if re.search(_AS_CODE_OPTION, options[0]) else _FILE_DIRECTIVES[name]
            )
            outline.links.append(Ref(INCLUDE, path, *argument.span(1), inclusion=inclusion))
    elif name == b"toctree":
        outline.links.extend(_toctree_pages(utf8, options.end(), end))
    elif holds_prose(name) and not _ANCHORLESS.fullmatch(name):
        # An unknown directive, such as `automodule`, may generate anchors at build time.
        allow_any_anchor(outline)


def _files_in_option(option: bytes, utf8: bytes, start: int, end: int) -> Iterator[Ref]:
    """Yield the file that an option such as `:file: a.csv` names, among a directive's options."""
    pattern = re.compile(rb"(?m)^[ \t]*:?%s: +(\S(?:.*\S)?)" % option)
    for value in pattern.finditer(utf8, start, end):
        if is_local(path := value[1].decode()):
            yield Ref(INCLUDE, path, *value.span(1), inclusion=AS_CODE)


def _toctree_pages(utf8: bytes, start: int, end: int) -> Iterator[Ref]:
    """Yield the pages that the content of a `toctree` lists by name."""
    for line in re.compile(_TOCTREE_ENTRY).finditer(utf8, start, end):
        target = re.compile(_TARGET).match(utf8, *line.span(1))
        if target is None:
            continue
        page = target[1].decode()
        if is_local(page) and not re.search(_GLOB_OR_COMMENT, page):
            yield Ref(PAGE, page, *target.span(1))
