"""MyST: Markdown with Sphinx's roles, directives and labels."""

import re

from mnemo.core.model.facts import Outline
from mnemo.core.model.refs import AS_CODE, INCLUDE, LINK, Ref
from mnemo.formats import sphinx
from mnemo.formats.markdown import outline
from mnemo.formats.masking import body_start, code_in, fences, matches_outside

# The `{note}` after a fence.
_DIRECTIVE_NAME = re.compile(rb"\s*\{([\w:-]+)\}")
# `:::{note}`, and what stands from there to the closing colons.
_COLON_DIRECTIVE = rb"(?ms)^[ \t]*(:{3,})\s*\{(?P<name>[\w:-]+)\}(?=(?P<rest>.*?)(?:^[ \t]*\1|\Z))"
_COMMENT = rb"(?m)^[ \t]*%.*"
# {doc}`target`
_ROLE = rb"\{(?P<name>[\w:]+)\}`(?P<content>[^`]+)`"
# `(label)=` on a line of its own, or `{#label}`.
_LABEL = rb"(?m)^[ \t]*\(([^\n()]+)\)=[ \t]*$|\{#([\w.:-]+)[^{}\n]*\}"
# The label after an equation: `$$ (label)`.
_EQUATION_LABEL = rb"\$\$[ \t]*\(([^\n()$]+)\)"
# `[text](project:page.md)` or `<path:table.csv>`, whose schemes are MyST's own.
_OWN_SCHEME = rb"(?:\]\(|\]:[ \t]*+|<)(?P<scheme>project|path):(?P<address>[^\s<>()]+)"
_MAX_NESTING = 8


def read_outline(utf8: bytes) -> Outline:
    """Return a MyST doc's outline: that of its Markdown, with its directives, roles and labels."""
    myst = outline.empty_outline()
    # A copy in which MyST's own syntax is overwritten, for the Markdown parser to read.
    masked = bytearray(utf8)
    _read_fenced_directives(myst, utf8, masked, body_start(utf8), len(utf8), depth=0)
    # The fences of directives such as `{note}` are gone, so that their prose is not taken for code.
    # Every copy keeps the offsets of the original.
    unfenced = bytes(masked)
    code = code_in(unfenced)
    for directive in matches_outside(_COLON_DIRECTIVE, unfenced, code):
        sphinx.read_directive(myst, directive["name"], unfenced, *directive.span("rest"))
    for comment in matches_outside(_COMMENT, unfenced, code):
        # `html` lists the comments of any format, here `% text`, since waivers stand in them.
        myst.html.append(comment.span())
        masked[comment.start() : comment.end()] = b" " * len(comment[0])
    uncommented = bytes(masked)
    # A role such as {doc}`intro` links to nothing if it is commented out.
    for role in matches_outside(_ROLE, uncommented, code):
        sphinx.read_role(myst, role["name"], unfenced, *role.span("content"))
    for link in matches_outside(_OWN_SCHEME, uncommented, code):
        _add_link_with_scheme(myst, link)
    for label in matches_outside(_LABEL, unfenced, code):
        name = label[1] or label[2]
        myst.labels.append(sphinx.label_name(name.decode()))
    for label in matches_outside(_EQUATION_LABEL, unfenced, code):
        myst.ids.append(sphinx.equation_id(label[1].decode()))
    return outline.merge_outlines(outline.read_outline(uncommented), myst)


def _add_link_with_scheme(myst: Outline, link: re.Match[bytes]) -> None:
    """Add a link to a page of the `project:`, or to the `path:` of a file to download."""
    address = link["address"].decode()
    if not outline.is_local(address):
        return
    if link["scheme"] == b"project":
        myst.links.append(Ref(LINK, address, *link.span("address")))
    else:
        myst.links.append(Ref(INCLUDE, address, *link.span("address"), inclusion=AS_CODE))


def _read_fenced_directives(
    myst: Outline, utf8: bytes, masked: bytearray, start: int, stop: int, depth: int
) -> None:
    """Add the labels and links of the fenced directives, such as `{note}`, in a span to `myst`.

    If a directive's content is Markdown, its fences are overwritten in `masked` so that it is not
    taken for code, and the directives nested in it are read too. `depth` counts that nesting.
    """
    for opening, content_end, end in fences(utf8, start, stop):
        name = _DIRECTIVE_NAME.match(utf8, *opening.span(2))
        if name is None:
            continue
        if name[1] == b"eval-rst":
            from mnemo.formats import rst

            rst.read_into(myst, utf8, opening.end(), content_end)
            continue
        sphinx.read_directive(myst, name[1], utf8, name.end(), content_end)
        if sphinx.holds_prose(name[1]):
            masked[opening.start(1) : name.end()] = b"x" * (name.end() - opening.start(1))
            masked[content_end:end] = b" " * (end - content_end)
            if depth < _MAX_NESTING:
                _read_fenced_directives(myst, utf8, masked, opening.end(), content_end, depth + 1)
