"""Writing a citation for the part that it meant."""

import re
from collections.abc import Iterator

from mnemo.core.model.refs import LINKED, NAMED, Ref, Splice, Target
from mnemo.core.model.spans import Span
from mnemo.core.refs.kind import Cited
from mnemo.features.sections.parts.reading import part_named
from mnemo.features.sections.parts.resolving import is_title, number_of
from mnemo.features.sections.references import new_doc_names
from mnemo.prose.parts import Part, split_opening

# A span in a code span is off by the backticks.
_SLACK = 2
# How many bytes from a citation its doc's name may stand.
_NAME_REACH = 160


def spellings(cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
    """Yield ways to cite `target`: by its number or title, and with its doc's new name."""
    ref = cited.ref
    part = part_named(cited.workspace, *target)
    if part is None:
        return
    names = [ref.doc_in_sentence]
    is_split_off = was.path != target.path and cited.workspace.find(was.path)
    if was.path != target.path and (not is_split_off or _has_the_name_to_itself(cited)):
        names += new_doc_names(cited, ref.doc_in_sentence, was.path, target.path)
    for name in names:
        for text in (ref.text, _new_text(ref, part)):
            yield ref._replace(text=text, doc_in_sentence=name)


def _has_the_name_to_itself(cited: Cited) -> bool:
    """Tell whether the doc's name beside a citation is no link, and serves no other citation."""
    workspace, path, ref = cited
    for other in workspace.refs(path):
        is_near = other != ref and abs(other.start - ref.start) < _NAME_REACH
        if is_near and other.doc_in_sentence == ref.doc_in_sentence:
            return False
    return ref.naming == NAMED


def _new_text(ref: Ref, part: Part) -> str:
    """Return a citation's text with the number or the title that its part has now."""
    if not is_title(ref):
        return ref.text.removesuffix(number_of(ref)) + (part.number or number_of(ref))
    quoted = ref.text.strip('"')
    _, number, title = split_opening(quoted)
    if not number or not part.number:
        return f'"{part.title}"'
    # A title that was quoted with its number keeps that form: `"2. Glazing"`.
    opening = quoted.removesuffix(title).replace(number, part.number, 1)
    return f'"{opening}{part.title if title else ""}"'


def splices(cited: Cited, new: Ref) -> list[Splice] | None:
    """Return the edits that turn a citation into `new`, or None if markup hides their places."""
    workspace, path, ref = cited
    text = workspace.text(path)
    edits = []
    if new.text != ref.text:
        if is_title(ref):
            old_words, new_words = ref.text.strip('"').encode(), new.text[1:-1]
            start = text.find(old_words, ref.start, ref.end + _SLACK)
        else:
            old_words, new_words = number_of(ref).encode(), number_of(new)
            start = text.rfind(old_words, ref.start, ref.end)
        if start < 0:
            return None
        edits.append(Splice(start, start + len(old_words), new_words, is_shown=True))
    # A link's destination is the link's own to repair.
    if new.doc_in_sentence != ref.doc_in_sentence and ref.naming != LINKED:
        span = _name_span(text, ref)
        if span is None:
            return None
        edits.append(Splice(*span, new.doc_in_sentence, is_shown=True))
    return edits


def _name_span(text: bytes, ref: Ref) -> Span | None:
    """Return where the name of a citation's doc stands, which is its nearest occurrence."""
    name = re.compile(rb"(?<![\w./-])%s(?![\w/-]|\.\w)" % re.escape(ref.doc_in_sentence.encode()))
    nearby = name.finditer(text, max(0, ref.start - _NAME_REACH), ref.end + _NAME_REACH)
    spans = [match.span() for match in nearby]
    return min(spans, key=lambda span: max(ref.start - span[1], span[0] - ref.end), default=None)
