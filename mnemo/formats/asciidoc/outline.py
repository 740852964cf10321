"""A doc's headings, references and ids, as far as the file alone shows them."""

from collections.abc import Iterator, Sequence

from mnemo.core.model.facts import Heading, Outline
from mnemo.formats.asciidoc import INCLUDE_DIRECTIVE, inline
from mnemo.formats.asciidoc.document import Document, Home
from mnemo.formats.asciidoc.facts import Step
from mnemo.formats.asciidoc.pieces import Kind, Piece, read_pieces
from mnemo.formats.asciidoc.section_ids import ON_GITHUB, SectionIds, id_words, shown_words
from mnemo.formats.asciidoc.steps import SECTION, read_steps, references_of
from mnemo.formats.markdown.outline import empty_outline
from mnemo.formats.slugs import heading_anchors


def read_outline(utf8: bytes) -> Outline:
    """Return the headings, references, ids and comments of an AsciiDoc file."""
    pieces = read_pieces(utf8)
    steps = read_steps(utf8, pieces).steps
    alone = Document("", {}, lambda _file, _address: None)
    alone.read("", steps)

    outline = empty_outline()
    outline.headings.extend(_headings(pieces, steps, alone))
    outline.ids.extend(name for name, home in alone.ids.items() if home.heading < 0)
    # GitHub also gives each heading the anchor that it would have in Markdown.
    for names in heading_anchors((heading.text for heading in outline.headings), "github"):
        outline.ids.extend(names)
    for piece in pieces:
        for ref in references_of(utf8, piece):
            if ref.kind != INCLUDE_DIRECTIVE or not inline.is_url(ref.kind, ref.text):
                outline.links.append(ref)
        if piece.kind == Kind.COMMENT:
            outline.html.append((piece.start, piece.end))
        elif piece.kind == Kind.CODE:
            outline.fences.append((piece.start, piece.end))
    return outline


def _headings(pieces: Sequence[Piece], steps: Sequence[Step], alone: Document) -> Iterator[Heading]:
    """Yield each heading with the id that Asciidoctor gives it, and then the one on GitHub."""
    on_github = SectionIds()
    titles = [piece for piece in pieces if piece.kind == Kind.HEADING]
    sections = [step for step in steps if step.action == SECTION]
    for index, (piece, section) in enumerate(zip(titles, sections, strict=True)):
        github_id = section.name or on_github.make(id_words(section.text), ON_GITHUB)
        anchors = (*alone.ids_by_home[Home("", index)], github_id)
        words = shown_words(section.text).replace("`", "").replace("*", "").strip()
        yield Heading(piece.level, words, piece.start, piece.end, anchors)
