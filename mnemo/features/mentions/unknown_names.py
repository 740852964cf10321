"""Finding the names that docs give and the program lacks, where its other names show it was read.

A name's *peers* are the other documented names of its kind and family, such as the flags of one
program. If too few of them resolve, mnemo has not understood the program, and says nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import Reach, Ref, Target
from mnemo.core.model.similarity import MISSPELT_PROGRAM_NAME, closest
from mnemo.core.model.wording import plural
from mnemo.core.refs.kind import Drift
from mnemo.core.snapshot.repository import Repository
from mnemo.core.snapshot.search import files_containing
from mnemo.features.mentions.extractors import MENTIONS
from mnemo.features.mentions.facts import VARIABLE
from mnemo.features.mentions.kinds import KINDS
from mnemo.features.mentions.layout import is_test_file
from mnemo.features.mentions.manifest_files import manifest_kind
from mnemo.features.mentions.names import files_mentioning
from mnemo.features.mentions.problems import asides
from mnemo.features.mentions.program_name import ProgramName
from mnemo.features.mentions.removals import removing_commits
from mnemo.features.mentions.settings import MentionPaths
from mnemo.features.mentions.voice import is_defined_by_its_doc, is_supposed
from mnemo.formats import DOC_LANGUAGES
from mnemo.formats.source.languages import is_code
from mnemo.prose.living import is_agent_file, mention_language

RULE = "unknown-name"
# The share of a name's peers that must resolve.
UNDERSTOOD = 0.85
# With fewer peers than this, the names that a change writes along with it count as peers too.
_FEW_PEERS = 5
# `my-command`, `NewProvider`, `--FLAG` or `some_module`.
_PLACEHOLDER = (
    r"(?i:(?<![a-z])(?:foo|bar|baz|qux|my|your|some|example|sample|xx+|xyz|abc|placeholder"
    r"|non-?existent|invalid|unknown|bogus"
    r"|(?:sub)?command|cmd|args?|(?:flag|option|task|target|script|recipe|feature|extra)s?$"
    r"|name$))(?![a-z])|(?:\A|\.)(?:new[-_]|New[A-Z]\w+Server|My[A-Z]|Your[A-Z])|\A--[A-Z]+\Z|\A.\Z"
)


class Claim(NamedTuple):
    """A name in a doc that is tied to this project, and whether the source defines it."""

    kind: ProgramName
    family: str
    path: str
    ref: Ref
    is_known: bool


def written_by(change: Change, docs: Sequence[str]) -> Iterator[Problem]:
    """Yield a problem for each name that a change writes in these docs, and that is unknown."""
    unknown = []
    for kind in _kinds():
        new = list(_new_claims(change, kind, docs))
        if all(claim.is_known for claim in new):
            continue
        earlier = _all_claims(change.before, kind)
        for claim in _real(change.after, new):
            # One that the change removes and names at once is being told of.
            if claim.is_known or _was_known(change, claim):
                continue
            if _is_understood(claim, earlier, new):
                unknown.append(claim)
    yield from _problems(change.after, _without_excused(change.after, unknown), {})


def standing_in(change: Change, repository: Repository) -> Iterator[Problem]:
    """Yield a problem for each unknown name that the uncommitted change is not to blame for."""
    after = change.after
    unknown = []
    for kind in _kinds():
        claims = _all_claims(after, kind)
        for claim in claims:
            if claim.is_known or not _is_understood(claim, claims, ()):
                continue
            is_old = change.ref_before(claim.path, claim.ref) or not change.before.inputs.has(
                MentionPaths
            )
            if is_old and not _was_known(change, claim):
                unknown.append(claim)
    unknown = _without_excused(after, unknown)
    yield from _problems(after, unknown, removing_commits(after, repository, unknown))


def _was_known(change: Change, claim: Claim) -> bool:
    """Tell whether a name was defined before the change, which has then made it stale."""
    if not any(is_code(path) or manifest_kind(path) for path in change.paths):
        return False
    return bool(claim.kind.resolve(change.before, change.old_path(claim.path), claim.ref).found)


def is_placeholder(name: str) -> bool:
    return bool(re.search(_PLACEHOLDER, name))


def _kinds() -> list[ProgramName]:
    return [kind for kind in KINDS if isinstance(kind, ProgramName)]


def _claims_among(
    workspace: Workspace, kind: ProgramName, path: str, refs: Iterable[Ref]
) -> Iterator[Claim]:
    """Yield those of a doc's names that are tied to the project, and surely exist or surely not."""
    for ref in refs:
        if family := kind.family(workspace, path, ref):
            answer = kind.resolve(workspace, path, ref)
            if answer.found and answer.reach != Reach.UNKNOWN:
                yield Claim(kind, family, path, ref, is_known=True)
            elif answer.reach == Reach.NO_NAME and not answer.cause:
                yield Claim(kind, family, path, ref, is_known=False)


def _real(workspace: Workspace, claims: Iterable[Claim]) -> list[Claim]:
    """Drop the unknown names that the text does not assert: placeholders, plans and the like."""
    real = []
    for claim in claims:
        if not claim.is_known:
            word = claim.kind.missing_word(workspace, claim.path, claim.ref)
            if is_placeholder(word) or is_supposed(workspace, claim.path, claim.ref):
                continue
            if claim.kind.name != VARIABLE and is_defined_by_its_doc(workspace, claim.path, word):
                continue
        real.append(claim)
    return real


def _all_claims(workspace: Workspace, kind: ProgramName) -> list[Claim]:
    mentioning = files_mentioning(workspace, kind.index_words(workspace))
    docs = sorted(path for path in mentioning if mention_language(path) in DOC_LANGUAGES)
    workspace.preload(docs, MENTIONS)
    claims: list[Claim] = []
    for path in docs:

        def is_tied(ref: Ref, path: str = path) -> bool:
            return bool(kind.family(workspace, path, ref))

        claims += _claims_among(
            workspace, kind, path, kind.checked_mentions(workspace, path, is_tied)
        )
    return _real(workspace, claims)


def _new_claims(change: Change, kind: ProgramName, docs: Sequence[str]) -> Iterator[Claim]:
    for path in docs:

        def is_new(ref: Ref, path: str = path) -> bool:
            return change.ref_before(path, ref) is None

        yield from _claims_among(
            change.after, kind, path, kind.checked_mentions(change.after, path, is_new)
        )


def _is_understood(claim: Claim, earlier: Sequence[Claim], written: Sequence[Claim]) -> bool:
    """Tell whether nearly all of a name's peers resolve. Each counts once for each doc.

    `earlier` are the documented names before a change, and `written` those that it adds.
    """

    def tally(claims: Sequence[Claim]) -> tuple[int, int]:
        peers = set()
        for peer in claims:
            if peer.family == claim.family and peer.ref.text != claim.ref.text:
                peers.add((peer.path, peer.ref.text, peer.is_known))
        return sum(is_known for _, _, is_known in peers), len(peers)

    known, total = tally(earlier)
    if known < UNDERSTOOD * total:
        return False
    if total >= _FEW_PEERS:
        return True
    newly_known, new_total = tally(written)
    if claim.kind.needs_a_known_peer() and not known + newly_known:
        return False
    # Most of a new page's names must resolve. A few that are wrong together are still reported.
    return new_total - newly_known <= max(1, known + newly_known)


def _without_excused(workspace: Workspace, claims: Sequence[Claim]) -> list[Claim]:
    """Drop the names that the code spells in a way that may define them. One search tells."""
    spellings = [list(c.kind.spellings(workspace, c.path, c.ref)) for c in claims]
    needles = {needle for each in spellings for needle in each}
    spelled: set[str] = set()
    for path in files_containing(workspace.snapshot, needles):
        if is_code(path) and not is_test_file(path):
            text = workspace.text(path)
            spelled.update(needle for needle in needles if needle.encode() in text)
    return [
        claim for claim, each in zip(claims, spellings, strict=True) if spelled.isdisjoint(each)
    ]


def _most_pressing_first(claim: Claim) -> tuple[bool, str, int]:
    return not is_agent_file(claim.path), claim.path, claim.ref.start


def _problems(
    workspace: Workspace, claims: Sequence[Claim], removed_in: dict[str, str]
) -> Iterator[Problem]:
    """Yield one problem for all the places of each unknown name."""
    groups = defaultdict(list)
    for claim in sorted(claims, key=_most_pressing_first):
        is_waived = claim.kind.is_waived(workspace, claim.path, claim.ref, RULE)
        groups[claim.kind.absence(workspace, claim.path, claim.ref), is_waived].append(claim)
    for (message, is_waived), (first, *others) in groups.items():
        kind, _, path, ref, _ = first
        word = kind.missing_word(workspace, path, ref)
        hint = "correct it; if it is only planned, say so"
        if commit := removed_in.get(word):
            message += f"; it was removed in {commit}"
            hint = "update the text; if it tells of the past, say so"
        if others:
            verb = "names" if len(others) == 1 else "name"
            message += f", and {plural(len(others), 'other place')} {verb} it"
        if meant := closest(word, kind.alternatives(workspace, path, ref), MISSPELT_PROGRAM_NAME):
            hint = f"did you mean `{meant}`?"
        places = [Drift(other.path, other.ref, Target("")) for other in others]
        yield Problem(
            RULE,
            Place(path, ref.start, ref.end),
            ref.text,
            message,
            hint,
            asides(workspace, kind, places),
            parts=tuple(sorted({claim.path for claim in (first, *others)})),
            waived=is_waived,
            also_at=tuple(Place(other.path, other.ref.start, other.ref.end) for other in others),
        )
