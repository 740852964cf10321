"""Whether the words around a name assert that it exists today.

They do not if they tell of the past or of a plan, forbid the name, or have the reader make it.
"""

import re
from bisect import bisect_right

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Ref
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import line_end, line_start
from mnemo.features.mentions.scanning.blocks import Block, code_blocks, headings_in, prose_of
from mnemo.features.mentions.weighing import may_be_a_working_paper
from mnemo.formats import DOC_LANGUAGES
from mnemo.prose.living import is_agent_file, mention_language
from mnemo.prose.tense import (
    is_given_as_example,
    sections_titled,
    sentence_halves,
    speaks_of_the_past,
)

# What labels the first half of a comparison, in a comment or above a block.
_EARLIER = (
    rb"(?i)\xe2\x9d\x8c|\b(?:old|deprecated|legacy|removed|instead of|previous\w*|formerly"
    rb"|no longer|used to|prior to|(?:up to|until|before) v?[0-9])\b|\A\W*before\b[^a-z]*(?:\(|\Z)"
)
_LEGACY_HEADING = rb"\b(?:[Ll]egacy|Removed|[Bb]reaking [Cc]hanges)\b"
# What follows the old name in "`fire()` → `bake()`".
_BECOMES = rb"[^`\n]{0,60}` *(?:->|\xe2\x86\x92) *`"
_PLANNED_WORDS = (
    r"backlog|road-?map|future|planned|proposed|proposals?|ideas?|to-?dos?|wish-?list|next steps"
    r"|open questions|not (?:yet )?implemented|phase [0-9]|milestones?|alternatives|rejected"
    r"|non-?goals|out of scope|recommendations|rfc|design|draft|brainstorm\w*|upcoming"
)
_PLANNED_HEADING = rf"(?i)\b(?:{_PLANNED_WORDS}|deprecated|removed|legacy|\w+ plan$)\b".encode()
_PLANNED_PATH = rf"(?i)(?<![a-z])(?:{_PLANNED_WORDS}|designs|specs?|prd|requirements)(?![a-z])"
_PLANNED_STATUS = (
    rb"(?im)^[\W_]{0,6}(?:status|state)[\W_]{1,12}(?:draft|propos|plan|in.progress|wip|design|idea)"
)
_OPENING_BYTES = 1200
_CLAUSE_END = rb";|, (?:but|so|and use|use)\b|\binstead[,:]| \xe2\x80\x94 | - |: "
# Before a name, or above its block, these forbid it, suppose it, or have someone make it.
_UNREAL_LABEL = (
    rb"(?i)\b(?:do not|don't|never|avoid|instead of|would|could|might|imagine|suppose|hypothetical"
    rb"|if you (?:have|had|define|add)|(?:add|creat|defin|implement|introduc|register)\w*"
    rb" (?:an?|(?:the )?new|your)(?: \S+)?(?: *`?\Z| (?:\w*command|flag|option|script|task|target"
    rb"|plug-?in|module|class|provider)s?\b))"
)
# Above a block these say what its command does, but in a clause they are about the name.
_UNREAL_BEFORE = rb"(?i)\b(?:not?|without|rather than|unlike|whether|will|looking for)\b|n't\b"
# Anywhere in the sentence or the row, these say that it is not there.
_UNREAL_ANYWHERE = (
    rb"(?i)\b(?:planned|proposed|future|yet|todo|tbd|someday|coming soon|deprecated|removed|legacy"
    rb"|retired|obsolete|unimplemented|invalid|wrong|typo|unknown|unrecogni[sz]ed|errors?:"
    rb"|(?:not|n't) (?:exist|implemented|supported|available|work|valid|a real))|\xe2\x9d\x8c|\[ \]"
)
_UNREAL_AFTER = rb"(?i)\A\W*(?:\w+ )?(?:would|could|might)\b"
_COMMENT = rb"(?:^|\s)(?:#|//) .*"
# How far back the label of a block, or of a line in it, is sought.
_REACH = 400


def tells_of_the_past(workspace: Workspace, path: str, ref: Ref) -> bool:
    """Tell whether a name stands in a sentence about the past, or in a block labelled "Before"."""
    text = workspace.text(path)
    if re.compile(_BECOMES).match(text, ref.end):
        return True
    if ref.start in workspace.once_per_file(_legacy_sections, path):
        return True
    block = _block_holding(workspace, path, ref)
    if block is None:
        return speaks_of_the_past(text, ref.start, ref.end)
    return any(re.search(_EARLIER, _words(label)) for label in _labels(text, block, ref))


def is_supposed(workspace: Workspace, path: str, ref: Ref) -> bool:
    """Tell whether a name is planned, forbidden or made up: by its path, heading or clause."""
    text = workspace.text(path)
    if not is_agent_file(path) and _is_a_plan(workspace.show(path), text):
        return True
    if workspace.once_per_file(may_be_a_working_paper, path):
        return True
    if ref.start in workspace.once_per_file(_planned_sections, path):
        return True
    if block := _block_holding(workspace, path, ref):
        labels = b"\n".join(map(_words, _labels(text, block, ref)))
        return bool(re.search(_UNREAL_LABEL, labels) or re.search(_UNREAL_ANYWHERE, labels))
    if is_given_as_example(text, ref.start) and not ref.surrounding:
        return True
    before, after = sentence_halves(text, ref.start, ref.end)
    is_question = text[ref.end + len(after) :].startswith(b"?")
    # A name in another code span is no word of the sentence.
    emptied = re.sub(rb"`[^`\n]*`", _empty_span, before + b"\0" + after)
    before, _, after = emptied.partition(b"\0")
    return _is_unreal(before, after) or is_question


def labels_of(workspace: Workspace, path: str, ref: Ref) -> list[bytes]:
    """Give the comments and the lead-in that describe a name in a block of code, as written."""
    block = _block_holding(workspace, path, ref)
    return _labels(workspace.text(path), block, ref) if block else []


def is_defined_by_its_doc(workspace: Workspace, path: str, word: str) -> bool:
    """Tell whether one of a doc's own examples defines a name, as a tutorial's do."""
    name = re.escape(word.encode())
    definition = re.compile(
        rb"""(?m)\b(?:def|class|fn|func|function) +%s\b|\(\s*(?:name=)?["']%s["' ]"""
        rb"""|^\s*["']?%s["']? *(?::| =)""" % (name, name, name)
    )
    text = workspace.text(path)
    blocks = workspace.once_per_file(_blocks, path)
    return any(definition.search(text, block.start, block.end) for block in blocks)


def _words(text: bytes) -> bytes:
    return re.sub(rb"`[^`\n]*`", b"``", text)


def _empty_span(span: re.Match[bytes]) -> bytes:
    return b"\0" if b"\0" in span[0] else b"``"


def _is_a_plan(path: str, text: bytes) -> bool:
    has_status = re.compile(_PLANNED_STATUS).search(text, 0, _OPENING_BYTES)
    return bool(has_status or re.search(_PLANNED_PATH, path))


def _is_unreal(before: bytes, after: bytes) -> bool:
    clause = re.split(_CLAUSE_END, before.rstrip(b": \n"))[-1]
    if re.search(_UNREAL_LABEL, clause) or re.search(_UNREAL_BEFORE, clause):
        return True
    return bool(re.search(_UNREAL_AFTER, after) or re.search(_UNREAL_ANYWHERE, before + after))


def _labels(text: bytes, block: Block, ref: Ref) -> list[bytes]:
    """Give the words about a line of code: its own comment, the last one above, and the lead-in."""
    start = line_start(text, ref.start)
    labels = re.findall(_COMMENT, text[start : line_end(text, ref.end)])
    above = text[max(block.start, start - _REACH) : start]
    labels += re.findall(b"(?m)" + _COMMENT, above)[-1:]
    # The line above the content opens the block.
    opening = line_start(text, max(0, block.start - 1))
    lead_in = text[max(0, opening - _REACH) : opening].rstrip()
    if not lead_in.endswith((b"```", b"~~~")):
        last_sentence, _ = sentence_halves(lead_in, len(lead_in), len(lead_in))
        labels.append(last_sentence.strip())
    return labels


def _block_holding(workspace: Workspace, path: str, ref: Ref) -> Block | None:
    blocks = workspace.once_per_file(_blocks, path)
    index = bisect_right(blocks, ref.start, key=lambda block: block.start) - 1
    return blocks[index] if index >= 0 and ref.start < blocks[index].end else None


def _blocks(workspace: Workspace, path: str) -> list[Block]:
    language = mention_language(path)
    return list(code_blocks(workspace.text(path), language)) if language in DOC_LANGUAGES else []


def _planned_sections(workspace: Workspace, path: str) -> Spans:
    return _sections(workspace, path, _PLANNED_HEADING)


def _legacy_sections(workspace: Workspace, path: str) -> Spans:
    # Most docs have no such word, and need not be searched for their headings.
    if not re.search(_LEGACY_HEADING, workspace.text(path)):
        return Spans(())
    return _sections(workspace, path, _LEGACY_HEADING)


def _sections(workspace: Workspace, path: str, title: bytes) -> Spans:
    text, language = workspace.text(path), mention_language(path)
    if language not in DOC_LANGUAGES:
        return Spans(())
    blocks = workspace.once_per_file(_blocks, path)
    headings = headings_in(text, language, prose_of(text, language, blocks))
    return Spans(sections_titled(title, headings, len(text)))
