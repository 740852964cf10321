"""MDX: Markdown with JSX and imports, and without indented code."""

import re

from mnemo.core.model.facts import Outline
from mnemo.core.model.refs import AS_TEXT, IN_HTML, INCLUDE, LINK, LOOSE, Notation, Ref
from mnemo.core.model.text import line_start
from mnemo.formats import doc_format
from mnemo.formats.imports import imports_in
from mnemo.formats.markdown import html, outline
from mnemo.formats.masking import code_in, dedented, indent_of, matches_outside

# A JavaScript expression, whose braces may nest four deep.
_BRACES = rb"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
# What MDX adds: `{/* a comment */}`, {`a string`}, an import or export, and a JSX tag.
_SYNTAX = (
    # A comment that is only `#id` gives a heading its anchor.
    rb"(?P<comment>\{\s*/\*(?! *#[\w-]+ *\*/)(?s:.*?)(?:\*/\s*\}|\Z))"
    rb"|\{`(?:[^`\\]++|\\.)*+`\}"
    rb"|(?m:^(?P<module>(?:import|export) .*+(?:\n.*\S.*+)*+))"
    rb"""|(?<!\]\()(?<!\]: )(?<!\\)</?(?P<tag>[A-Za-z][\w.-]*+(?![:@]))?"""
    rb"""(?(tag)(?:[^<>{}"']++|"[^"]*+"|'[^']*+'|%s)*+)>""" % _BRACES
)
# `href="x"` or `to={"x"}`. Other expressions match with no group, so that they are skipped.
_ATTRIBUTE = rb"""(?<![\w-])(href|to|link|src|id|name)=\{?["']([^"'\n]*)["']|%s""" % _BRACES
# The components that are known to give a page no anchor of their own.
_ANCHORLESS_TAG = re.compile(
    rb"[a-z].*|Admonition|Aside|Badge|Callout|Card(?:Grid|Group)?|Check|Code(?:Block|Group)?"
    rb"|Columns|Details|DocCardList|FileTree|Frame|Icon|Image|Info|Link(?:Button|Card)?|Note|Steps"
    rb"|TabItem|Tabs|Tip|Tooltip|Warning"
)
_EMPTY_COMMENT = b"<!---->"
# Looking further back for the start of a line would be quadratic on a long one.
_MAX_INDENT = 200


def read_outline(utf8: bytes) -> Outline:
    """Return an MDX doc's outline. Its JSX is read, then masked, and the rest read as Markdown."""
    jsx = outline.empty_outline()
    masked = bytearray(utf8)
    imported_docs: set[bytes] = set()
    for match in matches_outside(_SYNTAX, utf8, code_in(utf8)):
        start, end = match.span()
        if match["comment"]:
            jsx.html.append((start, end))
        elif match["module"]:
            imported_docs |= _read_imports(jsx, utf8, start, end)
        elif match["tag"]:
            _read_tag(jsx, utf8, match)
            # An unknown component may render headings. An imported doc is followed as an include.
            if match["tag"] not in imported_docs and not _ANCHORLESS_TAG.fullmatch(match["tag"]):
                outline.allow_any_anchor(jsx)
        _mask(masked, utf8, start, end)
    # MDX has no indented code.
    markdown = dedented(bytes(masked), lambda _, line: indent_of(line))
    return outline.merge_outlines(outline.read_outline(markdown), jsx)


def _mask(masked: bytearray, utf8: bytes, start: int, end: int) -> None:
    """Overwrite the JSX from `start` to `end` in `masked`, to hide it from the Markdown parser.

    JSX that opens its line becomes blank lines, and other JSX an HTML comment of the same length,
    if one fits. `utf8` is the original text.
    """
    line = line_start(utf8, start)
    if start - line < _MAX_INDENT and not masked[line:start].strip():
        # In MDX the text inside a tag is Markdown. Blank lines make CommonMark read it so too.
        masked[start:end] = b"\n" * (end - start)
    elif end - start >= len(_EMPTY_COMMENT):
        padding = b" " * (end - start - len(_EMPTY_COMMENT))
        masked[start:end] = b"<!--" + padding + b"-->"


def _read_imports(jsx: Outline, utf8: bytes, start: int, end: int) -> set[bytes]:
    """Add the files that an `import` statement names to the links of the outline `jsx`.

    An imported doc counts as included in the page. The component names of those docs are returned,
    such as `Intro` for `import Intro from "./intro.mdx"`.
    """
    names = set()
    for name, ref in imports_in(utf8, start, end):
        if doc_format(ref.text):
            ref = ref._replace(kind=INCLUDE, inclusion=AS_TEXT)
            names.add(name)
        jsx.links.append(ref)
    return names


def _read_tag(jsx: Outline, utf8: bytes, tag: re.Match[bytes]) -> None:
    """Add the ids and the local addresses in a JSX tag's attributes to the outline."""
    if b"require(" in tag[0]:
        jsx.links.extend(ref for _, ref in imports_in(utf8, *tag.span()))
    for attribute in re.compile(_ATTRIBUTE).finditer(utf8, tag.end("tag"), tag.end()):
        name = attribute[1]
        # The pattern also matches other `{...}` expressions, only to skip over them.
        if name is None:
            continue
        value = html.unescape(attribute[2].decode())
        if name in (b"id", b"name"):
            jsx.ids.append(value)
        elif outline.is_local(value):
            notation: Notation = IN_HTML if _is_surely_address(tag["tag"], name) else LOOSE
            jsx.links.append(Ref(LINK, value, *attribute.span(2), notation=notation))


def _is_surely_address(tag: bytes, attribute: bytes) -> bool:
    """Tell whether a JSX attribute is certainly a link: an `href`, or an HTML element's `src`.

    Others, such as `to` or a component's `src`, mean whatever the component makes of them.
    """
    if attribute == b"href":
        # SVG's `<use href>` names a shape.
        return tag != b"use"
    is_html = tag[:1].islower()
    return is_html and attribute == b"src"
