"""A doc's facts, whatever its format."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.model.facts import (
    ACTIVE,
    Doc,
    DocOptions,
    FrontMatter,
    Heading,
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
from mnemo.prose.damage import conflicts, unclosed_blocks, without_conflict_markers
from mnemo.prose.references import scan
from mnemo.prose.sections import read_sections

_NO_PARENT = -1


def read_doc(data: bytes, options: DocOptions) -> Doc:
    """Parse a doc into the `Doc` that is cached and that every rule reads.

    Anchors, links and waivers are always read. `options` say what else is, such as front matter,
    sections or a decision's status.
    """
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
        unclosed=tuple(unclosed_blocks(utf8, outline)),
        conflicts=tuple(conflicts(utf8, outline)),
        secrets=secrets,
        note=outline.note,
    )
    # In a vault, these front matter fields name other notes without link syntax.
    if options.note_fields and doc.front_matter:
        from mnemo.formats.obsidian.queries import refs_in_fields

        field_refs = refs_in_fields(utf8, doc.front_matter, options.note_fields)
        doc = doc._replace(refs=(*field_refs, *doc.refs))
    # These are the words under which the index lists the file, to find what mentions a name.
    if options.words:
        doc = doc._replace(mentioned=options.words.words_in(utf8))
    may_have_ledger = _may_have_ledger(utf8, outline, options.ledger)
    wants_prose = options.outline or options.decision or options.defines
    # The second pass, which reads the paragraphs, is the slower one.
    if not (wants_prose or may_have_ledger or _has_marker(utf8, options.syntax)):
        return doc
    blocks = blocks_of(utf8, options)
    history_blocks: set[int] = set()
    if may_have_ledger:
        doc, history_blocks = _with_ledger_facts(doc, utf8, blocks, options.ledger)
    return _with_prose_facts(doc, utf8, blocks, history_blocks, options)


def _waivers_in_comments(utf8: bytes, outline: Outline) -> tuple[Waiver, ...]:
    """Return the `mnemo: ignore` directives in a doc's comments and raw HTML."""
    if waivers.MARKER not in utf8:
        return ()
    directives: list[Waiver] = []
    for start, end in outline.html:
        directives.extend(waivers.read_waivers(utf8, start, end))
    return tuple(directives)


def _front_matter(utf8: bytes, options: DocOptions) -> FrontMatter | None:
    """Return a doc's front matter, or None if it has none or no feature needs it.

    For a page of a generated site (`options.dialect`), the cheaper `page_fields` is enough: only
    the fields that set the page's address matter.
    """
    if options.front_matter:
        return parse_front_matter(utf8)
    if options.dialect:
        return page_fields(utf8)
    return None


def read_headings(data: bytes, options: DocOptions) -> Headings:
    """Return a doc's headings, each with its anchors and the index of the heading it is under."""
    utf8, _ = readable_text(data, options.secrets)
    headings = _outline(utf8 or b"", options).headings
    anchors = _anchors_of(headings, options.slugs)
    defs: list[Def] = []
    for heading, names in zip(headings, anchors, strict=True):
        parent = _parent_index(defs, heading.level)
        defs.append(Def(names, heading.text, heading.start, heading.end, heading.level, parent))
    return Headings(tuple(defs))


def _anchors_of(headings: Sequence[Heading], style: str) -> list[tuple[str, ...]]:
    """Return each heading's anchors: those that its format gives it, or else those of `style`."""
    if headings and headings[0].anchors:
        return [heading.anchors for heading in headings]
    return heading_anchors((nfc(heading.text) for heading in headings), style)


def _parent_index(earlier: list[Def], level: int) -> int:
    """Return the index in `earlier` of the heading that a new heading of `level` nests under.

    That is the nearest one with a smaller level, or `_NO_PARENT`. A heading written in HTML has
    level 0, and neither has a parent nor is one.
    """
    index = len(earlier) - 1
    while index != _NO_PARENT and not 0 < earlier[index].level < level:
        index = earlier[index].parent
    return index


def _outline(utf8: bytes, options: DocOptions) -> Outline:
    """Read a doc's headings, links and ids, with those in its site generator's own syntax."""
    read_outline = DOC_FORMATS[options.format].read_outline
    if not options.dialect:
        return read_outline(utf8)
    from mnemo.formats.site_page import read_page

    return read_page(utf8, options.dialect, read_outline)


def blocks_of(utf8: bytes, options: DocOptions) -> list[Block]:
    """Return a doc's headings, paragraphs and other blocks, by the reader of its format."""
    return DOC_FORMATS[options.format].read_blocks(without_conflict_markers(utf8))


def readable_text(data: bytes, hide_secrets: bool) -> tuple[bytes | None, tuple[Secret, ...]]:
    """Return a file as UTF-8, or None if it is binary, and the secrets that were masked in it.

    Facts are cached, so a vault's are taken from text whose secrets are masked.
    """
    utf8 = normalise(data, strict=True)
    if utf8 is None or not hide_secrets:
        return utf8, ()
    return without_secrets(utf8)


def read_frozen_text(data: bytes, options: DocOptions) -> Ledger:
    """Return the parts of a doc that may not change once committed, to compare between commits.

    Those are its changelog entries, releases and frozen lists. A decision record is also one entry
    as a whole, apart from its status.
    """
    from mnemo.prose.ledger import read_ledger

    utf8, _ = readable_text(data, options.secrets)
    if utf8 is None:
        return Ledger()
    blocks = blocks_of(utf8, options)
    entries = read_ledger(utf8, blocks, options.ledger).entries
    if options.ledger.is_frozen_whole:
        from mnemo.prose.frozen_decision import whole_file_entry

        _, status_blocks = _status(utf8, blocks, options.syntax.decision_prefix)
        entries.append(whole_file_entry(utf8, blocks, status_blocks))
    return Ledger(tuple(entries))


def _anchors(outline: Outline, style: str) -> tuple[str, ...]:
    """Return all that a link's `#fragment` may name: heading anchors, ids and Sphinx labels."""
    anchors: list[str] = []
    for names in _anchors_of(outline.headings, style):
        anchors += names
    anchors += outline.ids
    anchors += outline.labels
    anchors += map(docutils_id, outline.labels)
    return tuple(map(nfc, anchors))


def _may_have_ledger(utf8: bytes, outline: Outline, ledger: LedgerOptions) -> bool:
    """Tell cheaply whether a doc may have releases, a log, a frozen list or a changelog."""
    if ledger.releases or ledger.log or (ledger.lists and b"frozen-list" in utf8):
        return True
    return _has_ledger_heading(outline, ledger)


def _has_marker(utf8: bytes, syntax: Syntax) -> bool:
    """Tell whether a doc may hold a citation: text that a scanner looks for, such as `ADR-7`.

    A scanner gives literal `markers` (`ADR`), and a regex for what must follow them in a doc.
    """
    for scanner in syntax.scanners:
        for marker in scanner.markers:
            pattern = re.escape(marker) + scanner.follows_in_doc
            if marker.encode() in utf8 and re.search(pattern.encode(), utf8):
                return True
    return False


def _has_ledger_heading(outline: Outline, ledger: LedgerOptions) -> bool:
    """Tell whether a heading has one of the titles that open a changelog or a log."""
    titles = ledger.titles + ledger.log_titles
    first_words = [title.casefold().split()[0] for title in titles if title.strip()]
    for word in first_words:
        for heading in outline.headings:
            # The word is a cheap test that spares most headings the full one.
            if word not in nfc(heading.text).casefold():
                continue
            from mnemo.prose.ledger import is_changelog_title

            if is_changelog_title(heading.text, titles):
                return True
    return False


def _with_ledger_facts(
    doc: Doc, utf8: bytes, blocks: list[Block], options: LedgerOptions
) -> tuple[Doc, set[int]]:
    """Return `doc` with what its ledger has, and the indexes of the blocks in that.

    `unprotected` is text that looks like an entry but was not recognised, for a notice that edits
    to it will not be caught.
    """
    from mnemo.prose.entries import LIST, NUMBERED
    from mnemo.prose.ledger import read_ledger
    from mnemo.prose.releases import repeated_unreleased

    ledger = read_ledger(utf8, blocks, options)
    numbered = [entry for entry in ledger.entries if entry.kind == NUMBERED]
    doc = doc._replace(
        entries=tuple(Mark(entry.id, entry.start, entry.end) for entry in numbered),
        brief_entries=tuple(entry.start for entry in numbered if entry.is_brief),
        has_entries=any(entry.kind != LIST for entry in ledger.entries),
        has_frozen_text=bool(ledger.entries),
        unprotected=ledger.unprotected,
        repeated_unreleased=tuple(repeated_unreleased(blocks)) if options.releases else (),
    )
    return doc, ledger.history_blocks


def _with_prose_facts(
    doc: Doc, utf8: bytes, blocks: list[Block], history_blocks: set[int], options: DocOptions
) -> Doc:
    """Return `doc` with the facts that are read from its paragraphs and headings.

    Those are its sections and the source files that they list, its status, the series ids that it
    defines (such as `REQ-12`) and its citations.
    """
    sections = read_sections(blocks, history_blocks)
    # Changelog entries describe the past, so they neither cite nor define ids.
    current_blocks = [block for index, block in enumerate(blocks) if index not in history_blocks]

    status = None
    # A status such as "Superseded by ADR-9" is not scanned for citations. The status has its own
    # rule, and a missing ADR-9 would otherwise be reported twice.
    retired_status_blocks: set[Block] = set()
    if options.decision:
        from mnemo.prose.records import read_record

        prefix = options.syntax.decision_prefix
        status, status_blocks = _status(utf8, blocks, prefix)
        front = parse_front_matter(utf8) or FrontMatter()
        doc = doc._replace(record=read_record(blocks, status, status_blocks, front, prefix))
        if status.state != ACTIVE:
            retired_status_blocks = set(status_blocks)

    members: tuple[Member, ...] = ()
    retired_status_spans = Spans(())
    # `defines` has the prefixes, such as `REQ`, of the series whose ids this doc may define.
    if options.defines:
        from mnemo.prose.members import read_members

        members = tuple(read_members(current_blocks, options.defines, len(utf8)))
        if status is None:
            # A file such as `REQ-7-login.md` has a status too. The prefix serves to find the 9 in
            # "Superseded by REQ-9", and only one can be given.
            status, _ = _status(utf8, blocks, options.defines[0])
        retired_status_spans = _retired_status_spans(status, members)

    citing_blocks = [block for block in current_blocks if block not in retired_status_blocks]
    defining_offsets = _defining_offsets(sections, members)
    refs = [
        *doc.refs,
        *_citations(citing_blocks, options.syntax, defining_offsets, retired_status_spans),
    ]
    if options.decision and status:
        from mnemo.prose.status_refs import status_refs

        refs += status_refs(utf8, status, retired_status_blocks, options.syntax.decision_prefix)
    # `outline` is set for a doc whose sections can be cited with `§`.
    if options.outline:
        refs += _refs_to_implementing_files(sections)
        doc = doc._replace(sections=tuple(sections))

    return doc._replace(refs=tuple(refs), status=status, members=members)


def _retired_status_spans(doc_status: Status, members: Sequence[Member]) -> Spans:
    """Return the spans of the statuses that say "superseded" or "removed".

    Those are the doc's own status, and those of the ids that it defines, such as `REQ-12`. An id
    within such a span names a successor, and is not checked as a citation.
    """
    spans = []
    for status in (doc_status, *(member.status for member in members)):
        if status and status.state != ACTIVE:
            spans.append((status.start, status.end))
    return Spans(spans)


def _defining_offsets(sections: Sequence[Section], members: Sequence[Member]) -> set[int]:
    """Return the offsets at which a doc defines an id, as in `## §2 Timers` or `- REQ-7: ...`.

    An id at one of them looks like a citation, and must not be taken for one.
    """
    offsets = {section.start for section in sections if section.number}
    offsets.update(member.start for member in members)
    return offsets


def _citations(
    blocks: Sequence[Block], syntax: Syntax, defining_offsets: set[int], retired_status_spans: Spans
) -> Iterator[Ref]:
    """Yield the citations, such as `§2` or `REQ-7`, in a doc's blocks other than code.

    An id at one of `defining_offsets` is being defined there, and a series id within
    `retired_status_spans` is the successor in "Superseded by REQ-9". Neither is a citation.
    """
    for block in blocks:
        if block.kind == CODE:
            continue
        for ref in scan(block, syntax, comment=False):
            names_successor = ref.kind == MEMBER and ref.start in retired_status_spans
            if ref.start not in defining_offsets and not names_successor:
                yield ref


def _refs_to_implementing_files(sections: Sequence[Section]) -> Iterator[Ref]:
    """Yield a reference for each file or symbol that a section says implements it."""
    for section in sections:
        for file, symbol, start, end in section.bindings or ():
            yield Ref(BINDING, file, start, end, symbol, listed_in=section.id)


def _status(utf8: bytes, blocks: list[Block], id_prefix: str) -> tuple[Status, list[Block]]:
    """Return a decision's status and the blocks that state it, even if its YAML is malformed.

    `id_prefix` is what the status cites its successors by, such as `ADR`.
    """
    from mnemo.prose.status import decision_status

    front = parse_front_matter(utf8)
    if front and front.error:
        front = salvage_fields(utf8[: front.end])
    return decision_status(blocks, front, id_prefix)
