"""A doc's facts, whatever its format."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.model.facts import (
    ACTIVE,
    Doc,
    DocOptions,
    FrontMatter,
    Headings,
    Ledger,
    LedgerOptions,
    Mark,
    Member,
    Outline,
    Section,
    Status,
    Syntax,
    Waiver,
)
from mnemo.core.model.refs import BINDING, MEMBER, Def, Ref
from mnemo.core.model.secrets import Secret, without_secrets
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import nfc, normalise
from mnemo.formats import DOC_FORMATS
from mnemo.formats.markdown.blocks import CODE, Block
from mnemo.formats.markdown.frontmatter import page_fields, parse_front_matter, salvage_fields
from mnemo.formats.slugs import docutils_id, heading_anchors
from mnemo.prose import waivers
from mnemo.prose.ledger import LIST, NUMBERED, is_changelog_title, read_ledger, whole_file_entry
from mnemo.prose.references import scan
from mnemo.prose.sections import read_sections
from mnemo.prose.status import decision_status, status_refs

_NO_PARENT = -1


def read_doc(data: bytes, options: DocOptions) -> Doc:
    """Return a doc's facts: its anchors, its references, and whatever else `options` ask for."""
    utf8, secrets = readable_text(data, options.secrets)
    if utf8 is None:
        return Doc(binary=True)
    outline = _outline(utf8, options)
    doc = Doc(
        anchors=_anchors(outline, options.slugs),
        refs=tuple(outline.links),
        undefined_labels=tuple(outline.undefined_labels),
        labels=tuple(outline.labels),
        generated=tuple(dict.fromkeys(outline.generated)),
        front_matter=_front_matter(utf8, options),
        waivers=_waivers_in_comments(utf8, outline),
        secrets=secrets,
        note=outline.note,
    )
    if options.note_fields and doc.front_matter:
        from mnemo.formats.obsidian.queries import refs_in_fields

        field_refs = refs_in_fields(utf8, doc.front_matter, options.note_fields)
        doc = doc._replace(refs=(*field_refs, *doc.refs))
    if options.words:
        doc = doc._replace(mentioned=options.words.words_in(utf8))
    if _needs_blocks(utf8, outline, options):
        return _with_prose_facts(doc, utf8, options)
    return doc


def _waivers_in_comments(utf8: bytes, outline: Outline) -> tuple[Waiver, ...]:
    """Return the `mnemo: ignore` directives in a doc's comments and raw HTML."""
    if waivers.MARKER not in utf8:
        return ()
    directives: list[Waiver] = []
    for start, end in outline.html:
        directives.extend(waivers.read_waivers(utf8, start, end))
    return tuple(directives)


def _front_matter(utf8: bytes, options: DocOptions) -> FrontMatter | None:
    """Return all the front matter if it is asked for, or else what a site's page needs of it."""
    if options.front_matter:
        return parse_front_matter(utf8)
    if options.dialect:
        return page_fields(utf8)
    return None


def read_headings(data: bytes, options: DocOptions) -> Headings:
    """Return a doc's headings, each with its anchors and the index of the heading it is under."""
    utf8, _ = readable_text(data, options.secrets)
    headings = _outline(utf8 or b"", options).headings
    anchors = heading_anchors((nfc(heading.text) for heading in headings), options.slugs)
    defs: list[Def] = []
    for heading, names in zip(headings, anchors, strict=True):
        parent = _parent_index(defs, heading.level)
        defs.append(Def(names, heading.text, heading.start, heading.end, heading.level, parent))
    return Headings(tuple(defs))


def _parent_index(earlier: list[Def], level: int) -> int:
    """Return the index of the last heading of a higher rank. One in HTML (level 0) has no rank."""
    index = len(earlier) - 1
    while index != _NO_PARENT and not 0 < earlier[index].level < level:
        index = earlier[index].parent
    return index


def _outline(utf8: bytes, options: DocOptions) -> Outline:
    """Read a doc's headings, links and ids, with those in its site generator's own syntax."""
    read_outline = DOC_FORMATS[options.format].read_outline
    if not options.dialect:
        return read_outline(utf8)
    from mnemo.formats.dialects import read_page

    return read_page(utf8, options.dialect, read_outline)


def blocks_of(utf8: bytes, options: DocOptions) -> list[Block]:
    """Return a doc's headings, paragraphs and other blocks, by the reader of its format."""
    return DOC_FORMATS[options.format].read_blocks(utf8)


def readable_text(data: bytes, hide_secrets: bool) -> tuple[bytes | None, tuple[Secret, ...]]:
    """Return a file as UTF-8, or None if it is binary, and the secrets that were masked in it.

    Facts are cached, so a vault's are taken from text whose secrets are masked.
    """
    utf8 = normalise(data, strict=True)
    if utf8 is None or not hide_secrets:
        return utf8, ()
    return without_secrets(utf8)


def read_frozen_text(data: bytes, options: DocOptions) -> Ledger:
    """Return the parts of a doc that may not change: its ledger's entries, and its decision."""
    utf8, _ = readable_text(data, options.secrets)
    if utf8 is None:
        return Ledger()
    blocks = blocks_of(utf8, options)
    entries = read_ledger(utf8, blocks, options.ledger).entries
    if options.ledger.decision:
        _, statements = _status(utf8, blocks, options.syntax.decision_prefix)
        entries.append(whole_file_entry(blocks, statements))
    return Ledger(tuple(entries))


def _anchors(outline: Outline, style: str) -> tuple[str, ...]:
    """Return all that a link's `#fragment` may name: heading anchors, ids and Sphinx labels."""
    anchors: list[str] = []
    for names in heading_anchors((heading.text for heading in outline.headings), style):
        anchors += names
    anchors += outline.ids
    anchors += outline.labels
    anchors += map(docutils_id, outline.labels)
    return tuple(map(nfc, anchors))


def _needs_blocks(utf8: bytes, outline: Outline, options: DocOptions) -> bool:
    """Tell cheaply whether a doc may have facts in its prose, which take a slower pass to read."""
    ledger = options.ledger
    if options.outline or options.decision or options.defines or ledger.releases or ledger.log:
        return True
    if ledger.lists and b"frozen-list" in utf8:
        return True
    return _has_marker(utf8, options.syntax) or _has_ledger_heading(outline, ledger)


def _has_marker(utf8: bytes, syntax: Syntax) -> bool:
    """Tell whether a doc has any scanner's marker, with what must follow it."""
    for scanner in syntax.scanners:
        for marker in scanner.markers:
            pattern = re.escape(marker) + scanner.follows_in_doc
            if re.search(pattern.encode(), utf8):
                return True
    return False


def _has_ledger_heading(outline: Outline, ledger: LedgerOptions) -> bool:
    """Tell whether a heading has one of the titles that open a changelog or a log."""
    titles = ledger.titles + ledger.log_titles
    first_words = [title.casefold().split()[0] for title in titles if title.strip()]
    for word in first_words:
        for heading in outline.headings:
            # The word is a cheap test that spares most headings the full one.
            if word in nfc(heading.text).casefold() and is_changelog_title(heading.text, titles):
                return True
    return False


def _with_prose_facts(doc: Doc, utf8: bytes, options: DocOptions) -> Doc:
    """Return `doc` with its sections, status, series members, citations and ledger entries."""
    blocks = blocks_of(utf8, options)
    layout = read_ledger(utf8, blocks, options.ledger)
    sections = read_sections(blocks, layout.past)
    current_blocks = [block for index, block in enumerate(blocks) if index not in layout.past]

    status = None
    # These are not scanned for citations: a successor that does not exist is one fault, not two.
    retiring_blocks: set[Block] = set()
    if options.decision:
        status, statements = _status(utf8, blocks, options.syntax.decision_prefix)
        if status.state != ACTIVE:
            retiring_blocks = set(statements)

    members: tuple[Member, ...] = ()
    retiring_spans = Spans(())
    if options.defines:
        from mnemo.prose.members import read_members

        members = tuple(read_members(current_blocks, options.defines, len(utf8)))
        if status is None:
            status, _ = _status(utf8, blocks, options.defines[0])
        retiring_spans = _retiring_spans(status, members)

    citing_blocks = [block for block in current_blocks if block not in retiring_blocks]
    own_ids = _own_id_offsets(sections, members)
    refs = [*doc.refs, *_citations(citing_blocks, options.syntax, own_ids, retiring_spans)]
    if options.decision and status:
        refs += status_refs(utf8, status, retiring_blocks)
    if options.outline:
        refs += _bindings(sections)
        doc = doc._replace(sections=tuple(sections))

    numbered = [entry for entry in layout.entries if entry.kind == NUMBERED]
    return doc._replace(
        refs=tuple(refs),
        entries=tuple(Mark(entry.id, entry.start, entry.end) for entry in numbered),
        has_entries=any(entry.kind != LIST for entry in layout.entries),
        has_frozen_text=bool(layout.entries),
        unprotected=layout.unprotected,
        status=status,
        members=members,
    )


def _retiring_spans(doc_status: Status, members: Sequence[Member]) -> Spans:
    """Return where a doc says that it, or a series member in it, is superseded or removed."""
    spans = []
    for status in (doc_status, *(member.status for member in members)):
        if status and status.state != ACTIVE:
            spans.append((status.start, status.end))
    return Spans(spans)


def _own_id_offsets(sections: Sequence[Section], members: Sequence[Member]) -> set[int]:
    """Return where numbered sections and series members start: an id there defines, not cites."""
    offsets = {section.start for section in sections if section.number}
    offsets.update(member.start for member in members)
    return offsets


def _citations(
    blocks: Sequence[Block], syntax: Syntax, own_ids: set[int], retiring: Spans
) -> Iterator[Ref]:
    """Yield the ids that prose cites, except where one is defined or is named as a successor."""
    for block in blocks:
        if block.kind == CODE:
            continue
        for ref in scan(block, syntax, comment=False):
            names_successor = ref.kind == MEMBER and ref.start in retiring
            if ref.start not in own_ids and not names_successor:
                yield ref


def _bindings(sections: Sequence[Section]) -> Iterator[Ref]:
    """Yield a reference for each file or symbol that a section says implements it."""
    for section in sections:
        for file, symbol, start, end in section.bindings or ():
            yield Ref(BINDING, file, start, end, symbol, listed_in=section.id)


def _status(utf8: bytes, blocks: list[Block], id_prefix: str) -> tuple[Status, list[Block]]:
    """Return a decision's status and the blocks that state it, even if its YAML is malformed."""
    front = parse_front_matter(utf8)
    if front and front.error:
        front = salvage_fields(utf8[: front.end])
    return decision_status(blocks, front, id_prefix)
