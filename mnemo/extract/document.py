"""A doc's facts, whatever its format."""

import re
from collections.abc import Callable, Iterator, Sequence

from mnemo.extract.facts import (
    ACTIVE,
    Doc,
    DocOptions,
    FrontMatter,
    Headings,
    Ledger,
    Mark,
    Member,
    Outline,
    Section,
    Status,
)
from mnemo.extract.formats import DOC_FORMATS, reader
from mnemo.extract.formats.markdown.blocks import CODE, Block
from mnemo.extract.formats.markdown.frontmatter import (
    page_fields,
    parse_front_matter,
    salvage_fields,
)
from mnemo.extract.scanners import waivers
from mnemo.extract.scanners.ledger import (
    LIST,
    NUMBERED,
    frozen_decision,
    is_changelog_title,
    read_ledger,
)
from mnemo.extract.scanners.references import scan, spellings
from mnemo.extract.scanners.sections import read_sections
from mnemo.extract.scanners.status import decision_status, status_refs
from mnemo.extract.slugs import docutils_id, heading_anchors
from mnemo.extract.spans import Spans
from mnemo.model.errors import UnreadableError
from mnemo.model.refs import BINDING, MEMBER, Def, Ref
from mnemo.model.secrets import Secret, without_secrets
from mnemo.model.text import nfc, normalise


def read_doc(data: bytes, options: DocOptions) -> Doc:
    utf8, secrets = readable_text(data, options.secrets)
    if utf8 is None:
        return Doc(binary=True)
    if b"\0" in utf8 and (wide := re.search(rb"(?:[^\0]\0){4}", utf8)):
        hint = "save it all as UTF-8; PowerShell's `>>` appends UTF-16"
        raise UnreadableError("part of it is UTF-16, and the rest is not", wide.start(), hint)
    outline = _outline(utf8, options)
    comments = outline.html if waivers.MARKER in utf8 else []
    doc = Doc(
        anchors=_anchors(outline, options.slugs),
        refs=tuple(outline.links),
        undefined_labels=tuple(outline.undefined_labels),
        labels=tuple(outline.labels),
        generated=tuple(dict.fromkeys(outline.generated)),
        front_matter=_front_matter(utf8, options),
        waivers=tuple(found for span in comments for found in waivers.read_waivers(utf8, *span)),
        secrets=secrets,
        note=outline.note,
    )
    if options.note_fields and doc.front_matter:
        from mnemo.extract.formats.obsidian.queries import in_fields

        doc = doc._replace(
            refs=(*in_fields(utf8, doc.front_matter, options.note_fields), *doc.refs)
        )
    if options.mentions:
        from mnemo.extract.mentions import words_in

        doc = doc._replace(mentioned=words_in(utf8, options.mentions))
    return _with_prose(doc, utf8, options) if _needs_blocks(utf8, outline, options) else doc


def _front_matter(utf8: bytes, options: DocOptions) -> FrontMatter | None:
    if options.dialect and not options.front_matter:
        return page_fields(utf8)
    return parse_front_matter(utf8) if options.front_matter else None


def read_headings(data: bytes, options: DocOptions) -> Headings:
    headings = _outline(readable_text(data, options.secrets)[0] or b"", options).headings
    anchors = heading_anchors((nfc(heading.text) for heading in headings), options.slugs)
    defs: list[Def] = []
    for heading, names in zip(headings, anchors, strict=True):
        parent = len(defs) - 1
        while parent >= 0 and not 0 < defs[parent].level < heading.level:
            parent = defs[parent].parent
        defs.append(Def(names, heading.text, heading.start, heading.end, heading.level, parent))
    return Headings(tuple(defs))


def _outline(utf8: bytes, options: DocOptions) -> Outline:
    read: Callable[[bytes], Outline] = reader(
        f"extract.formats.{DOC_FORMATS[options.format].outline}"
    )
    if not options.dialect:
        return read(utf8)
    from mnemo.extract.formats.dialects import read_page

    return read_page(utf8, options.dialect, read)


def blocks_of(utf8: bytes, options: DocOptions) -> list[Block]:
    blocks: list[Block] = reader(f"extract.formats.{DOC_FORMATS[options.format].blocks}")(utf8)
    return blocks


def readable_text(data: bytes, hide_secrets: bool) -> tuple[bytes | None, tuple[Secret, ...]]:
    """Facts are cached, so a vault's are taken from text whose secrets are masked."""
    utf8 = normalise(data)
    if utf8 is None or not hide_secrets:
        return utf8, ()
    return without_secrets(utf8)


def read_frozen_text(data: bytes, options: DocOptions) -> Ledger:
    utf8, _ = readable_text(data, options.secrets)
    if utf8 is None:
        return Ledger()
    blocks = blocks_of(utf8, options)
    entries = read_ledger(utf8, blocks, options.ledger).entries
    if options.ledger.decision:
        _, statements = _status(utf8, blocks, options)
        entries.append(frozen_decision(blocks, statements))
    return Ledger(tuple(entries))


def _anchors(outline: Outline, style: str) -> tuple[str, ...]:
    generated = heading_anchors((heading.text for heading in outline.headings), style)
    ids = (*outline.ids, *outline.labels, *map(docutils_id, outline.labels))
    return (*(nfc(anchor) for group in generated for anchor in group), *map(nfc, ids))


def _needs_blocks(utf8: bytes, outline: Outline, options: DocOptions) -> bool:
    ledger, prefixes = options.ledger, (options.syntax.decision_prefix, *options.syntax.series)
    if options.outline or options.decision or ledger.releases or ledger.log:
        return True
    if options.defines or (ledger.lists and b"frozen-list" in utf8):
        return True
    named = (re.escape(each).encode() for prefix in prefixes for each in spellings(prefix))
    if any(re.search(each + rb"s?(?:&\w+;|[^A-Za-z0-9])*[0-9]", utf8) for each in named):
        return True
    titles = ledger.titles + ledger.log_titles
    words = [title.casefold().split()[0] for title in titles if title.strip()]
    return any(
        word in nfc(heading.text).casefold() and is_changelog_title(heading.text, titles)
        for word in words
        for heading in outline.headings
    )


def _with_prose(doc: Doc, utf8: bytes, options: DocOptions) -> Doc:
    blocks = blocks_of(utf8, options)
    layout = read_ledger(utf8, blocks, options.ledger)
    sections = read_sections(blocks, layout.past)
    status, statements = _status(utf8, blocks, options) if options.decision else (None, [])
    # A successor that does not exist is one fault, not two.
    silent = set(statements if status and status.state != ACTIVE else ())
    members: tuple[Member, ...] = ()
    if options.defines:
        from mnemo.extract.scanners.members import read_members

        today = [block for index, block in enumerate(blocks) if index not in layout.past]
        members = tuple(read_members(today, options.defines, len(utf8)))
        series = options._replace(
            syntax=options.syntax._replace(decision_prefix=options.defines[0])
        )
        status = status or _status(utf8, blocks, series)[0]
    stated = (status, *(member.status for member in members)) if options.defines else ()
    retiring = Spans((each.start, each.end) for each in stated if each and each.state != ACTIVE)
    own_numbers = {section.start for section in sections if section.number}
    own_numbers.update(member.start for member in members)
    cited = [
        ref
        for index, block in enumerate(blocks)
        if index not in layout.past and block.kind != CODE and block not in silent
        for ref in scan(block, options.syntax, comment=False)
        if ref.start not in own_numbers and not (ref.kind == MEMBER and ref.start in retiring)
    ]
    cited += status_refs(utf8, status, silent) if status and options.decision else ()
    return doc._replace(
        sections=tuple(sections) if options.outline else (),
        refs=(*doc.refs, *cited, *_bindings(sections if options.outline else [])),
        entries=tuple(Mark(e.id, e.start, e.end) for e in layout.entries if e.kind == NUMBERED),
        has_entries=any(entry.kind != LIST for entry in layout.entries),
        has_frozen_text=bool(layout.entries),
        unprotected=layout.unprotected,
        status=status,
        members=members,
    )


def _bindings(sections: Sequence[Section]) -> Iterator[Ref]:
    for section in sections:
        for file, symbol, start, end in section.bindings or ():
            yield Ref(BINDING, file, start, end, symbol, context=section.id)


def _status(utf8: bytes, blocks: list[Block], options: DocOptions) -> tuple[Status, list[Block]]:
    front = parse_front_matter(utf8)
    if front and front.error:
        front = salvage_fields(utf8[: front.end])
    return decision_status(blocks, front, options.syntax.decision_prefix)
