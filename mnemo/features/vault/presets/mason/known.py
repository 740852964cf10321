"""The concepts that a briefing lists, and whose key points it has room for."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.model.secrets import redacted
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.presets.mason.callouts import points_of
from mnemo.features.vault.presets.mason.summaries import summary_of
from mnemo.features.vault.upkeep.naming import slug, words_of
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan

# About 5,000 tokens, or all the points of 50 concepts.
_POINTS_BUDGET = 20_000


class KnownConcept(NamedTuple):
    """A concept that has a page. These fields are also the keys of the JSON output."""

    path: str
    title: str
    aliases: Sequence[str]
    tags: list[str]
    status: str
    summary: str
    # None if there is no room for them.
    key_points: list[str] | None


def known_concepts(plan: Plan) -> list[KnownConcept]:
    """Describe each concept page, so that the agent can reuse its names and quote its points."""
    workspace = plan.workspace
    pages = wiki.pages(workspace, wiki.CONCEPT)
    workspace.preload(pages)
    concepts = []
    for page in pages:
        front = workspace.front_matter(page)
        note = NoteFile(page, redacted(workspace.text(page).decode()))
        concept = KnownConcept(
            path=plan.layout.relative(page),
            title=front.text("title"),
            aliases=front.values("aliases"),
            tags=wiki.tags_of(front),
            status=front.text("status"),
            summary=summary_of(workspace, page),
            key_points=[point.text for point in points_of(note).values()],
        )
        concepts.append(concept)
    return concepts


def within_budget(concepts: list[KnownConcept], text: str) -> list[KnownConcept]:
    """Return the concepts, nearest to `text` first, with key points for as many as there is room.

    The order matters over MCP, which gives a long answer in pages.
    """
    room = _POINTS_BUDGET
    fitted = []
    for concept in _nearest_first(concepts, text):
        if room <= 0 and concept.key_points:
            fitted.append(concept._replace(key_points=None))
        else:
            fitted.append(concept)
            room -= sum(map(len, concept.key_points or ()))
    return fitted


def _nearest_first(concepts: list[KnownConcept], text: str) -> list[KnownConcept]:
    """Sort first the concepts that a text names, and then by the rare words that it shares."""
    text_slug = f"-{slug(text)}-"
    text_words = set(text_slug.split("-"))
    words = {concept.path: _words_in(concept) for concept in concepts}
    pages_with: Counter[str] = Counter()
    for own_words in words.values():
        pages_with.update(own_words)

    def nearness(concept: KnownConcept) -> tuple[bool, float]:
        is_named = any(f"-{slug(name)}-" in text_slug for name in (concept.title, *concept.aliases))
        shared = words[concept.path] & text_words
        rarity = math.fsum(math.log(len(concepts) / pages_with[word]) for word in shared)
        # A long page would otherwise come first by chance.
        return is_named, rarity / math.sqrt(len(words[concept.path]))

    return sorted(concepts, key=nearness, reverse=True)


def _words_in(concept: KnownConcept) -> set[str]:
    return set(words_of(" ".join((concept.title, *concept.aliases, *(concept.key_points or ())))))
