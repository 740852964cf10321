"""One fast pass over a doc for its headings, links and anchors."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from mnemo.extract.facts import Heading, Mark, Outline
from mnemo.extract.formats.markdown import html, parser
from mnemo.model.refs import IN_HTML, LINK, Ref

_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_PLACEHOLDER = re.compile(r"\{.*\}|\{\{|\{%|<.*>|\$[A-Z_(]|%\(|%s\b|\A(?:\.\.\.|…)\Z")
_HTML_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
# Most raw HTML is comments; this spares them the tokenizer.
_ONLY_COMMENT = re.compile(rb"\s*<!--[^>]*-->\s*")


def read_outline(utf8: bytes, tap: Callable[[parser.Events], parser.Events] = iter) -> Outline:
    """`tap` sees the parser's events on their way here, which spares its owner a second parse."""
    outline = Outline([], [], [], [], [], [], [])

    def on_undefined(link: Any) -> None:
        if link["link_type"] != "Shortcut":
            _note_undefined(outline, utf8, link)

    events = tap(parser.parse(utf8, on_undefined))
    for event, span in events:
        if "Start" in event:
            tag = event["Start"]
            if type(tag) is str:
                if tag == "HtmlBlock":
                    _read_html(outline, utf8, span)
            elif "Heading" in tag:
                text = _heading_text(outline, utf8, events)
                level = int(tag["Heading"]["level"][1])
                outline.headings.append(Heading(level, text, span["start"], span["end"]))
            elif link := tag.get("Link") or tag.get("Image"):
                _note_link(outline, link, span)
        elif "InlineHtml" in event:
            _read_html(outline, utf8, span)
    return outline


def is_local(destination: str) -> bool:
    return bool(destination) and not (
        _ELSEWHERE.match(destination) or _PLACEHOLDER.search(destination)
    )


def _heading_text(outline: Outline, utf8: bytes, events: parser.Events) -> str:
    text, images = "", 0
    for event, span in events:
        if type(event) is str:
            text += "\n"
            continue
        ((kind, value),) = event.items()
        if kind in ("Text", "Code", "InlineMath"):
            text += "" if images else value
        elif kind == "InlineHtml":
            _read_html(outline, utf8, span)
        elif kind == "End":
            if "Heading" in value:
                break
            images -= value == "Image"
        elif kind == "Start" and type(value) is dict:
            _note_link(outline, value.get("Link") or value["Image"], span)
            images += "Image" in value
    return text


def _note_link(outline: Outline, link: Any, span: Any) -> None:
    if link["link_type"] != "Email" and is_local(link["dest_url"]):
        outline.links.append(Ref(LINK, link["dest_url"], span["start"], span["end"]))


def _note_undefined(outline: Outline, utf8: bytes, link: Any) -> None:
    start, end, label = link["span"]["start"], link["span"]["end"], link["reference"]
    indexing = re.match(rb"[\w\])]", utf8[max(start - 1, 0) : start])
    # Nor is it a link in `[1][2]`, `[a-z][0-9]`, `[text][^note]` or `[Slow][Feature:Swap]`.
    notation = re.fullmatch(rb"\[[\d ,]+\]\[[\d ,]*\]|.*\[(?:\^.*|(?:\w-\w)+_?)\]", utf8[start:end])
    is_tag = re.search(r"\A\W*\Z|\A\w+:\w+\Z", label)
    if not indexing and not notation and not is_tag:
        outline.undefined_labels.append(Mark(label, start, end))


def _read_html(outline: Outline, utf8: bytes, span: Any) -> None:
    start, end = span["start"], span["end"]
    outline.html.append((start, end))
    if _ONLY_COMMENT.fullmatch(utf8, start, end):
        return
    heading: html.Tag | None = None
    for tag in html.tags(utf8, start, end):
        for name, value in tag.attributes.items():
            if name in ("id", "name"):
                outline.ids.append(value.text)
            elif name == "srcset":
                outline.links.extend(_pictures(utf8, value))
            elif name in ("src", "href", "poster") and is_local(value.text.strip()):
                outline.links.append(
                    Ref(LINK, value.text.strip(), value.start, value.end, tie=IN_HTML)
                )
        if tag.name in _HTML_HEADINGS:
            if tag.closing and heading:
                text = html.plain_text(utf8[heading.end : tag.start]).strip()
                outline.headings.append(Heading(0, text, heading.start, tag.end))
            heading = None if tag.closing else tag


def _pictures(utf8: bytes, srcset: Mark) -> Iterator[Ref]:
    """As in `a.png, b.png 2x`."""
    for picture in re.finditer(rb"(\S*[^\s,])(?:\s+[0-9.]+[wx])?", utf8[srcset.start : srcset.end]):
        address = html.unescape(picture[1].decode())
        if is_local(address) and is_local(srcset.text):
            start, end = (srcset.start + at for at in picture.span(1))
            yield Ref(LINK, address, start, end, tie=IN_HTML)
