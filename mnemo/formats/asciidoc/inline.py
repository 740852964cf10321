"""The references and anchors in a piece of text, and the ids in a line of attributes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.model.refs import AS_CODE, AS_TEXT, CONDITIONAL, LOOSE, Notation, Ref
from mnemo.formats.asciidoc import IMAGE_MACRO, INCLUDE_DIRECTIVE, LINK_MACRO, SHORTHAND, XREF
from mnemo.formats.asciidoc.attributes import REFERENCE
from mnemo.formats.asciidoc.pieces import INCLUDE, Kind, Piece
from mnemo.formats.markdown import html
from mnemo.formats.markdown.outline import is_local

# Text in which markup is not read: `+++a+++`, `++a++`, `+a+`, `$$a$$`, `pass:[a]`, a formula, or
# a table's literal cell. Each stops at the next of its kind, which keeps the search linear.
PASSTHROUGH = (
    rb"\+\+\+(?:[^+]++|\+(?!\+\+))*+\+\+\+"
    rb"|\+\+(?:[^+]++|\+(?!\+))*+\+\+"
    rb"|(?<![\w;:\\])\+(?=\S)(?:[^+]*+\+){1,8}?(?<=\S\+)(?!\w)"
    rb"|\$\$(?:[^$]++|\$(?!\$))*+\$\$"
    rb"|(?:pass|stem|math):[a-z,]{0,40}+\[(?:(?!pass:|stem:|math:)[^\]]|(?<=\\)\])*+\]"
    rb"|(?<!\S)l\|[^|]*+"
)
_XREF_START = rb"[\w\x80-\xff#/.:{]"
_MACRO = (
    rb"<<(?P<shorthand>%s[^,<>]{0,300}+)(?:>>|,(?=(?:(?!<<|>>)(?s:.))*+>>))" % _XREF_START
    + rb"|xref:(?P<xref>%s[^\[\n`]{0,300}+)\[" % _XREF_START
    + rb"|link:(?:\+{1,3}|\$\$|pass:\[)(?P<passed>[^+$\]\n]{1,300}+)(?:\+{1,3}|\$\$|\])\["
    + rb"|link:(?P<link>[^:\s\[+$][^\s\[]{0,300}+)\["
    + rb"|(?m:^image::|(?<=\|)image::|image:)(?P<image>[^:\s\[][^\[\n`]{0,300}+)(?<!\s)\["
)
_REFERENCE = re.compile(rb"%s|(?<![A-Za-z0-9\\])(?:%s)" % (PASSTHROUGH, _MACRO))
_KINDS = {
    "shorthand": XREF,
    "xref": XREF,
    "passed": LINK_MACRO,
    "link": LINK_MACRO,
    "image": IMAGE_MACRO,
}
# In Antora a single colon follows the name of a module, so it is no sign of a URL.
_URL = r"(?i)[a-z][a-z0-9+.-]*://|//|data:|mailto:"
_ID = rb"[A-Za-z\x80-\xff_:{][\w\x80-\xff:.{}-]{0,300}+"
# `[[id]]`, `[[id,words]]`, `anchor:id[words]`, or `[#id]` before formatted words.
_ANCHOR = re.compile(
    rb"(?<!\\)(?:\[\[(%s)(?:, *([^\[\]\n]++))?\]\]|anchor:(%s)\[([^\[\]\n]*+)" % (_ID, _ID)
    + rb"|\[[\w.-]{0,100}+#([\w\x80-\xff:{}-]++)[\w.-]*+\](?=[#*_`^~+]))"
)
# The `id` of `[#id]` and of `[source#id.role]`.
_SHORTHAND_ID = rb"\[[^\s,=#\"']*+#([^\s,.%\]#]++)"
_NAMED_VALUE = rb"""(?:\A|[\[,\s])%s\s*=\s*(?:"([^"]*+)"|'([^']*+)'|([^,\]]*+))"""


class Anchor(NamedTuple):
    id: str
    # The words by which a cross reference may also name it.
    reftext: str = ""


def named_value(attributes: bytes, name: bytes) -> str:
    """Return the value of `name=value` in a list of attributes, or ""."""
    match = re.search(_NAMED_VALUE % name, attributes)
    if match is None:
        return ""
    return (match[1] or match[2] or match[3] or b"").decode().strip()


def block_anchor(line: bytes) -> Anchor:
    """Return what a line such as `[#id,reftext=Words]` says. Either part may be empty."""
    if line.startswith(b"[["):
        name, _, reftext = line[2:-2].decode().partition(",")
        return Anchor(name.strip(), reftext.strip())
    name = named_value(line, b"id")
    if shorthand := re.match(_SHORTHAND_ID, line):
        name = shorthand[1].decode()
    return Anchor(name, named_value(line, b"reftext"))


def anchors_in(utf8: bytes, piece: Piece) -> Iterator[Anchor]:
    """Yield the anchors inside a piece, with the ids of any HTML that is passed through."""
    text = utf8[piece.start : piece.end]
    if b"id=" in text or b"name=" in text:
        for tag in html.tags(utf8, piece.start, piece.end):
            for name in ("id", "name"):
                if name in tag.attributes:
                    yield Anchor(tag.attributes[name].text)
    if piece.kind == Kind.RAW or b"[" not in text:
        return
    for anchor in _ANCHOR.finditer(text):
        written = anchor[1] or anchor[3] or anchor[5]
        yield Anchor(written.decode(), (anchor[2] or anchor[4] or b"").decode())


def references_in(utf8: bytes, piece: Piece) -> Iterator[Ref]:
    """Yield the cross references, local links and images in a piece of text.

    Each has its address as it is written, and spans just that.
    """
    text = utf8[piece.start : piece.end]
    if b"[" not in text and b"<<" not in text:
        return
    for match in _REFERENCE.finditer(text):
        group = match.lastgroup
        if group is None:
            continue
        kind, written = _KINDS[group], match[group].rstrip()
        if is_url(kind, written.decode()):
            continue
        start = piece.start + match.start(group)
        qualifier = SHORTHAND if group == "shorthand" else ""
        end = start + len(written)
        yield Ref(kind, written.decode(), start, end, qualifier, notation=_notation(piece))


def include_in(utf8: bytes, piece: Piece) -> Ref:
    """Return an include directive as a reference. Its qualifier lists the tags that it needs."""
    directive = INCLUDE.fullmatch(utf8, piece.start, piece.end)
    assert directive is not None
    attributes = directive[2]
    is_optional = b"optional" in attributes and "optional" in named_value(attributes, b"opt\\w*s")
    return Ref(
        INCLUDE_DIRECTIVE,
        directive[1].decode(),
        *directive.span(1),
        qualifier=";".join(_needed_tags(attributes)),
        notation=LOOSE if is_optional else _notation(piece),
        inclusion=AS_TEXT if piece.kind == Kind.INCLUDE else AS_CODE,
    )


def _needed_tags(attributes: bytes) -> list[str]:
    """Return the tags that an include selects by name: `a` of `tags=a;!b;*`."""
    # A range of lines takes the place of any tags.
    if named_value(attributes, b"lines"):
        return []
    tags = re.split("[;,]", named_value(attributes, b"tags?"))
    return [tag for tag in tags if tag and not re.search(r"[!*{\s]", tag)]


def _notation(piece: Piece) -> Notation:
    return CONDITIONAL if piece.is_conditional else ""


def is_url(kind: str, address: str) -> bool:
    """Tell whether the address of a reference of this kind is a URL or a template's placeholder."""
    if re.match(_URL, address) or "{{" in address:
        return True
    return kind == LINK_MACRO and not is_local(REFERENCE.sub("name", address))
