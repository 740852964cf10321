"""One fast pass over a doc for its headings, links and anchors."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from mnemo.core.model.facts import Heading, Mark, Outline
from mnemo.core.model.refs import IN_HTML, LINK, Ref
from mnemo.formats.markdown import html, parser

# `https:`, `mailto:` or `//host`.
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
# What a template or the reader fills in: `{name}`, `<name>`, `$NAME`, `%s` or `...`.
_PLACEHOLDER = re.compile(r"\{.*\}|\{\{|\{%|<.*>|\$[A-Z_(]|%\(|%s\b|\A(?:\.\.\.|…)\Z")
_HTML_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
# Most raw HTML is comments; this spares them the tokenizer.
_ONLY_COMMENT = re.compile(rb"\s*<!--[^>]*-->\s*")
# The end of what is indexed in `rows[i][j]`.
_INDEXED = rb"[\w\])]"
# `[1][2]`, `[text][^note]` or `[a-z][0-9]`.
_BRACKET_NOTATION = rb"\[[\d ,]+\]\[[\d ,]*\]|.*\[(?:\^.*|(?:\w-\w)+_?)\]"
# A label with no letter, or one like that in `[Slow][Feature:Swap]`.
_TAG_LIKE_LABEL = r"\A\W*\Z|\A\w+:\w+\Z"
# An address in `a.png, b.png 2x`.
_SRCSET_PICTURE = rb"(\S*[^\s,])(?:\s+[0-9.]+[wx])?"


def empty_outline() -> Outline:
    return Outline([], [], [], [], [], [], [], [])


def merge_outlines(markdown: Outline, additions: Outline) -> Outline:
    """Combine a doc's Markdown outline with what was found in its MDX or MyST syntax.

    Headings come only from the Markdown, and labels and generated anchors only from `additions`.
    """
    return markdown._replace(
        links=sorted(markdown.links + additions.links, key=lambda link: link.start),
        ids=markdown.ids + additions.ids,
        html=sorted(markdown.html + additions.html),
        labels=additions.labels,
        generated=additions.generated,
    )


def allow_any_anchor(outline: Outline) -> None:
    """Record that building the page may add unknown anchors, so no `#fragment` is called broken.

    `generated` lists the prefixes of such anchors, and the empty prefix matches all.
    """
    outline.generated[:] = [""]


def read_outline(utf8: bytes, tap: Callable[[parser.Events], parser.Events] = iter) -> Outline:
    """Return the headings, local links, ids and raw HTML of a Markdown doc.

    `tap` wraps the stream of parser events, so a caller can watch them without parsing again.
    """
    outline = empty_outline()

    def on_undefined(link: Any) -> None:
        # A lone `[word]` is usually just text in brackets.
        if link["link_type"] != "Shortcut":
            _add_undefined_label(outline, utf8, link)

    events = tap(parser.parse(utf8, on_undefined))
    for event, span in events:
        # An event is a bare name or a one-key dict, such as `{"Start": {"Link": ...}}`.
        if "Start" in event:
            tag = event["Start"]
            if type(tag) is str:
                if tag == "HtmlBlock":
                    _read_html(outline, utf8, span)
            elif "Heading" in tag:
                text = _read_heading_text(outline, utf8, events)
                level = parser.heading_level(tag["Heading"])
                outline.headings.append(Heading(level, text, span["start"], span["end"]))
            elif "Link" in tag:
                _add_link(outline, tag["Link"], span)
            elif "Image" in tag:
                _add_link(outline, tag["Image"], span)
            elif "Fenced" in tag.get("CodeBlock", ()):
                outline.fences.append((span["start"], span["end"]))
        elif "InlineHtml" in event:
            _read_html(outline, utf8, span)
    return outline


def is_local(destination: str) -> bool:
    """Tell whether a link may lead into the repository: it is no URL and has no placeholder."""
    if not destination or _ELSEWHERE.match(destination):
        return False
    return not _PLACEHOLDER.search(destination)


def _read_heading_text(outline: Outline, utf8: bytes, events: parser.Events) -> str:
    """Consume a heading's events and return the text that its anchor is made from.

    The links and HTML in it are added to the outline. An image's description is left out.
    """
    text = ""
    image_depth = 0
    for event, span in events:
        # Only a line break is a bare string here.
        if type(event) is str:
            text += "\n"
            continue
        ((kind, value),) = event.items()
        if kind in ("Text", "Code", "InlineMath"):
            if not image_depth:
                text += value
        elif kind == "InlineHtml":
            _read_html(outline, utf8, span)
        elif kind == "End":
            if "Heading" in value:
                break
            if value == "Image":
                image_depth -= 1
        elif kind == "Start" and type(value) is dict:
            if "Image" in value:
                _add_link(outline, value["Image"], span)
                image_depth += 1
            else:
                _add_link(outline, value["Link"], span)
    return text


def _add_link(outline: Outline, link: Any, span: Any) -> None:
    """Add one of the parser's links or images to the outline, if it is local."""
    if link["link_type"] != "Email" and is_local(link["dest_url"]):
        outline.links.append(Ref(LINK, link["dest_url"], span["start"], span["end"]))


def _add_undefined_label(outline: Outline, utf8: bytes, link: Any) -> None:
    """Add a `[text][label]` link whose label has no definition to the outline, to be reported.

    Text that only looks like one is skipped: `rows[i][j]`, `[a-z][0-9]` or `[Slow][Feature:Swap]`.
    """
    start, end = link["span"]["start"], link["span"]["end"]
    label = link["reference"]
    byte_before = utf8[max(start - 1, 0) : start]
    if re.match(_INDEXED, byte_before) or re.fullmatch(_BRACKET_NOTATION, utf8[start:end]):
        return
    if not re.search(_TAG_LIKE_LABEL, label):
        outline.undefined_labels.append(Mark(label, start, end))


def _read_html(outline: Outline, utf8: bytes, span: Any) -> None:
    """Add a piece of raw HTML to the outline, with the ids, links and headings in it."""
    start, end = span["start"], span["end"]
    outline.html.append((start, end))
    if _ONLY_COMMENT.fullmatch(utf8, start, end):
        return
    open_heading: html.Tag | None = None
    for tag in html.tags(utf8, start, end):
        _read_attributes(outline, utf8, tag)
        if tag.name not in _HTML_HEADINGS:
            continue
        if not tag.closing:
            open_heading = tag
        elif open_heading:
            text = html.plain_text(utf8[open_heading.end : tag.start]).strip()
            # Level 0 marks a heading in HTML, which has an anchor but starts no section.
            outline.headings.append(Heading(0, text, open_heading.start, tag.end))
            open_heading = None


def _read_attributes(outline: Outline, utf8: bytes, tag: html.Tag) -> None:
    """Add the ids and the local addresses in an HTML tag's attributes to the outline."""
    for name, value in tag.attributes.items():
        if name in ("id", "name"):
            outline.ids.append(value.text)
        elif name == "srcset":
            outline.links.extend(_srcset_links(utf8, value))
        elif name in ("src", "href", "poster"):
            address = value.text.strip()
            if is_local(address):
                outline.links.append(Ref(LINK, address, value.start, value.end, notation=IN_HTML))


def _srcset_links(utf8: bytes, srcset: Mark) -> Iterator[Ref]:
    """Yield a link for each local picture in a `srcset` attribute, as in `a.png, b.png 2x`."""
    if not is_local(srcset.text):
        return
    for picture in re.compile(_SRCSET_PICTURE).finditer(utf8, srcset.start, srcset.end):
        address = html.unescape(picture[1].decode())
        if is_local(address):
            yield Ref(LINK, address, *picture.span(1), notation=IN_HTML)
