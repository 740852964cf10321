"""What each site generator adds to Markdown: includes, links in templates, and explicit ids."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mnemo.core.model.refs import (
    AS_CODE,
    AS_TEXT,
    FROM_ROOT,
    INCLUDE,
    LINK,
    LOOSE,
    PAGE,
    Inclusion,
    Notation,
    Ref,
)
from mnemo.formats import docsify
from mnemo.formats.masking import code_in, dedented, indent_of, matches_outside

_TEMPLATE = rb"\{\{|\{%"
# `!!! note`, `??? tip`, `=== "Tab"`, or the `:   ` of a definition.
_ADMONITION = rb"(?m)^[ \t]*+(!!!|\?\?\?\+?|===[+!]{0,2}(?= +\")|:(?= {3}))[ \t]*[\w\"\[*`]"
_ADMONITION_INDENT = 4
_TAG_AROUND_MARKDOWN = (
    rb"""<\w+(?=[^<>\n]{0,200}\smarkdown\b(?!=["']?0))"""
    rb"(?![^<>\n]{0,200}\s(?:id|name|href|src)=)[^<>\n]{0,200}>"
)
# `]({{ site.url }}/page)` or `]: {% link page.md %}`.
_TEMPLATED_DESTINATION = rb"(?:\]\(|\]:[ \t]*)[^\s{()]*+(?:\{[{%][^{}\n]*+\}\}?[^\s{()]*+)++"
# `=== "Title"` or `/// tab | Title`.
_TAB = rb"""(?m)^[ \t]*+(?:===[+!]{0,2} +"|/{3,} *tab *\| *)([^"\n]+)"""
# The styles that a title in MkDocs may have. Which one does is not told to the page's reader.
_MKDOCS_STYLES = ("mkdocs-emoji", "mkdocs-unicode", "pymdownx", "pymdownx-lower")


class LinkSyntax(NamedTuple):
    """One way in which a site generator lets a page link to or include a file."""

    # It captures a `path`, and maybe a `region`: the named part of that file to include.
    pattern: bytes
    # These three are copied to each `Ref` that is found.
    kind: str
    notation: Notation = ""
    inclusion: Inclusion = ""
    # The generator expands it before it reads the Markdown, so also in code.
    works_in_code: bool = False


class TitleSyntax(NamedTuple):
    """Something besides a heading that gets an id from its title, as a tab may."""

    # It captures the title.
    pattern: bytes
    # The names of the styles in which the title may become an id.
    styles: tuple[str, ...]


class Dialect(NamedTuple):
    """One generator's additions to Markdown. An empty pattern means that it has no such thing."""

    notations: tuple[LinkSyntax, ...] = ()
    # Matches syntax that may add anchors when the page is built. Group 1, if any, is their prefix.
    anchor_makers: bytes = b""
    titles: TitleSyntax | None = None
    # Patterns, each with the id that a page gets by having it.
    fixed_ids: tuple[tuple[bytes, str], ...] = ()
    # Whether `{#id}` gives any element an id.
    has_attributes: bool = False
    # Turns a page into CommonMark, with every offset kept. By default it changes nothing.
    mask: Callable[[bytes], bytes] = bytes
    # Text that the generator leaves alone.
    verbatim: bytes = b""
    # The JavaScript in a page.
    scripts: bytes = b""
    # Gives a Markdown link the meaning that the generator has for it.
    reread_link: Callable[[bytes, Ref], Ref] | None = None
    # It treats a link to a file unlike an image, so a link that is clicked is marked `IN_LINK`.
    marks_hyperlinks: bool = False


def _unnest_admonitions(utf8: bytes) -> bytes:
    """Dedent the bodies of MkDocs's `!!! note` blocks, tabs and definitions, keeping offsets.

    A CommonMark parser would take the indented text for code, and miss the links in it.
    """
    text = bytearray(utf8)
    opening_lines = set()
    for opening in matches_outside(_ADMONITION, utf8, code_in(utf8)):
        opening_lines.add(opening.start())
        # Overwrite the marker, so that the parser reads the line as plain text.
        text[opening.start(1) : opening.end(1)] = b"x" * len(opening[1])

    # The indent of each admonition around the present line, outermost first.
    open_indents: list[int] = []

    def excess_indent(offset: int, line: bytes) -> int:
        """Return how many leading bytes of a line only nest it in admonitions."""
        indent = len(line[: indent_of(line)].expandtabs(_ADMONITION_INDENT))
        while line.strip() and open_indents and indent < open_indents[-1] + _ADMONITION_INDENT:
            open_indents.pop()
        bytes_per_level = 1 if line.startswith(b"\t") else _ADMONITION_INDENT
        excess = min(indent_of(line), len(open_indents) * bytes_per_level)
        if offset in opening_lines:
            open_indents.append(indent)
        return excess

    return dedented(bytes(text), excess_indent)


def _open_markdown_blocks(utf8: bytes) -> bytes:
    """Overwrite a tag such as `<figure markdown>`, whose content is Markdown.

    CommonMark would take all up to the next blank line for HTML, and miss the links in it. A tag
    that holds an id or an address is left as it is, since this would hide those.
    """
    return re.sub(_TAG_AROUND_MARKDOWN, lambda tag: b"x" * len(tag[0]), utf8)


def _join_templates(utf8: bytes) -> bytes:
    """Put `_` for the spaces of templates in link destinations, so that the links still parse.

    A generator expands the template, spaces and all, before it reads the link.
    """
    return re.sub(_TEMPLATED_DESTINATION, lambda link: re.sub(rb"(?<!\]:) ", b"_", link[0]), utf8)


_QUOTED_ROUTE = rb"""["'](?P<path>[^"'\s{}]+)["']"""
DIALECTS = {
    "vitepress": Dialect(
        notations=(
            # <!-- @include: ./part.md#region{3,} -->
            LinkSyntax(
                rb"<!--\s*@include:\s*(?P<path>[^\s{#]+?)(?:#(?P<region>[\w-]+))?(?:\{[\d,]*\})?\s*-->",
                INCLUDE,
                inclusion=AS_TEXT,
            ),
            # <<< @/snippet.js#region
            LinkSyntax(
                rb"(?m)^[ \t]*<<<[ \t]*(?P<path>[^\s{#\[]+)(?:#(?P<region>[\w-]+))?",
                INCLUDE,
                inclusion=AS_CODE,
            ),
        ),
        # A Vue component, a custom element or a loop.
        anchor_makers=rb"<(?!Badge)[A-Z]\w*[\s/>]|<[a-z]+-[a-z-]+[\s/>]|\sv-for=",
        has_attributes=True,
        scripts=rb"(?ms)^<script\b.*?(?:</script>|\Z)",
        marks_hyperlinks=True,
    ),
    "mkdocs": Dialect(
        notations=(
            # --8<-- "part.md:section"
            LinkSyntax(
                rb"""(?m)^[ \t]*-+8<-+[ \t]+["'](?P<path>[^"':\n;]+)(?::"""
                rb"""(?P<region>[A-Za-z][\w-]*)|[:\d,-]*)["']""",
                INCLUDE,
                inclusion=AS_TEXT,
                works_in_code=True,
            ),
            # {% include-markdown "./part.md" %}
            LinkSyntax(
                rb"""\{%-?\s*include(?:-markdown)?\s+["'](?P<path>\.[^"'*\n]+)["']""",
                INCLUDE,
                inclusion=AS_TEXT,
            ),
        ),
        anchor_makers=(
            # An API reference (`::: package.module`), a block of includes, or a macro.
            rb"(?m)^[ \t]*::: *([\w.]*)|^[ \t]*-+8<-+[ \t]*$|\{!|%s"
            # A list of tags, or one of PyMdown's blocks that may have an id.
            rb"|<!-- material/tags|^\[TAGS\]|^[ \t]*+(?:/{3,} *(?:html|[\w-]*caption)|attrs:)"
        )
        % _TEMPLATE,
        # Python-Markdown needs no space after the `#` of a heading.
        titles=TitleSyntax(rb"(?m)^#{1,6}+(\S.*)", _MKDOCS_STYLES),
        mask=lambda utf8: _open_markdown_blocks(_unnest_admonitions(utf8)),
    ),
    # The extensions of MkDocs: `{#id}`, and tabs whose ids mnemo can or cannot work out.
    "attr_list": Dialect(has_attributes=True),
    "tab-ids": Dialect(titles=TitleSyntax(_TAB, _MKDOCS_STYLES)),
    "unknown-tab-ids": Dialect(anchor_makers=_TAB.replace(b"([^", b"(?:[^")),
    "mintlify": Dialect(
        titles=TitleSyntax(
            rb"""<(?:Accordion|Step|Tab|Update|View)(?=\s)[^<>]*?\s(?:title|label)="""
            rb"""\{?["']((?<=")[^"\n]+|[^'\n]+)""",
            ("mintlify", "vitepress"),
        ),
    ),
    "hugo": Dialect(
        notations=(
            # {{< relref "page.md" >}}
            LinkSyntax(
                rb"""\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?["`]?"""
                rb"""(?P<path>(?<=["`])[^"`\n]+(?=["`])|[^"`\s<>%]+)["`]?\s*[>%]\}\}""",
                PAGE,
                works_in_code=True,
            ),
            # {{< card link="/page" >}}
            LinkSyntax(
                rb"""\{\{[<%]\s*\w[^{}]{0,500}?\s(?:link|href|url|src)="(?P<path>[^"\s]+)\"""",
                LINK,
                LOOSE,
            ),
        ),
        # Any shortcode but the built-in ones, which make no heading.
        anchor_makers=rb"\{\{[<%]\s*(?!/|(?:rel)?ref\b|figure\b|highlight\b|youtube\b)\w",
        has_attributes=True,
        mask=_join_templates,
    ),
    "mdbook": Dialect(
        notations=(
            # {{#include file.rs:anchor}}
            LinkSyntax(
                rb"(?<!\\)\{\{\s*#(?:include|rustdoc_include|playground)\s+(?P<path>[^\s:}]+)(?::(?P<region>[A-Za-z_][\w-]*))?[^}\n]*\}\}",
                INCLUDE,
                inclusion=AS_TEXT,
                works_in_code=True,
            ),
        ),
        # A command of a preprocessor that is not built in.
        anchor_makers=rb"(?<!\\)\{\{(?!\s*#(?:include|rustdoc_include|playground|title))",
        # A term, above the `: text` that defines it.
        titles=TitleSyntax(rb"(?m)^ {0,3}([^\s:].*+)\n\n?(?= {0,3}:[ \t])", ("mdbook",)),
    ),
    "jekyll": Dialect(
        notations=(
            # {% link docs/page.md %}
            LinkSyntax(
                rb"""\{%-?\s*(?:link|post_url)\s+["']?(?P<path>[^\s"'{}%]+)["']?\s*-?%\}""",
                PAGE,
                works_in_code=True,
            ),
            LinkSyntax(
                rb"\{%-?\s*include_relative\s+(?P<path>[^\s{}%]+)\s",
                INCLUDE,
                inclusion=AS_TEXT,
                works_in_code=True,
            ),
            LinkSyntax(
                rb"\{%-?\s*include\s+(?P<path>[^\s{}%]+)\s",
                INCLUDE,
                inclusion=AS_CODE,
                works_in_code=True,
            ),
            # {{ "/page" | relative_url }}
            LinkSyntax(
                rb"\{\{-?\s*%s\s*\|\s*(?:relative_url|absolute_url|prepend: *site\.\w+)\s*-?\}\}"
                % _QUOTED_ROUTE,
                LINK,
                FROM_ROOT,
            ),
            # {{ site.baseurl }}/page
            LinkSyntax(
                rb"""\{\{\s*site\.(?:baseurl|url)\s*\}\}(?P<path>/[^\s"'(){}<>]*+)(?!\{)""",
                LINK,
                FROM_ROOT,
            ),
        ),
        # Liquid that may write headings.
        anchor_makers=rb"\{%-?\s*(?:include|for|assign|capture)\b",
        fixed_ids=((rb"\{:[ \t]*toc\b", "markdown-toc"),),
        has_attributes=True,
        mask=lambda utf8: _open_markdown_blocks(_join_templates(utf8)),
        verbatim=rb"(?s)\{%-?\s*(raw|comment)\s*-?%\}.*?(?:\{%-?\s*end\1\s*-?%\}|\Z)",
    ),
    # A shortcode, or a heading whose anchor may be transliterated.
    "zola": Dialect(anchor_makers=_TEMPLATE + rb"|(?m:^#+ [^\n\x80-\xff]*+[\x80-\xff])"),
    "docsify": Dialect(reread_link=docsify.reread_link),
    "quarto": Dialect(
        notations=(
            # {{< include _part.qmd >}}
            LinkSyntax(
                rb"""(?<!\{)\{\{< *include +["']?(?P<path>[^\s"'<>]+)["']? *>\}\}""",
                INCLUDE,
                inclusion=AS_TEXT,
            ),
            # {{< embed plots.ipynb#cell >}}
            LinkSyntax(rb"(?<!\{)\{\{< *embed +(?P<path>[^\s#<>]+)", INCLUDE, inclusion=AS_CODE),
            # @sec-setup
            LinkSyntax(rb"(?<![\w\\/])(?P<path>@sec-(?:[\w-]|[.:](?=\w))++)", PAGE, LOOSE),
        ),
        has_attributes=True,
    ),
    "github-wiki": Dialect(
        notations=(
            # [[Page]], [[text|Page]] or [[image.png|alt=text]], and not `[[1]](url)` or `[[_TOC_]]`
            LinkSyntax(
                rb"(?<![\w'\\])\[\[(?!_TOC_|[0-9]+\])(?:[^\[\]|\n]*+\|(?!\w+=))? *+"
                rb"(?P<path>[^\[\]|\n]*[^\[\]|\s])(?: *\|[^\[\]\n]*+)? *\]\](?![(\[])",
                PAGE,
            ),
        )
    ),
    "generic": Dialect(has_attributes=True),
}
