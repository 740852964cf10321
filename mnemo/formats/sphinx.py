"""Sphinx's roles and directives, which reStructuredText and MyST write in two ways."""

import re
from collections.abc import Iterator

from mnemo.core.model.facts import Outline
from mnemo.core.model.refs import AS_CODE, AS_TEXT, IN_LINK, INCLUDE, LABEL, PAGE, Inclusion, Ref
from mnemo.formats import doc_format
from mnemo.formats.markdown.outline import allow_any_anchor, is_local
from mnemo.formats.slugs import docutils_id

# With `figure.*`, Sphinx picks the suffix that suits its builder.
ANY_SUFFIX = ".*"
# How the id of an equation with a label starts.
EQUATION = "equation-"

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
_LABEL_OPTION = rb"(?m)^\s*:?label: +(.+)"
# What the `link` of a card names, by its `link-type`. Without one it is a URL.
_LINK_TYPE_OPTION = rb"(?m)^[ \t]*:?link-type: +(doc|ref)\b"
_AS_CODE_OPTION = rb":(?:code|literal):"
# A line that is no option and no MyST comment.
_TOCTREE_ENTRY = rb"(?m)^[ \t]*([^\s:%].*)"
_GLOB_OR_COMMENT = r"[*?\[]|^\.\. "
# The head of a directive that describes an object, such as `.. py:function:: weave()`.
_OBJECT = (
    r"(?:\.\. +|[`~:]\{)(?:\w+:[\w:]*\w|(?:class|static)?method|function|class|module|exception"
    r"|data|attribute|property|decorator|type|(?:cmd)?option|envvar|confval)(?:::|\})(.*)"
)
_GLOSSARY = r"glossary(?:::|\})"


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
    if name == b"math":
        for label in re.findall(_LABEL_OPTION, options[0]):
            outline.ids.append(equation_id(label.decode()))
    if name in _FILE_OPTIONS:
        for value in _option_values(_FILE_OPTIONS[name], options):
            outline.links.append(Ref(INCLUDE, value[1].decode(), *value.span(1), inclusion=AS_CODE))
    if link_type := re.search(_LINK_TYPE_OPTION, options[0]):
        for value in _option_values(b"link", options):
            read_role(outline, link_type[1], utf8, *value.span(1))
    if name in _FILE_DIRECTIVES:
        # `AS_TEXT` makes the file part of the page. With `:code:` or `:literal:` it is only shown.
        is_only_shown = re.search(_AS_CODE_OPTION, options[0])
        _read_file(outline, argument, AS_CODE if is_only_shown else _FILE_DIRECTIVES[name])
    elif name == b"toctree":
        outline.links.extend(_toctree_pages(utf8, options.end(), end))
    elif holds_prose(name) and not _ANCHORLESS.fullmatch(name):
        # An unknown directive, such as `automodule`, may generate anchors at build time.
        allow_any_anchor(outline)


def _read_file(outline: Outline, argument: re.Match[bytes], inclusion: Inclusion) -> None:
    """Add the file that a directive's argument names to the outline."""
    path = argument[1].decode()
    if not is_local(path) or "*" in path.removesuffix(ANY_SUFFIX):
        return
    # Like a page's name, `figure.*` means something only to Sphinx.
    kind = PAGE if path.endswith(ANY_SUFFIX) else INCLUDE
    outline.links.append(Ref(kind, path, *argument.span(1), inclusion=inclusion))
    if inclusion == AS_TEXT and not doc_format(path):
        # The targets and titles of a file such as `CHANGES` become the page's.
        allow_any_anchor(outline)


def _option_values(option: bytes, options: re.Match[bytes]) -> Iterator[re.Match[bytes]]:
    """Yield the match of an option such as `:file: a.csv`. Its group is a local address."""
    pattern = re.compile(rb"(?m)^[ \t]*:?%s: +(?![\"'])(\S(?:.*\S)?)" % option)
    for value in pattern.finditer(options.string, *options.span()):
        if is_local(value[1].decode()):
            yield value


def equation_id(label: str) -> str:
    """Return the id of the equation that has this label."""
    return docutils_id(EQUATION + label)


def object_names(text: str) -> set[str]:
    """Return what a doc may describe as objects or as the terms of a glossary, and some more."""
    names = set()
    for signature in re.findall(_OBJECT, text):
        names.update(re.findall(r"[\w-]+", signature.lower()))
    if glossary := re.search(_GLOSSARY, text):
        for line in text[glossary.end() :].splitlines():
            # A term has a line to itself, but for the key that it is grouped by.
            names.add(label_name(line.partition(" : ")[0]))
    return names


def _toctree_pages(utf8: bytes, start: int, end: int) -> Iterator[Ref]:
    """Yield the pages that the content of a `toctree` lists by name."""
    for line in re.compile(_TOCTREE_ENTRY).finditer(utf8, start, end):
        target = re.compile(_TARGET).match(utf8, *line.span(1))
        if target is None:
            continue
        page = target[1].decode()
        if is_local(page) and not re.search(_GLOB_OR_COMMENT, page):
            yield Ref(PAGE, page, *target.span(1))
