"""What the words around a cited number say of the part that it means."""

import re

from mnemo.core.model.refs import LINK, LINKED, Target
from mnemo.core.refs.kind import Cited
from mnemo.features.links.addresses import split_link
from mnemo.features.sections.parts.reading import parts_of
from mnemo.prose.parts import TITLED, Part, short_title, title_key

# The bytes after a number in which its title may be repeated, as in `Step 3 (Light the pilot)`.
_CAPTION_REACH = 160
# Words that send the reader on, unlike `skip to` or `go back to`.
_GO_ON = (
    rb"(?i)\b(?:continu\w+|proceed\w*|(?:move|go|carry) on|falls? through)\s+(?:to|with)[\s*]+\Z"
)
_VERB_REACH = 30


def pointed_out(cited: Cited, doc: str) -> list[Target]:
    """Return the parts of `doc` that a link around a number, or a title after it, means."""
    parts = _linked(cited, doc) or _captioned(cited, doc)
    return [Target(doc, part.name) for part in parts]


def _linked(cited: Cited, doc: str) -> list[Part]:
    """Return the numbered heading that a link around a citation leads to."""
    workspace, path, ref = cited
    _, fragment = split_link(ref.doc_in_sentence)
    links = [link for link in workspace.refs(path) if link.kind == LINK]
    is_label = ref.naming == LINKED and any(link.start <= ref.start < link.end for link in links)
    if not fragment or not is_label:
        return []
    anchored = [heading for heading in workspace.headings(doc) if fragment in heading.names]
    if not anchored:
        return []
    numbered = []
    for part in parts_of(workspace, doc):
        if (
            part.form == TITLED
            and part.number
            and anchored[0].start <= part.start < anchored[0].end
        ):
            numbered.append(part)
    return numbered


def _captioned(cited: Cited, doc: str) -> list[Part]:
    """Return the numbered parts whose title follows a citation."""
    workspace, path, ref = cited
    after = workspace.text(path)[ref.end : ref.end + _CAPTION_REACH].decode(errors="ignore")
    if not re.match(r"[*_]*(?::|,? ?[(\"“–—]| -)", after):
        return []
    caption = f"{title_key(after)} "
    captioned = []
    for part in parts_of(workspace, doc):
        title = title_key(short_title(part.title))
        if part.number and title and caption.startswith(f"{title} "):
            captioned.append(part)
    return captioned


def goes_on_to(cited: Cited, target: Target) -> bool:
    """Tell whether a citation says `continue to`, and `target` is the next part of its series."""
    workspace, path, ref = cited
    verb = workspace.text(path)[max(0, ref.start - _VERB_REACH) : ref.start]
    if target.path != path or not re.search(_GO_ON, verb):
        return False
    later = [part for part in parts_of(workspace, path) if part.number and part.start > ref.start]
    series = [(part.form, part.label) for part in later]
    for index, part in enumerate(later):
        if part.name == target.name:
            return series[index] not in series[:index]
    return False
