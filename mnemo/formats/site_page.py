"""Reading a site's page: its own format, and then what its generator's dialects add."""

import re
from collections.abc import Callable, Iterator

from mnemo.core.model.facts import Outline
from mnemo.core.model.refs import AS_TEXT, IMPORT, IN_HTML, IN_LINK, INCLUDE, LINK, LOOSE, Ref
from mnemo.core.model.spans import Spans
from mnemo.formats.dialects import DIALECTS, Dialect, LinkSyntax, TitleSyntax
from mnemo.formats.imports import imports_in
from mnemo.formats.markdown.outline import is_local
from mnemo.formats.masking import body_start, code_in, matches_outside
from mnemo.formats.slugs import heading_anchors

# `{#id}`, `{: .wide #id}` or `{id="id"}`.
_ATTRIBUTE_ID = (
    rb"\{:?[ \t]*(?:[^{}\n]{0,200}[ \t])?(?:#|id=[\"']?)([\w.:\x80-\xff-]+)[^{}\n]{0,200}\}"
)
# `link: /guide/`
_LINK_IN_FRONT_MATTER = rb"""(?m)^[ \t-]*(?:link|href):[ \t]*["']?(/[^\s"']*)"""
# A picture or a layout, as in `image: ./cover.png`. It is never a doc: a decision's status may
# name one there, and has its own reader.
_FILE_IN_FRONT_MATTER = (
    rb"""(?m)^[ \t-]*\w+:[ \t]*["']?(\.\.?/[^\n"'\\#]*\.(?!md\b)\w+)["']?[ \t]*$"""
)
# The `#setup` of `{% link page.md %}#setup`, unless another template adds to it.
_FRAGMENT_AFTER_TAG = rb"(?<=\})#(?:[\w%\x80-\xff-]|[.:](?=\w))++(?![.:]?\{)"
# The start of an `<a>` tag, up to the value of its `href`, and the most bytes that it may take.
_BEFORE_HREF, _MAX_TAG_LENGTH = rb"""(?i)<a\s[^<>]*\Z""", 500
# How a site's own hook or shortcode may include a doc: `<!-- include: a.md -->`,
# `{{< include file="a.md" >}}` or `{!a.md!}`.
_ANY_INCLUDE = LinkSyntax(
    rb"""(?:(?:<!--|\{[{%][<%#]?|<)[ @]*+[Ii]nclude[\w-]*+[ :(]++(?:\w+=)?["']?|\{! *+)"""
    rb"(?P<path>[\w./-]+\.mdx?)\b",
    INCLUDE,
    LOOSE,
    AS_TEXT,
)


def read_page(utf8: bytes, names: str, read_outline: Callable[[bytes], Outline]) -> Outline:
    """Return a page's outline, with the links and ids in the syntax of its site's generator.

    `names` has the generator's row of `DIALECTS` and those of its extensions, with spaces between.
    `read_outline` reads the page's own format. What the rows add, such as includes, `{#id}`
    attributes and imports in scripts, is then found by their patterns.
    """
    dialects = [DIALECTS[name] for name in names.split() if name in DIALECTS]
    masked = utf8
    for dialect in dialects:
        masked = dialect.mask(masked)
    outline = read_outline(masked)
    code = code_in(utf8)
    for dialect in dialects:
        _read_dialect(outline, dialect, utf8, code)
    if b"nclude" in utf8 or b"{!" in utf8:
        known = {link.start for link in outline.links}
        guessed = _notation_refs(_ANY_INCLUDE, utf8, code)
        outline.links.extend([ref for ref in guessed if ref.start not in known])
    outline.links.extend(_front_matter_refs(utf8))
    outline.links.sort(key=lambda link: link.start)
    return outline


def _read_dialect(outline: Outline, dialect: Dialect, utf8: bytes, code: Spans) -> None:
    """Add the links and the ids that a page writes in one dialect to its outline."""
    if dialect.reread_link:
        outline.links[:] = [dialect.reread_link(utf8, link) for link in outline.links]
    # Text that the generator does not expand, such as Jekyll's `{% raw %}` blocks.
    verbatim = Spans(())
    if dialect.verbatim:
        verbatim = Spans(match.span() for match in re.finditer(dialect.verbatim, utf8))
    code_or_verbatim = Spans((*code, *verbatim))

    if dialect.marks_hyperlinks:
        outline.links[:] = [_marked_if_hyperlink(link, utf8) for link in outline.links]
    for syntax in dialect.notations:
        skipped = verbatim if syntax.works_in_code else code_or_verbatim
        outline.links.extend(_notation_refs(syntax, utf8, skipped))
    if dialect.scripts:
        for script in matches_outside(dialect.scripts, utf8, code):
            outline.links.extend(ref for _, ref in imports_in(utf8, *script.span()))

    if dialect.titles:
        outline.ids.extend(_title_ids(dialect.titles, outline, utf8, code))
    for pattern, fixed_id in dialect.fixed_ids:
        if any(matches_outside(pattern, utf8, code)):
            outline.ids.append(fixed_id)
    if dialect.has_attributes:
        for attribute in matches_outside(_ATTRIBUTE_ID, utf8, code):
            outline.ids.append(attribute[1].decode())
    # Components and macros may add anchors at build time. An empty prefix allows any anchor.
    if dialect.anchor_makers:
        for maker in matches_outside(dialect.anchor_makers, utf8, code_or_verbatim):
            anchor_prefix = maker[1].decode() if maker.lastindex == 1 else ""
            outline.generated.append(anchor_prefix)


def _marked_if_hyperlink(link: Ref, utf8: bytes) -> Ref:
    """Return a link as `IN_LINK` if a reader clicks it, unlike an image's or a video's address."""
    if link.notation == IN_HTML:
        earliest = max(link.start - _MAX_TAG_LENGTH, 0)
        is_hyperlink = bool(re.compile(_BEFORE_HREF).search(utf8, earliest, link.start))
    else:
        is_hyperlink = utf8.startswith(b"[", link.start)
    return link._replace(surrounding=IN_LINK) if is_hyperlink else link


def _title_ids(syntax: TitleSyntax, outline: Outline, utf8: bytes, code: Spans) -> list[str]:
    """Return the ids that a page's tabs, terms or the like may get from their titles.

    A repeated title is numbered among the others, or among the page's headings too.
    """
    titles = []
    for match in re.finditer(syntax.pattern, utf8):
        # A title may start with a code span, so it is in a block of code only if its end is too.
        if match.start() not in code or match.end() not in code:
            titles.append(match[1].decode())
    if not titles:
        return []
    headings = [heading.text for heading in outline.headings]
    ids: set[str] = set()
    for style in syntax.styles:
        ids.update(*heading_anchors(titles, style))
        ids.update(*heading_anchors(headings + titles, style)[len(headings) :])
    return sorted(ids)


def _notation_refs(syntax: LinkSyntax, utf8: bytes, skipped: Spans) -> Iterator[Ref]:
    """Yield a page's references to local files that are written in one site generator's syntax.

    An include may name a region of its file, as `setup` in `<<< ./a.js#setup`. Matches that start
    in `skipped`, such as code blocks, are ignored.
    """
    for match in matches_outside(syntax.pattern, utf8, skipped):
        path = match["path"].decode()
        region = match.groupdict().get("region") or b""
        start, end = match.span("path")
        fragment = re.compile(_FRAGMENT_AFTER_TAG).match(utf8, match.end())
        if fragment and not syntax.inclusion and "#" not in path:
            path += fragment[0].decode()
            end = fragment.end()
        if is_local(path):
            yield Ref(
                syntax.kind,
                path,
                start,
                end,
                qualifier=region.decode(),
                notation=syntax.notation,
                inclusion=syntax.inclusion,
            )


def _front_matter_refs(utf8: bytes) -> Iterator[Ref]:
    """Yield the addresses in a page's front matter, as in `link: /guide/` or `image: ./a.png`.

    A `link` or `href` is marked `LOOSE`, since such a value only may be an address.
    """
    end = body_start(utf8)
    for link in re.compile(_LINK_IN_FRONT_MATTER).finditer(utf8, 0, end):
        yield Ref(LINK, link[1].decode(), *link.span(1), notation=LOOSE)
    for file in re.compile(_FILE_IN_FRONT_MATTER).finditer(utf8, 0, end):
        yield Ref(IMPORT, file[1].decode(), *file.span(1))
