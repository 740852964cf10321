"""Applying, on a person's word, the items that a sync held for review."""

from collections.abc import Callable, Iterable, Sequence

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.facts import FrontMatter
from mnemo.features.vault.layout import Layout
from mnemo.features.vault.presets.sync import names, review
from mnemo.features.vault.presets.sync.manifest import Entity, Manifest
from mnemo.features.vault.presets.sync.steps import Action, Step
from mnemo.features.vault.upkeep.naming import slug

# By what still keeps an accepted item from being applied, what the user can do.
_REMEDIES = {
    Action.AMBIGUOUS: 'in the manifest, give it a `target_path`, or `"action": "create"`',
    Action.HOLD_FIELDS: "give its note front matter",
}
_BY_HAND = "do it by hand or with `mnemo mv`, and delete the item from the digest"


class Acceptance:
    """The entities of a manifest that a person accepts, or did in an earlier sync of it."""

    def __init__(
        self, manifest: Manifest, titles: Sequence[str], digest: FrontMatter, *, is_synced: bool
    ) -> None:
        """Find the entities that have these `titles`, and still wait.

        `digest` is the front matter of the session's digest, and `is_synced` tells whether this
        manifest has been applied before.
        """
        self._entities = manifest.entities
        self._accepted_before = digest.values(review.ACCEPTED)
        known = {slug(entity.title) for entity in manifest.entities}
        self._unknown_titles = [title for title in titles if slug(title) not in known]
        wanted = set(map(slug, titles))
        self.new: list[Entity] = []
        for entity in manifest.entities:
            waits = not is_synced or review.entity_hash(entity) in digest.values(review.HELD)
            if slug(entity.title) in wanted and waits and not self._was_accepted(entity):
                self.new.append(entity)

    def _was_accepted(self, entity: Entity) -> bool:
        return review.entity_hash(entity) in self._accepted_before

    def covers(self, entity: Entity) -> bool:
        return entity in self.new or self._was_accepted(entity)

    def require_known_titles(self, is_held: Callable[[Entity], bool]) -> None:
        """Raise, naming the held entities, if the manifest has no entity for a title."""
        if not self._unknown_titles:
            return
        message = f"`accept`: the manifest has no item “{names.one_line(self._unknown_titles[0])}”"
        held = [entity for entity in self._entities if entity in self.new or is_held(entity)]
        titles = dict.fromkeys(f"“{names.one_line(entity.title)}”" for entity in held)
        if not titles:
            raise MnemoError(message, "none of its items is held for review")
        raise MnemoError(message, f"held for review: {', '.join(titles)}")

    def require_applied(self, layout: Layout, steps: Iterable[Step]) -> None:
        """Raise if a step for a newly accepted entity needs more than a person's approval."""
        for step in steps:
            if step.is_applied or step.entity not in self.new:
                continue
            cause = review.held_because(layout, step)
            if step.action not in _REMEDIES:
                cause = f"a sync does not {step.action} notes"
            elif step.action == Action.HOLD_FIELDS:
                cause = "its note has no fields to change"
            message = f"cannot accept “{names.one_line(step.entity.title)}”: {cause}"
            raise MnemoError(message, _REMEDIES.get(step.action, _BY_HAND))
